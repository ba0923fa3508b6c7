/* What the world is made of. Only world/ includes this.
 *
 * An entity's fields above its "Not undone" line change only after journal_save(), so that a
 * change can be rolled back. Lists, maps and grids follow those fields, by index_update().
 * Pointers into the catalogue are replaced at each swap, by reconcile. An object's `placed` and an
 * instance's `item` are copies, which outlast it: see bindings.h. */
#pragma once

#include "base/buffer.h"
#include "base/bvh.h"
#include "base/heap.h"
#include "content/snippet.h"
#include "world/budget.h"
#include "world/world.h"

enum entity_kind {
    ENTITY_ROOM,
    ENTITY_PLAYER,
    ENTITY_OBJECT,
    ENTITY_INSTANCE,
    ENTITY_FACT,
    ENTITY_TIMER,
    ENTITY_USE,
    ENTITY_KIND_COUNT,
};

/* The first member of each kind. */
struct entity {
    uint8_t kind;
    bool exists;
    bool published; /* Only during a commit: its first before-image has been dealt with. */
};

/* A place in the world's heap. It may ring early, never late. */
struct alarm {
    struct deadline deadline;
    void (*ring)(struct world *world, struct alarm *alarm);
};

/* What a rule may read that is not near its own player. */
enum afar { AFAR_ITEMS = 1, AFAR_PLAYERS = 2, AFAR_POSITIONS = 4, AFAR_VACANCIES = 8 };

/* See groups.h. */
struct group {
    VEC(struct copy {
        struct room *room; /* NULL while it is not loaded. */
        const char *layout;
        int64_t created_ms;
        size_t unloaded_players;
        char id[ID_SIZE];
    })
    copies;
    VEC(struct player *) travellers; /* Granted a teleport to another level, and not yet there. */
    char name[ID_SIZE];              /* As it is shown: its id, up to any '/'. */
    char id[];
};

/* What each player has added to a room. See shares.h. */
enum stock { STOCK_OBJECTS, STOCK_TIMERS, STOCK_COUNT };

struct room {
    struct entity entity;
    const struct layout *layout;
    /* Not undone. */
    void *owner;
    struct group *group;
    char *creator;
    bool on_demand;
    uint64_t seed;
    int64_t created_ms;
    struct fact *facts;
    VEC(struct player *) players;
    struct map objects, timers;
    /* The objects that are here, by origin. Those that players add may lie in heaps, in which a
     * grid cannot find the nearest without visiting them all. */
    struct grid layout_grid;
    struct bvh spawned_tree, dropped_tree;
    struct grid blocker_grid; /* Those of any origin that can block. */
    int added[STOCK_COUNT];
    struct map shares;
    struct budget budget; /* For timers that are no player's. */
    struct alarm tick;
    bool poses_split; /* Last tick, not everybody was near everybody. */
    unsigned
        read_afar; /* Since everyone was last stirred. A change to one of these does so again. */
    char id[];
};

/* What follows from a player's items and facts. Read it through character_of(). */
struct character {
    bool fresh;
    VEC(struct stacked_effect {
        const struct effect *effect;
        int stacks;
    })
    effects;
    int64_t weight_g;
    double speed;
};

struct player {
    struct entity entity;
    bool guest;
    int selected;
    struct room *room;
    struct vec3 pos, look; /* An ordinary move changes these outside any change. */
    int64_t epoch;
    struct travel travel;
    int64_t seen_ms;
    /* Not undone. */
    void *owner;
    const char *name; /* `id` itself, or owned. */
    struct instance *carried, *stash;
    struct fact *facts;
    struct use *use;
    struct character character;
    bool online, has_camera;
    struct vec3 camera, saved_pos;
    double credit_ms; /* How long they could run at full speed, as of `credit_at_ms`. */
    int64_t credit_at_ms;
    struct budget budget, prompt_budget;
    int hops; /* Teleports to other levels, in the second that began at `hopped_ms`. */
    int64_t hopped_ms;
    bool has_detection, has_tracking;
    enum detection detection;
    enum tracking tracking;
    double near_m; /* As of the last view. */
    bool moved, view_stale, touched, stirred;
    int late_falls;       /* During a commit: how often attributes_settle() has fired wiring. */
    bool edited;          /* During a swap: their inventory or character may be different. */
    struct buffer offers; /* Those of the last view that a walk cannot change. See view.c. */
    int32_t pose_cell[2];
    uint64_t told_inventory, told_character, told_view; /* Hashes of what was last said. */
    char id[];
};

struct object {
    struct entity entity;
    bool enabled;
    bool flying; /* Just dropped, and disabled in memory only. */
    bool moved;
    enum origin origin;
    enum presence presence;
    const struct placed *placed; /* NULL when the content no longer has it. */
    const char *state;           /* Interned, or NULL. */
    struct body body;
    int64_t created_ms;
    /* Not undone. */
    struct room *room;
    struct instance *ground, *contents;
    struct fact *facts;
    struct use *uses;
    struct spawned *spawned; /* Set for ORIGIN_SPAWNED. */
    char *added_by;          /* Whose share it counts against, or NULL. */
    uint64_t stirred_serial; /* Of the last change that only those near it were stirred for. */
    bool announced;
    char id[];
};

/* Exactly where an instance is. */
struct spot {
    enum place_type type;
    int slot;
    struct player *player;
    const struct section *section;
    struct object *object;
};

struct instance {
    struct entity entity;
    bool activated;
    int count, charges;
    const struct item *item;
    struct spot spot;
    /* Not undone. */
    struct instance *next; /* With the same holder, by section and slot. */
    char id[];
};

struct fact {
    struct entity entity;
    double value;
    /* Not undone. */
    struct entity *owner;
    enum fact_kind kind;
    struct fact *next;
    struct alarm alarm;
    char name[];
};

/* Beyond enum timer_kind, which is saved. These name a dropped object, and live in memory. */
enum { TIMER_LANDING = TIMER_USE + 1, TIMER_DECAY };

/* Setting one again makes a new one, so nothing but `exists` ever changes. */
struct timer {
    struct entity entity;
    /* Not undone. */
    struct room *room;
    int kind;
    int64_t due_ms;
    int hasty_chain;
    char *actions, *object, *player, *target, *added_by;
    struct alarm alarm;
    char key[]; /* A letter for its kind, then its name. */
};

struct use {
    struct entity entity;
    enum phase phase;
    bool committed, approaching;
    bool blocks_itself; /* Its own actions gave a tag that its object or option is blocked by. */
    bool hurt;          /* Its player took damage, in the change that was just made. */
    const char *cause;
    const struct option *option;
    const struct node *node;
    unsigned watched;           /* The checks that must go on passing. */
    uint64_t waived_conditions; /* A bit for each that its own changes made fail. */
    int64_t started_ms, acting_ms, stepped_ms;
    /* Not undone. */
    struct player *player;
    struct object *object;
    struct use *next;         /* Of the same object. */
    struct snippet *scripted; /* Holds `option`, if a script made it. */
    size_t variant;           /* From 1; 0 for the option's own manner. */
    const char *side;
    bool unreviewed;         /* A review left out the checks that may run scripts. */
    bool heeds_blocked_tags; /* Its press did, so requests to what it opens do. */
    bool has_spot;
    struct vec3 spot, spot_look;
    double closest_m, closest_deg;
    int64_t progress_ms, request_ms;
    struct vec3 rest; /* Drift is measured from here, once it is `settled_ms`. */
    int64_t settled_ms;
    uint64_t told_open; /* A hash of the container or dialogue, as last said. */
    struct alarm alarm;
    char id[];
};

struct notice {
    enum audience audience;
    struct room *room;
    struct player *player;
    struct event event;
};

/* The change being made. */
struct journal {
    VEC(struct journal_entry {
        struct entity *entity;
        const void *before;
    })
    entries;
    VEC(struct record) history; /* Ledger lines and committed uses. */
    VEC(struct notice) notices;
    VEC(struct draw {
        struct entity *roller;
        const struct script *script;
    })
    draws; /* By conditions and `options`. See chance.h. */
    struct arena arena;
    int steps;
    int64_t script_steps;
};

enum { RECENT_FAULTS = 64 };

struct world {
    const struct catalogue *catalogue;
    struct script_engine *scripts;
    struct world_listener *listener;
    struct id_generator *ids;
    int64_t now_ms, tick_ms;
    uint64_t seed, serial;
    struct map rooms, players, groups;
    struct map spawned; /* By their JSON. */
    struct map item_bindings, layout_bindings;
    VEC(struct placed *) replaced_copies; /* During a swap. */
    struct map names, lost_sections;      /* Outlive any catalogue. */
    struct heap alarms;
    struct journal journal;
    struct budget script_total;
    bool read_position; /* Set by whatever reads where a player stands, and by any script. */

    /* During a commit. */
    VEC(struct object *) announced;
    VEC(struct player *) touched, stirred, unsettled;

    /* Kept until the next journal_sweep(), so that no pointer dangles within one request. */
    struct arena scratch;
    VEC(struct entity *) ended;
    VEC(struct snippet *) snippets;

    struct problems problems; /* With the actions of the last request. */
    pointer_vec found;        /* A stack of grid searches. */
    struct recent_fault {
        uint64_t hash;
        int64_t at_ms;
    } recent_faults[RECENT_FAULTS];
};

static inline bool object_here(const struct object *object) {
    return object->entity.exists && object->presence == PRESENCE_HERE && object->placed;
}

static inline const struct rules *room_rules(const struct room *room) {
    return &room->layout->rules;
}

static inline const struct variant *use_variant(const struct use *use) {
    return use->variant ? &use->option->variants.at[use->variant - 1] : &use->option->base;
}

static inline const char *timer_name(const struct timer *timer) {
    return timer->key + 1;
}

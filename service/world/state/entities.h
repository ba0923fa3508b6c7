/* The things that the world is made of. state.h lists the invariants that hold between them.
 *
 * Each kind keeps what a change can undo in a nested struct, `now`. It is const, so the only way to
 * write it is EDIT() in state.h, which saves what was there and then updates the indexes. The
 * other fields are fixed when the entity is made, or follow from some entity's `now`, or belong to
 * a connection and not to the game. */
#pragma once

#include "base/buffer.h"
#include "base/bvh.h"
#include "base/heap.h"
#include "base/sweep.h"
#include "base/text.h"
#include "content/snippet.h"
#include "world/world.h"

enum entity_kind {
    ENTITY_ROOM,
    ENTITY_PLAYER,
    ENTITY_OBJECT,
    ENTITY_INSTANCE,
    ENTITY_FACT,
    ENTITY_TIMER,
    ENTITY_USE,
    ENTITY_STORE,
    ENTITY_KIND_COUNT,
};

/* The first member of each kind. `now` follows it directly, and begins with `exists`. */
struct entity {
    _Alignas(void *) enum entity_kind kind;
    bool ended;  /* It no longer exists, and never will again. */
    bool listed; /* Only while the journal is being sealed. */
};

/* An entry in the world's heap of things to do. It may come due early, but never late. */
struct alarm {
    struct deadline deadline;
    enum alarm_kind {
        ALARM_TICK,
        ALARM_FACT,
        ALARM_TIMER,
        ALARM_USE,
        ALARM_SPOIL,
        ALARM_CLOCK
    } kind;
    bool waits;          /* It came due, and is out of the heap until something has been loaded. */
    uint16_t wait_count; /* How often in a row. */
};

/* What a player or a room owes for the time that their scripts took. See script_budget.c. */
struct script_budget {
    int64_t paid_at_us;
    bool for_prompts;
    struct script_budget *also; /* Another that runs into the same debt, or NULL. */
};

/* What a prompt may depend on that is not near its own player. See rules/reads.c. */
enum room_read { READ_ITEMS = 1, READ_PLAYERS = 2, READ_POSITIONS = 4, READ_VACANCIES = 8 };

/* What players add to a room, up to a limit. See rules/quotas.c. */
enum quota { QUOTA_OBJECTS, QUOTA_TIMERS, QUOTA_COUNT };

/* Anything that holds items: one section of what a player carries, of a stash, a container, a store
 * or a bag, or the object that a stack on the ground is. holders.c gives its sections. */
struct holder {
    struct entity *owner; /* A player, an object, an instance or a store. NULL for the void. */
    enum place_type type; /* Which of the owner's holders it is. */
    const char *section;  /* Its id, if it has one. An instance's is interned. */
};

/* Where an instance is. One that is asked for may leave out the section, or have NO_SLOT. */
struct slot {
    struct holder holder;
    int index;
};

/* Who has yet to be told of a change. Hosts and admins see variables that players do not. */
enum staleness { STALE_FOR_NOBODY, STALE_FOR_HOSTS, STALE_FOR_ALL };

/* Hashes of an event as it was last sent: of what players are told, and of the rest. Zeroed, it
 * equals no event's. */
struct sent {
    uint64_t shown, secret;
};

/* The hash of an appearance with nothing to see, which a room assumes of whoever joins it. */
enum { APPEARANCE_OF_NOTHING = 1 };

/* The same for each element of a list. See publish/repeats.c. */
typedef VEC(struct sent) sent_list;

/* See groups.c. */
struct group {
    /* Each of its rooms that is loaded or has players. */
    VEC(struct group_room {
        struct room *room; /* NULL while it is not loaded. */
        const char *layout;
        int64_t created_ms;
        size_t unloaded_players;
        char id[ID_SIZE];
    })
    rooms;
    char name[ID_SIZE]; /* As it is shown: its id, up to any '/'. */
    char id[];
};

/* What spawned objects are made from. All that were spawned from the same JSON share one of these,
 * so a thousand corpses are compiled once. rules/spawned.c does the compiling. */
struct spawned {
    size_t references;
    bool compiled;
    struct snippet *snippet;  /* NULL if the JSON does not fit today's content. */
    struct snippet *previous; /* During a swap, uses and replaced copies still point into it. */
    struct placed *placed;    /* A copy of the snippet's. */
    char json[];
};

typedef VEC(struct player *) player_vec;

struct cell_key {
    int32_t level, x, z;
};

/* A part of a room that players are told of, or not, as a whole. See cells/cells.c. */
struct cell {
    struct cell_key key;
    uint64_t version;             /* A serial. It changes whenever one of `objects` does. */
    uint64_t poses_serial;        /* That of the tick whose poses have been sent. */
    VEC(struct object *) objects; /* But for those that are players. */
    player_vec players;           /* Those whose `home` it is. */
    player_vec viewers;           /* Those who are told of it. */
    char name[];
};

struct cells {
    double range_m;  /* If 0, everybody is told of everything, and a cell is no place. */
    int32_t spread;  /* In that case, how many cells the objects are spread over. */
    uint32_t levels; /* A bit for each that has had a cell. */
    struct map by_name;
};

/* What one player is told of, in a room that has a range. See publish/interest.c. */
struct interest {
    struct cell *home;
    VEC(struct viewed_cell {
        struct cell_key key;
        struct cell *cell;
    })
    viewed;
    struct vec3 from;        /* Where they stood when those were chosen. */
    uint32_t levels;         /* The room's at that time, or 0 if none have been chosen. */
    uint32_t follows_wanted; /* How often a view has found them out of date since the last tick. */
    uint64_t mark;           /* For comparing two cells' viewers. */
};

/* What another node last said of a room that it holds. */
struct room_elsewhere {
    size_t player_count;
    char layout[ID_SIZE];
    char group[];
};

struct room {
    struct entity entity;
    const struct room_state { bool exists; } now;
    void *handle;                /* The caller's handle for it. */
    const struct layout *layout; /* NULL unless it exists. */
    struct group *group;
    struct room_elsewhere *elsewhere; /* NULL if it exists here, or nothing is known of it. */
    char *owner; /* The player whose limit on rooms it counts against, or NULL. */
    bool on_demand;
    uint64_t seed;
    int64_t created_ms;
    struct fact *facts;
    uint32_t number; /* No other room has had it since the world was made. */
    player_vec players;
    VEC(uint32_t) spare_numbers; /* Of players who have left. */
    uint32_t last_player_number;
    struct cells *cells;               /* Or NULL. */
    VEC(struct player *) menu_players; /* Those who have a menu open. */
    struct map objects, timers;
    /* The objects that are here, by origin. Those that players add may lie in heaps, in which a
     * grid cannot find the nearest without visiting them all. */
    struct grid layout_grid;
    struct bvh spawned_tree, dropped_tree;
    struct grid blocker_grid; /* Those of any origin that can block. */
    sweep player_objects;
    int added[QUOTA_COUNT];
    int put_off_count;           /* How many of its timers are actions that were put off. */
    struct map usage;            /* The same counts, for each player. */
    struct script_budget budget; /* For timers that are no player's. */
    struct alarm tick;
    bool poses_split;         /* At the last tick, not everybody was near everybody. */
    bool poses_owed;          /* At the last tick, somebody could not be sent theirs. */
    unsigned room_wide_reads; /* Each enum room_read, since all its views were last invalidated. */
    char id[];
};

/* Storage that belongs to no room: one key of one of `rules.stores`, or a mailbox. It has no state
 * of its own, and exists for as long as it is in memory. */
struct shared_store {
    struct entity entity;
    const struct shared_store_state { bool exists; } now;
    const struct store_kind *kind; /* NULL when the rules no longer have it. */
    bool unloadable;
    bool is_copy;       /* Another node holds it, so it may be looked at and not changed. */
    char *forwarded_to; /* For the mailbox of a linked login, its player's id; or NULL. */
    struct instance *contents,
        *mail; /* A mailbox has only the second, and others only the first. */
    struct fact *facts;
    int open_count;               /* How many uses have it open. */
    VEC(struct player *) readers; /* Those whose prompts, menu or use may depend on it. */
    struct script_budget budget;  /* For what no player or room set off. */
    int64_t used_ms;
    char address[];
};

/* What working something out has read. See read_sets.c. */
struct read_set {
    VEC(struct entity_read {
        const struct entity *entity; /* Never followed: it may be gone. */
        uint64_t names;              /* A bit for the hash of each fact's name. */
    })
    entities;
    unsigned room_reads;  /* Each enum room_read. */
    bool position, clock; /* It read where somebody stands; or the time. */
};

/* The menu that a player has open. See publish/menus.c. */
struct menu {
    char object[ID_SIZE]; /* "" for their own options. */
    bool stale;
    uint64_t sent; /* A hash. */
    sent_list sent_rows;
    /* What its rows were worked out from. */
    struct read_set reads;
    const struct side *side;
    struct vec3 pos, object_pos;
};

/* How many other players a view lists. */
enum { NEAR_PLAYERS_MAX = 4 };

/* What follows from a player's items and facts. Read it through character_of(). */
struct character {
    bool fresh;
    bool modified; /* One of the effects adds to an attribute or to its maximum. */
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
    const struct player_state {
        bool exists, guest;
        int selected;
        struct room *room;
        struct vec3 pos, look;
        int64_t epoch; /* Counts teleports and corrections. A move of an older epoch is ignored. */
        struct travel travel;
        bool travel_makes_room;
        uint64_t fresh_change; /* The change that sent them to a fresh copy, or 0. */
        int64_t seen_ms;
    } now;
    void *handle;     /* The caller's handle for them. */
    const char *name; /* `id` itself, or owned. */
    char *login;      /* The id by which a former guest signs in, or NULL. It is set only once. */
    struct instance *carried, *stash;
    struct fact *facts;
    struct timer *timers;
    struct use *use;
    struct object *object; /* The one that they are, or NULL. */
    char *own_travel_room; /* See entity_own_strings(). */
    struct character character;
    struct vec3 saved_pos;

    /* What their connection has said. */
    bool online, has_camera, has_detection, has_tracking;
    struct vec3 camera;
    enum detection detection;
    enum tracking tracking;

    /* Limits. */
    double credit_ms; /* How long they could run at full speed, as of `credit_at_ms`. */
    int64_t credit_at_ms;
    struct script_budget budget, prompt_budget;
    int travel_count; /* Teleports to other rooms, in the second from `travels_since_ms`. */
    int64_t travels_since_ms;
    int64_t rooms_paid_ms, invitations_paid_ms; /* When each debt is paid off. See debt_allows(). */
    int64_t news_paid_ms;                       /* See publish/pacing.c. */
    int64_t trade_version;                      /* The last that they were told. */
    int late_min_count; /* During a commit: how often attributes_settle() has fired wiring. */

    /* What they have been sent, and what may have changed since. See invalidate.c. */
    struct sent sent_inventory, sent_character, sent_appearance;
    uint64_t sent_view; /* A hash. */
    sent_list sent_near, sent_carried;
    struct interest *interest; /* NULL unless their room has a range. */
    uint32_t number;           /* As in struct pose_info. */
    enum pose_need pose_need;  /* Their connection's last answer. */
    struct alarm clock;        /* When a prompt that read the time may turn. */
    bool moved, walked;        /* Since the last tick. To turn is to move, but not to walk. */
    bool view_stale, inventory_stale, use_stale;
    bool entering;              /* Their inventory waits, to follow the new room's snapshot. */
    bool edited;                /* During a swap: their inventory or character may be different. */
    double near_m;              /* How far their last view looked. */
    struct buffer prompt_cache; /* See publish/views.c. */
    struct menu *menu;          /* Or NULL. */
    VEC(struct shared_store *) stores_read; /* Those that list them as a reader. */
    bool waits; /* Their view, menu or use met something that is being loaded. */
    /* The other players in their last view, and how far it looked for them. */
    const struct player *near_players[NEAR_PLAYERS_MAX];
    double player_range_m;
    int32_t pose_cell[2];
    char id[];
};

struct object {
    struct entity entity;
    const struct object_state {
        bool exists, enabled;
        bool flying; /* Just dropped, and disabled in memory only. */
        bool moved;  /* Its frame is no longer the one that it was placed with. */
        enum presence presence;
        const struct placed *placed; /* NULL when the content no longer has it. */
        const char *state;           /* Interned, or NULL. */
        struct body body;
        int64_t created_ms;
    } now;
    struct use *uses;
    struct player *bearer; /* Set for ORIGIN_PLAYER. Its frame then follows from their pose. */
    uint64_t view_serial;  /* A prompt that was cached under another is out of date. */
    struct room *room;
    enum origin origin;
    bool named;                 /* A condition or action has found it by its id. */
    struct changed_parts stale; /* During a commit. */
    uint32_t place_in_cell;
    struct cell *cell;         /* As of the last commit, or NULL. */
    const char *removal_cause; /* During the commit of the change that removed it. */
    struct instance *ground, *contents;
    struct fact *facts;
    struct timer *timers;              /* They are among the room's too. */
    struct spawned *spawned;           /* Set for ORIGIN_SPAWNED. */
    struct sweep_member among_players; /* For ORIGIN_PLAYER. */
    char *added_by;                    /* The player whose quota it counts against, or NULL. */
    char id[];
};

/* A view whose prompts are cached reads only so much of each object. */
enum { OBJECT_BYTES_IN_VIEW = offsetof(struct object, origin) };

/* What an instance holds, at any depth. */
struct load {
    int64_t weight_g;
    int stacks, depth;
};

/* One stack of units of an item. */
struct instance {
    struct entity entity;
    const struct instance_state {
        bool exists;
        int count;
        const struct item *item;
        struct traits traits;
        struct slot slot;
        int64_t spoils_ms; /* Or 0. */
    } now;
    struct instance *next; /* Of the same owner and type of holder, by section and slot. */
    struct instance *contents;
    int section_rank; /* Where its section comes among its holder's. */
    struct load load; /* Read it through instance_load(). */
    int64_t
        load_revision; /* That of the content which `load` was weighed by, or 0 if it is stale. */
    struct instance
        *merged_into; /* Once it has ended, the stack that took its last units; or NULL. */
    void *own_vars;   /* The memory of its variables. See entity_own_strings(). */
    struct alarm alarm;
    char id[];
};

/* One named value of a player, an object, a room or a store. */
struct fact {
    struct entity entity;
    const struct fact_state {
        bool exists;
        double value;
        const char *text; /* Or NULL. A variable may have one in place of its value. */
    } now;
    char *own_text; /* See entity_own_strings(). */
    struct entity *owner;
    enum fact_kind kind;
    struct fact *next;
    struct alarm alarm;
    char name[];
};

/* Setting one again makes a new one, so nothing but `exists` ever changes. */
struct timer {
    struct entity entity;
    const struct timer_state { bool exists; } now;
    struct entity *owner; /* A room, an object or a player. */
    struct room *room;    /* NULL for a player's. */
    struct timer *next;   /* Of the same object or player. */
    enum timer_kind kind;
    int short_timer_chain; /* How many short timers, each set by the last, led to this one. */
    int64_t due_ms, repeat_ms;
    int catch_up;
    char *actions, *object, *player, *target, *instance, *added_by,
        *params; /* As in struct timer_record. */
    struct alarm alarm;
    char key[]; /* A letter for its kind, then its name. */
};

/* What one player offers in a trade. */
struct offer {
    VEC(struct offered {
        char instance[ID_SIZE];
        int count;
    })
    items;
    VEC(struct named_number) amounts; /* The names are interned. */
    bool accepted;
};

/* It holds nothing and is never saved, so no ending of it can lose anything. See play/trade.c. */
struct trade {
    struct offer offers[2]; /* Of the player who opened it, and of the other. */
    int64_t version;
    uint64_t hash;   /* Of all that is offered, as of that version. */
    bool answered;   /* The other has offered or accepted. */
    int64_t debt_ms; /* What it has cost its opener until then. */
    struct sent sent[2];
};

/* A request to use an item. */
struct item_request {
    const char *instance;
    const char *target, *object; /* At most one of these. */
    enum validation validation;
};

/* One player's use of an object, of an option of their own or of an item, from the press until it
 * is finished. It is never saved. */
struct use {
    struct entity entity;
    const struct use_state {
        bool exists, committed, approaching;
        bool blocks_itself; /* Its own actions gave a tag that blocks its object or option. */
        bool hurt;          /* Its player has taken damage. */
        bool traded;        /* Its trade has been carried out. */
        const char
            *dismissal; /* The cause with which it is to be finished at the commit, or NULL. */
        enum phase phase;
        unsigned watched;           /* The checks that must go on passing. */
        uint64_t waived_conditions; /* A bit for each that its own changes made fail. */
        const char *cause;
        const struct option *option;
        const struct dialogue_node *node; /* Of an open dialogue. */
        struct shared_store *store;       /* The one that it has open, or NULL. */
        int64_t acting_ms, stepped_ms;
    } now;
    struct player *player;
    struct room *room;
    struct object *object; /* Or NULL. */
    cJSON *params;         /* What the player was asked for, or NULL. */
    const struct item
        *item; /* The one that is being used, or NULL. Its request owns its strings. */
    struct item_request item_request;
    struct trade *trade;      /* Or NULL. */
    struct use *next;         /* Of the same object. */
    struct snippet *scripted; /* Holds `option`, if a script made it. */
    size_t variant;           /* From 1; 0 for the option's base. */
    const char *side;
    bool imagined;       /* For the dry run of a press. It is linked to nothing, and has no id. */
    bool skipped_checks; /* The last recheck left out the checks that may run scripts. */
    bool checks_blocked_tags; /* Its press did, so requests to what it opens do. */
    bool checks_geometry;     /* Likewise, of a position that it was asked for. */
    bool has_spot;            /* Where to stand, and which way to look. */
    struct vec3 spot, spot_look;
    double closest_m, closest_deg;
    int64_t started_ms, progress_ms, request_ms;
    struct vec3 rest; /* Drift is measured from here, once it is `settled_ms`. */
    int64_t settled_ms;
    bool news_held; /* What it has open may have changed, and is to be sent at a later tick. */
    struct sent sent_open; /* The container or dialogue. */
    sent_list sent_contents;
    struct alarm alarm;
    char id[];
};

/* These are zeroed, and do not exist until an edit says so. `name` becomes the last member. */
NEVER_NULL void *entity_new(enum entity_kind kind, const char *name);
struct player *player_new(const char *id);
/* `added_by` may be NULL. */
struct object *object_new(struct room *room, const char *id, enum origin origin,
                          const char *added_by);
/* Unlike those, it exists at once, and the world lists it. */
struct shared_store *store_add(struct world *world, const char *address);
/* Frees its instances and facts, without any change. */
void store_empty(struct world *world, struct shared_store *store);
/* With all that it owns, and without any change: for what has ended, or is being unloaded. */
void entity_free(struct world *world, struct entity *entity);
/* Accepts NULL. */
void menu_free(struct menu *menu);

static inline void offer_free(struct offer *offer) {
    VEC_FREE(offer->items);
    VEC_FREE(offer->amounts);
}

/* An edit may point an instance's variables, a fact's text or a travel's room at anything that
 * outlasts the change, so undoing it frees nothing. When the change is final, this gives the entity
 * its own copy. */
void entity_own_strings(struct world *world, struct entity *entity);

size_t entity_state_size(enum entity_kind kind);
void player_rename(struct player *player, const char *name);

/* Its `now`, writable. Only state/ calls this. */
static inline void *entity_state(struct entity *entity) {
    return entity + 1;
}

/* Takes a `now`, or an image of one, of any kind. */
static inline bool state_exists(const void *state) {
    return *(const bool *)state;
}

static inline bool entity_exists(const struct entity *entity) {
    return state_exists(entity + 1);
}

/* Players can see it. A layout's object still exists after it has gone, so that it stays gone. */
static inline bool object_is_here(const struct object_state *object) {
    return object->exists && object->presence == PRESENCE_HERE && object->placed;
}

static inline bool object_is_stale(const struct object *object) {
    return object->stale.shown || object->stale.secret;
}

static inline bool room_has_range(const struct room *room) {
    return room->cells && room->cells->range_m;
}

static inline bool object_is_enabled(const struct object_state *object) {
    return object->enabled && !object->flying;
}

static inline const struct rules *room_rules(const struct room *room) {
    return &room->layout->rules;
}

/* NULL for a room that exists neither here nor elsewhere. */
static inline const char *room_group_id(const struct room *room) {
    return room->group ? room->group->id : room->elsewhere ? room->elsewhere->group : NULL;
}

static inline const struct variant *option_variant(const struct option *option, size_t number) {
    return number ? &option->variants.at[number - 1] : &option->base;
}

static inline const struct variant *use_variant(const struct use *use) {
    return option_variant(use->now.option, use->variant);
}

static inline const char *use_object_id(const struct use *use) {
    return use && use->object ? use->object->id : NULL;
}

static inline const char *object_name(const struct object *object) {
    return object->bearer ? object->bearer->name : object->now.placed->name;
}

static inline const char *timer_name(const struct timer *timer) {
    return timer->key + 1;
}

/* Actions that met a store in a change that could not wait are a timer whose name starts so. */
#define PUT_OFF_PREFIX "/"

static inline bool timer_is_put_off(const struct timer *timer) {
    return timer->kind == TIMER_ACTIONS && text_starts_with(timer_name(timer), PUT_OFF_PREFIX);
}

static inline struct fact **facts_of(struct entity *owner) {
    if (owner->kind == ENTITY_ROOM) return &((struct room *)owner)->facts;
    if (owner->kind == ENTITY_PLAYER) return &((struct player *)owner)->facts;
    if (owner->kind == ENTITY_STORE) return &((struct shared_store *)owner)->facts;
    return &((struct object *)owner)->facts;
}

/* Of an object or a player. */
static inline struct timer **timers_of(struct entity *owner) {
    return owner->kind == ENTITY_PLAYER ? &((struct player *)owner)->timers
                                        : &((struct object *)owner)->timers;
}

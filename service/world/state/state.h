/* The whole of the world's memory. Only world/ includes this.
 *
 * These invariants hold between changes. check.c tests each of them, under the same numbers.
 *
 *  1. No change is open: the journal and the lists of what is stale are empty, as is the stack of
 *     searches.
 *  2. An instance has at least one unit, is on the list of the holder that its slot names, and
 *     shares that slot with no other. A list is in order of section and slot. One that holds
 *     others is a single unit, and none is inside more than NESTING_DEPTH_MAX.
 *  3. An object that is here and is an item holds one instance on the ground, and no other object
 *     does. One that is not here holds nothing, has no timers, and nobody uses it.
 *  4. A player is on the list of the room that they are in, and only then may they be online or
 *     use something. The world lists those in rooms who are on their way to another. One who is on
 *     their way from no room is bound for a named one.
 *  5. A use is its player's only one, is on the list of any object that it has, and all are in the
 *     same room. A player is in at most one trade.
 *  6. A room's spatial indexes hold exactly the objects that are here. One that is a player is in
 *     their room, stands where they do, and holds nothing.
 *  7. A room's counts of what players have added agree with its objects and timers.
 *  8. An owner's facts are in order of name, and each names that owner.
 *  9. Whatever ends by itself has its alarm set or waiting, but for the timers of a player who is
 * away.
 * 10. A character that is marked fresh is what the player's items and facts give.
 * 11. Every definition that is pointed at is the present catalogue's, or a copy that equals it.
 * 15. If a room has cells, each object that is here is in the one that its body gives, but for
 *     players. If it has a range, each player has a home cell, and is a viewer of those they list.
 *
 * These hold for each change, and are asserted where it is made.
 *
 * 12. Nothing is edited after it has ended.
 * 13. The units that it adds and removes are those that its ledger entries create and destroy.
 * 14. The objects that it changes are all in one room.
 * 16. It changes nothing in a copy of a store. */
#pragma once

#include "base/text.h"
#include "world/state/entities.h"

/* The change that is being made: what is needed to undo it, and what it will say if it commits. */
struct journal {
    VEC(struct journal_entry {
        struct entity *entity;
        const void *before; /* An image of its `now`. */
    })
    entries;
    VEC(struct record) history; /* Ledger entries and committed uses. */
    VEC(struct pending_event {
        enum audience audience;
        struct room *room;
        struct player *player;
        struct event event;
    })
    events;
    VEC(struct draw {
        struct entity *drawer;
        const struct script *script;
    })
    draws; /* Random numbers that answered a question. See rules/random.c. */
    VEC(struct pending_wiring {
        wiring on;
        const char *event;
        /* Those that are not NULL take the place of what is at hand. */
        struct room *room;
        struct player *player;
        struct object *object;
        struct instance *instance;
        int units;
        bool units_spent;
        struct shared_store *store;
    })
    wirings; /* Set off in the middle of a step, and waiting for its end. See rules/wiring.c. */
    VEC(struct landing {
        const struct zone *zone;
        struct object *object;
        struct player *player; /* Or NULL. */
    })
    landings; /* Items that have come to lie in zones. See rules/zones.c. */
    VEC(struct shown_menu {
        struct player *player;
        struct object *object; /* NULL for their own options. */
    })
    menus; /* To be opened at the commit. */
    /* See random_guard() in rules/random.c. */
    enum draw_mode {
        DRAW_UNGUARDED,
        DRAW_LOWEST,
        DRAW_HIGHEST,
        DRAW_FOR_REAL,
        DRAW_TO_GROUND,
        DRAW_BLANK,
    } draw_mode;
    bool drew;
    bool missed;        /* It has met something that is not in memory. See waiting.c. */
    bool met_new_store; /* Nothing had asked for a store that it missed. */
    VEC(struct shared_store *) stores_met;
    bool cannot_wait;  /* It has to commit even so. */
    bool gives_up;     /* It has waited too often, so what it misses is a fault. */
    uint64_t first_id; /* The count of generated ids as the call into the world began. */
    bool unanswered;   /* A row has read a param that only a press gives. See rules/params.c. */
    uint64_t number;   /* Counts changes. */
    struct arena images;
    bool editing; /* Inside an EDIT(). */
    int action_count;
    int64_t script_steps;
};

enum { RECENT_FAULTS = 64 };

struct world {
    const struct catalogue *catalogue;
    struct script_engine *scripts;
    struct world_listener *listener;
    struct id_generator *ids;
    int64_t now_ms, tick_ms;
    int rooms_per_player;
    uint64_t seed, serial;
    uint64_t rooms_numbered;
    const char *draw_key;
    struct map rooms, players, groups, stores;
    bool has_copies;                 /* One of the stores has been a copy. */
    VEC(struct player *) travellers; /* Granted a teleport to another room, and not yet there. */
    VEC(struct reservation {
        char player[PLAYER_ID_BYTES_MAX + 1];
        char room[ID_SIZE];
        int64_t until_ms;
    })
    reservations; /* For players on their way from other nodes. */
    struct heap alarms;
    struct journal journal;
    struct script_budget script_total;
    const struct player *requester; /* Whose request is being run, or NULL. */
    bool position_was_read;         /* See rules/reads.c. */
    struct read_set *reading;       /* Where reads are noted, or NULL. */

    /* See waiting.c. */
    VEC(struct alarm *) waiting_alarms;
    VEC(struct player *) waiting_players;

    /* See definition_copies.c. */
    struct map item_copies, layout_copies, spawned, names;
    VEC(struct placed *) replaced_copies;
    bool instances_edited; /* The swap under way edits an item that has sections or variables, or
                              whether it spoils. */

    /* What a commit has yet to send, or to look at again. See invalidate.c. */
    VEC(struct object *) stale_objects;
    VEC(struct player *) stale_inventories, stale_uses, unsettled;
    struct room *stale_vars_room;
    enum staleness stale_vars;

    /* See scratch.c. */
    struct arena scratch;
    VEC(struct entity *) ended;
    VEC(struct snippet *) snippets;
    VEC(cJSON *) trees;
    pointer_vec replaced_blocks;

    struct problems problems; /* With the actions of the last request. */
    pointer_vec found;        /* A stack of spatial searches. */
    /* The last that a view used, which saves the next its trigonometry. */
    struct {
        double half_angle_deg;
        struct sector sector;
    } focus;
    struct recent_fault {
        uint64_t hash;
        int64_t at_ms;
    } recent_faults[RECENT_FAULTS];
};

/* NEVER_MS unsets it. world.c acts on it by its kind, when it is due. */
static inline void alarm_set(struct world *world, struct alarm *alarm, enum alarm_kind kind,
                             int64_t due_ms) {
    if (alarm->waits) VEC_DISCARD(world->waiting_alarms, alarm);
    alarm->waits = false;
    alarm->kind = kind;
    heap_set(&world->alarms, &alarm->deadline, due_ms);
}

/* A limit on a rate. Each deed adds its cost to a debt that time pays off, and none is allowed that
 * would take the debt past `most_ms`. */
static inline bool debt_allows(const struct world *world, int64_t paid_ms, int64_t cost_ms,
                               int64_t most_ms) {
    return paid_ms - world->now_ms + cost_ms <= most_ms;
}

static inline void debt_add(const struct world *world, int64_t *paid_ms, int64_t cost_ms) {
    *paid_ms = MAX(*paid_ms, world->now_ms) + cost_ms;
}

/* ---- journal.c ---- */
/* Runs the statement that follows once, with `next` pointing at the entity's `now`:
 *
 *     EDIT(world, object, next) next->enabled = false;
 *
 * It must not return, break or edit anything else. The comma drops the `const`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `next` is a declaration.
#define EDIT(world, thing, next)                                                                   \
    for (__typeof__(((void)0, (thing)->now)) *next = journal_begin_edit(world, &(thing)->entity);  \
         next; next = journal_end_edit(world))
// NOLINTEND(bugprone-macro-parentheses)

NEVER_NULL void *journal_begin_edit(struct world *world, struct entity *entity);
/* Returns NULL. */
void *journal_end_edit(struct world *world);
void journal_set_exists(struct world *world, struct entity *entity, bool exists);
/* Makes the entity part of the change as it is, so that it is saved and looked at again. */
void journal_include(struct world *world, struct entity *entity);

/* Ordinary moves are far too many to save, and are never undone, so these two pass the journal by.
 * They are only for when no change is open. A position is saved with the player's next change. */
void journal_bypass_for_move(struct world *world, struct player *player, struct vec3 pos,
                             struct vec3 look);
void journal_bypass_for_correction(struct world *world, struct player *player);

struct savepoint {
    size_t entries, history, events, draws, wirings, landings, menus;
    uint64_t ids;
};

struct savepoint journal_savepoint(const struct world *world);
void journal_roll_back(struct world *world, struct savepoint savepoint);

/* The last two steps of a commit, which only commit.c takes. Sealing leaves one entry for each
 * entity, with its image from before the change. Clearing makes the change final. */
void journal_seal(struct world *world);
void journal_clear(struct world *world);

/* ---- index.c ---- */
/* For the journal: the entity has just been edited, or rolled back, from the state `before`. */
void index_update(struct world *world, struct entity *entity, const void *before);
/* Stands the object that the player is, if any, where they do. */
void index_follow_pose(const struct player *player);
/* Sorts the holder's list again, after an edit to its sections. */
void index_refile(const struct world *world, const struct holder *holder);

/* ---- waiting.c ---- */
/* Each returns NULL or false, and marks the change as `missed`, if that is not in memory. */
struct shared_store *waiting_require_store(struct world *world, const char *address);
/* The same, but a copy will do. */
struct shared_store *waiting_look_at_store(struct world *world, const char *address);
/* Marks the change as `missed` if it has edited a copy of a store. */
void waiting_check_edits(struct world *world);
bool waiting_require_room(struct world *world, const char *id);
/* These are tried again once anything has been loaded. */
void waiting_add_alarm(struct world *world, struct alarm *alarm);
void waiting_add_player(struct world *world, struct player *player);

/* ---- read_sets.c ---- */
/* What no fact is called, for reads and changes of an owner's number of timers. */
#define READ_OF_TIMERS "/timers"

/* With no `name`, it notes only the entity itself: its items, effects, cooldowns and state. */
void read_set_add(struct read_set *set, const struct entity *entity, const char *name);
void read_set_add_all_names(struct read_set *set, const struct entity *entity);
bool read_set_has(const struct read_set *set, const struct entity *entity, const char *name);

static inline void read_set_note(const struct world *world, const void *entity, const char *name) {
    if (world->reading) read_set_add(world->reading, entity, name);
}

/* ---- scratch.c ---- */
#define SCRATCH(world, type, count) ARENA_NEW(&(world)->scratch, type, count)

/* NULL if it added to `problems`. */
struct snippet *scratch_compile(struct world *world, enum snippet_kind kind, const cJSON *json,
                                struct problems *problems);
/* Frees all of it. Only between changes. */
void scratch_reset(struct world *world);

/* ---- lookup.c ---- */
typedef LIST(struct object *) object_pointers;

/* Only one that is here. */
struct object *room_find_object(const struct room *room, const char *id);
/* Only one who is in that room, which may be NULL. */
struct player *room_find_player(const struct world *world, const struct room *room, const char *id);
/* All that exist, those that have gone included, by id. The list is in the scratch arena. */
object_pointers room_objects(struct world *world, const struct room *room);
void objects_sort_by_id(object_pointers list);
/* In the holder, at any depth. */
struct instance *instance_find(const struct holder *holder, const char *id);

/* The use whose open trade the player is in, on either side. */
struct use *trade_of(const struct player *player);

/* The player on that side, 0 or 1, of the use's trade. */
static inline struct player *trade_player(const struct use *use, int side) {
    return side ? use->object->bearer : use->player;
}

/* Of a room that is here, or that another node holds. NULL if it does not exist. */
const struct layout *room_layout(const struct world *world, const struct room *room);

const struct zone *layout_find_zone(const struct layout *layout, const char *id);
/* For a NULL id, the first. */
const struct spawn *layout_find_spawn(const struct layout *layout, const char *id);

static inline bool view_lists_player(const struct player *viewer, const struct player *player) {
    for (size_t i = 0; i < NEAR_PLAYERS_MAX && viewer->near_players[i]; i++)
        if (viewer->near_players[i] == player) return true;
    return false;
}

/* An object with no states is in the one called "default". */
static inline bool object_is_in_state(const struct object *object, text_list states) {
    return text_listed(states, object->now.state ? object->now.state : "default");
}

/* `object` is NULL for a player's own option, which has no states. */
static inline bool object_offers(const struct object *object, const struct option *option) {
    return !option->states.count || object_is_in_state(object, option->states);
}

/* ---- holders.c ---- */
/* Whether a holder of this type belongs to a player. */
bool holder_type_is_players(enum place_type type);

/* Steps through the types of holder that an owner has:
 * for (struct holder holder = {owner}; holder_next(&holder);) */
bool holder_next(struct holder *holder);
/* The holder that the use has open. Else, or for NULL, the void. */
struct holder holder_opened_by(const struct use *use);

/* Each is NULL if the owner is not of that kind. */
struct player *holder_player(const struct holder *holder);
struct object *holder_object(const struct holder *holder);
struct instance *holder_bag(const struct holder *holder);
struct shared_store *holder_store(const struct holder *holder);
/* What a store keeps its items in. */
struct holder holder_of_store(const struct shared_store *store);
/* That of a player, an object or a store: itself, or the one that the bags around it are in. */
const struct holder *holder_outermost(const struct holder *holder);
/* Whether it is one of the bag's own sections, or lies within one at any depth. */
bool holder_is_inside(const struct holder *holder, const struct instance *bag);
/* `bag` may be NULL, which holds nothing. */
struct load instance_load(const struct world *world, struct instance *bag);

static inline struct holder holder_inside(const struct instance *bag) {
    return (struct holder){(struct entity *)&bag->entity, PLACE_ITEM};
}

/* The head of its instances' list. All the sections of one type share a list. */
struct instance **holder_list(const struct holder *holder);
/* All of its owner's for that type, in order. The ground has none. */
section_list holder_sections(const struct world *world, const struct holder *holder);
/* The one that it names. NULL if an edit has removed that, so that things can only leave it. An
 * edit may likewise leave instances beyond a section's last slot. */
const struct section *holder_section(const struct world *world, const struct holder *holder);
/* Whether the room is told what is in it, if it is told of the instance or object that owns it. */
bool holder_is_shown(const struct world *world, const struct holder *holder);
bool holders_equal(const struct holder *a, const struct holder *b);

/* Visits all that is in the holder's list, each instance before what is inside it. */
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is a declaration.
#define EACH_NESTED(it, holder)                                                                    \
    for (struct instance *it = *holder_list(holder); it;                                           \
         it = it->contents ? it->contents : instance_after(it, (holder)->owner))
// NOLINTEND(bugprone-macro-parentheses)

/* What follows the instance and its contents, among all that `owner` holds. */
static inline struct instance *instance_after(const struct instance *instance,
                                              const struct entity *owner) {
    while (!instance->next && instance->now.slot.holder.owner != owner)
        instance = (const struct instance *)instance->now.slot.holder.owner;
    return instance->next;
}

/* Sets the alarm of one that has been committed or loaded. */
void instance_schedule(struct world *world, struct instance *instance);

/* Whether `slot` is among those that `range`, which may leave things out, stands for. */
bool slot_is_within(const struct slot *slot, const struct slot *range);
/* The order of a holder's list. */
bool instance_comes_before(const struct instance *a, const struct instance *b);
/* Its section must be known. */
struct instance *slot_occupant(const struct slot *slot);
struct location slot_as_location(const struct slot *slot);

/* ---- facts.c ---- */
/* To six decimals, so that 0.1 + 0.2 equals 0.3. */
static inline double value_rounded(double value) {
    return fabs(value) < 1e9 ? round(value * 1e6) / 1e6 + 0.0 : value;
}

/* What may be saved: well inside what a double counts exactly, and what JSON readers accept. */
static inline double value_clamped(double value) {
    return clamp(value_rounded(value), -1e15, 1e15);
}

const struct fact *fact_find(const struct fact *facts, enum fact_kind kind, const char *name);
double fact_value(const struct fact *facts, enum fact_kind kind, const char *name,
                  double otherwise);
void fact_set(struct world *world, struct entity *owner, enum fact_kind kind, const char *name,
              double value);
void fact_set_scalar(struct world *world, struct entity *owner, enum fact_kind kind,
                     const char *name, struct scalar value);
void fact_unset(struct world *world, struct entity *owner, enum fact_kind kind, const char *name);
/* All but the counts of its rolls, if `keep_rolls`. */
void facts_clear(struct world *world, struct entity *owner, bool keep_rolls);

/* The player who mailed what lies in that slot of a mailbox, or NULL if no other player did. */
const char *fact_sender(const struct slot *slot);
void fact_set_sender(struct world *world, const struct slot *slot, const char *sender);

/* The one that is in force, if any. */
struct ban fact_ban(const struct world *world, const struct player *player);
/* With no reason, it lifts the ban. */
void fact_set_ban(struct world *world, struct player *player, struct ban ban);

/* How long a cooldown has left, or 0. */
int64_t cooldown_left_ms(const struct world *world, const struct fact *facts, const char *name);
void cooldown_start(struct world *world, struct entity *owner, const char *name, int64_t ms);

/* Effects, cooldowns and bans end by themselves. For the rest it is NEVER_MS. */
int64_t fact_end_ms(const struct fact *fact);
/* Sets the alarm of one that has been committed or loaded. */
void fact_schedule(struct world *world, struct fact *fact);

/* ---- timers.c ---- */
extern const struct timer_type {
    bool saved;
    bool comes_due;
    bool outlasts_reset; /* It is about the room's players, and not about what lies in it. */
} timer_types[];

struct timer *timer_find(const struct room *room, enum timer_kind kind, const char *name);
/* These replace any of the same kind and name. */
void timer_set(struct world *world, struct room *room, enum timer_kind kind, const char *name,
               int64_t due_ms);
struct timer *timer_set_from(struct world *world, struct entity *owner,
                             const struct timer_record *record);
/* Of an object or a player, by the name in its record. */
struct timer *timer_find_owned(struct entity *owner, const char *name);
void timers_cancel_owned(struct world *world, struct entity *owner);
/* Sets the alarm of one that has been committed or loaded. */
void timer_schedule(struct world *world, struct timer *timer);
void timer_cancel(struct world *world, struct room *room, enum timer_kind kind, const char *name);
/* All, or all but those that outlast a reset. */
void timers_cancel(struct world *world, struct room *room, bool all);

/* ---- groups.c ---- */
/* The id of the group for a room that a player makes. It ends in their own id, so that no choice of
 * name leads into another's group. It is in the scratch arena. */
const char *group_id_for(struct world *world, const char *room, const char *maker);

/* For a room that has been made or loaded. */
void group_add_room(struct world *world, const char *id, struct room *room);
/* For one that has been deleted, or is being unloaded. */
void group_remove_room(struct world *world, struct room *room);
void group_free(struct group *group);

/* Where a teleport to the layout leads: its oldest room that has players, else its oldest. NULL if
 * the group lists none. */
const struct group_room *group_destination(const struct group *group, const char *layout);
size_t group_room_player_count(const struct group_room *entry);
/* How many, other than this player, are on their way to the group's copy of the layout, or by name
 * to the room. Either `group` or `room` may be NULL. */
size_t travellers_inbound(const struct world *world, const struct group *group, const char *layout,
                          const char *room, const struct player *player);
/* Counts the player among those until then, in place of any other room. NULL is for no room. */
void reservation_set(struct world *world, const struct player *player, const struct room *room,
                     int64_t until_ms);

/* ---- cells/cells.c ---- */
/* Gives the room cells, and files its objects. With a `range_m` of 0 they go by id. */
void cells_make(struct world *world, struct room *room, double range_m);
/* Any player's `interest` must be ended first, unless they are about to be freed. */
void cells_free(struct room *room);

/* How far a player may stray before their cells are looked at again. */
static inline double cells_slack_m(const struct cells *cells) {
    return cells->range_m / 8;
}

double cell_size_m(const struct cells *cells, int32_t level);
struct cell_key cell_key_at(const struct cells *cells, int32_t level, double x, double z);
struct cell_key cell_key_of(const struct cells *cells, const char *object, const struct body *body);
/* Seen from above. */
double cell_distance_m(const struct cells *cells, struct cell_key key, struct vec3 pos);
/* NULL if there is none. */
struct cell *cell_find(const struct cells *cells, struct cell_key key);
NEVER_NULL struct cell *cell_require(struct world *world, struct cells *cells, struct cell_key key);
/* Frees it if it has no objects, players or viewers. */
void cell_release(struct cells *cells, struct cell *cell);
/* Puts the object in the cell that it now belongs in, or in none. Its last is not released. */
void cell_file_object(struct world *world, struct object *object);

static inline bool cell_keys_equal(struct cell_key a, struct cell_key b) {
    return a.x == b.x && a.z == b.z && a.level == b.level;
}

/* The players who may have the object in view when it stands at `body`, and perhaps others. */
player_vec cells_players_near(const struct object *object, const struct body *body);

/* ---- quota_usage.c ---- */
/* For the index: one was added (1) or has gone (-1). `player` is an id, or NULL for nobody's. */
void usage_add(struct room *room, enum quota quota, const char *player, int change);
int usage_of(const struct room *room, enum quota quota, const char *player);
/* What a player's timers wait for, so that neither their requests nor others' timers put them off.
 * For nobody's it is the room's, and it is NULL for a player who has added nothing. */
struct script_budget *usage_timer_budget(struct room *room, const char *player);
void usage_free(struct room *room);

/* ---- definition_copies.c ---- */
/* A copy and its original are the same item, at different addresses. */
static inline bool items_equal(const struct item *a, const struct item *b) {
    return a->definition.source == b->definition.source;
}

/* A copy that lasts as long as the world, so only for names that content defines. Accepts NULL. */
const char *definitions_intern(struct world *world, const char *name);
/* The copy, whose `ground` is a copy too. `item` may be one already. */
const struct item *definitions_item(struct world *world, const struct item *item);
/* The copy of one of the layout's objects, or NULL if it has none of that id. */
const struct placed *definitions_layout_object(struct world *world, const struct layout *layout,
                                               const char *id);
struct spawned *definitions_hold_spawned(struct world *world, const char *json);
/* Accepts NULL. */
void definitions_release_spawned(struct world *world, struct spawned *spawned);
/* Brings a copy up to date; either may be NULL. True if its objects must follow an edit. */
bool definitions_update_placed(struct world *world, struct placed **copy,
                               const struct placed *today);

/* Begins a swap, once the world has its new catalogue. Returns whether the edit touches how any
 * item lies on the ground. */
bool definitions_begin_swap(struct world *world);
/* These two are for the swap that is under way. */
bool definitions_item_was_edited(const struct item *copy);
/* The ids of the objects that were added, removed or changed, for the layout of a loaded room. */
text_list definitions_edited_objects(const struct world *world, const struct layout *layout);
void definitions_end_swap(struct world *world);
void definitions_free(struct world *world);

/* ---- character.c ---- */
void character_refresh(const struct world *world, struct player *player);

static inline const struct character *character_of(const struct world *world,
                                                   struct player *player) {
    if (!player->character.fresh) character_refresh(world, player);
    return &player->character;
}

/* Whether it is in the selected slot of a player's first section. */
bool instance_is_held(const struct world *world, const struct instance *instance);

/* The sum of what the player's effects add. */
double character_modifier(const struct world *world, struct player *player,
                          const struct attribute *attribute);
double character_attribute(const struct world *world, struct player *player,
                           const struct attribute *attribute);
/* Its maximum, where effects have moved that. */
double character_max(const struct world *world, struct player *player,
                     const struct attribute *attribute);

/* The room's rules, then the player's own settings, then their effects. */
struct interactor character_interactor(const struct world *world, struct player *player);

/* What they are to be to other players, or NULL. */
const struct placed *character_player_object(const struct world *world, struct player *player);

/* Whether one of the tags is `wanted` or a dotted descendant of it. */
bool tags_match(text_list tags, const char *wanted);
/* The tags that the player's use puts on them just now. */
text_list character_use_tags(const struct player *player);

/* ---- script_budget.c ---- */
void script_budget_spend(struct world *world, struct script_budget *budget, int64_t steps);
/* How long its work has to wait, or 0. */
int64_t script_budget_wait_ms(const struct world *world, const struct script_budget *budget);

/* ---- describe/items.c ---- */
/* Those among the facts, and those that still have their starting value. */
struct vars_info describe_vars(struct world *world, const struct fact *facts, var_list starts,
                               text_list show);
struct instance_info describe_instance(struct world *world, const struct instance *instance);
/* All that is in the holder's list, at any depth. */
instance_list describe_instances(struct world *world, const struct holder *holder);
/* Appends the same or, with `shown_only`, what is in hand and in shown sections. */
void describe_add_instances(struct world *world, instance_list *list, const struct holder *holder,
                            bool shown_only);

/* Of the holder of a player, an object or a store. */
struct container_info describe_container(struct world *world, const struct holder *holder);
/* As `side`, which is 0 or 1, sees it. What is no longer carried is left out. */
struct trade_info describe_trade(struct world *world, const struct use *use, int side);

/* ---- describe/entities.c ---- */
struct appearance_info describe_appearance(struct world *world, struct player *player);
struct vars_info describe_room_vars(struct world *world, const struct room *room);
struct inventory_info describe_inventory(struct world *world, struct player *player);
struct character_info describe_character(struct world *world, struct player *player);
struct pose_info describe_pose(const struct player *player);
struct use_info describe_use(const struct use *use);

/* With only the contents that are shown. */
struct object_info describe_object(struct world *world, const struct object *object);
/* With all of them. */
struct object_info describe_object_fully(struct world *world, const struct object *object);
/* Those that are here, by id. */
object_list describe_objects(struct world *world, const struct room *room, bool fully);

/* Without the stash. */
struct player_info describe_player(struct world *world, struct player *player);
const struct player_info *describe_player_fully(struct world *world, struct player *player);

/* Without its objects, players and timers. */
struct room_info describe_room(struct world *world, const struct room *room);
const struct room_info *describe_room_fully(struct world *world, const struct room *room);

/* The room's `room`, `rules` or `solids` event. */
struct event describe_setting(const struct room *room, enum event_type type);

/* Where the player stands, and their epoch. */
struct event describe_correction(const struct player *player);

/* ---- emit.c ---- */
/* An event with no serial is given one. `room` and `player` may be NULL. */
void emit_now(struct world *world, enum audience audience, struct room *room, struct player *player,
              struct event *event);

/* The rest fill in the event's `room` and `player`. */
void emit_now_to_room(struct world *world, struct room *room, struct event event);
void emit_now_to_player(struct world *world, struct player *player, struct event event);
/* What the event borrows must last until the commit. `about` may be NULL. */
void emit_on_commit_to_room(struct world *world, struct room *room, struct player *about,
                            struct event event);
void emit_on_commit_to_player(struct world *world, struct player *player, struct event event);

/* ---- invalidate.c ---- */
/* Something that the player's view or use may depend on is different. */
void invalidate_view(struct world *world, struct player *player);
/* The same, if it is only where they stand or look. Their cached prompts still hold. */
void invalidate_view_position(struct world *world, struct player *player);
/* Their inventory or character may be different, and so may their view. */
void invalidate_inventory(struct world *world, struct player *player);

/* Those `parts` of the object, each an enum object_part, are different, so its room must be told.
 */
void invalidate_object(struct world *world, struct object *object, enum staleness staleness,
                       unsigned parts);
void invalidate_room_vars(struct world *world, struct room *room, enum staleness staleness);
/* The views of those who use the object, or could see it at `body`. */
void invalidate_views_near(struct world *world, struct object *object, const struct body *body);
/* Those of the whole room; or, where it has a range, of those who have the object in range at
 * `body`, if no prompt can have read it from further away. */
void invalidate_views_in_range(struct world *world, struct object *object, const struct body *body);
void invalidate_room_views(struct world *world, struct room *room);
/* The same, but only if some prompt has read what changed. `room` may be NULL. */
void invalidate_readers(struct world *world, struct room *room, enum room_read changed);
/* The views of those who have the player's object in view or in use. */
void invalidate_views_of_player(struct world *world, const struct player *player);
/* The menus of the room, which may be NULL, that read it. `name` is as for read_set_add(). */
void invalidate_menus(struct world *world, struct room *room, const struct entity *changed,
                      const char *name);
void invalidate_menu(struct world *world, struct player *player);
void invalidate_store_readers(struct world *world, struct shared_store *store);
/* The room has something to send at its next tick. A quiet room does not tick. */
void invalidate_room_tick(struct world *world, struct room *room);

/* ---- export.c ---- */
/* These borrow their strings. */
struct instance_record export_instance(const struct instance *instance);
struct timer_record export_timer(const struct timer *timer);
/* Fills in the entity's record, which borrows its strings. False for one that is never saved. */
bool export_entity(const struct entity *entity, struct record *record);
/* Whether its record may differ from the one that it had in the state `before`. */
bool export_is_needed(const struct entity *entity, const void *before);

/* Adds the records of the room, its players and all that they own, in an order that loads. */
void export_room(struct world *world, struct room *room, struct records *records);

/* ---- load.c ---- */
/* Fills in the room and players that the records are about, and makes all that they own. It leaves
 * that in the journal. Objects get their definitions afterwards, when the room is reconciled.
 * Returns the room, or NULL if the records are those of one player who is in none. */
struct room *load_records(struct world *world, const struct records *records);
/* The same for what is in a store. */
void load_store_records(struct world *world, const struct records *records);

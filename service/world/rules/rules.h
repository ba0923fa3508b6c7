/* Conditions and actions, which are the words that content is written in, and all that actions do.
 * These edit the state inside a change that somebody else began. Actions fire wiring, which is more
 * actions, so this is the one folder of world/ whose files may call one another in a circle. */
#pragma once

#include "world/space/space.h"

/* ---- context.c ---- */
/* What one list of actions has spawned, newest first. */
struct spawned_list {
    struct object *object;
    const struct spawned_list *older;
};

/* How many actions changed something, and how many had nobody to act on. Cues count as neither. */
struct action_counts {
    int applied, skipped;
};

/* What set the actions off, which decides what may stop them. */
enum apply_mode {
    APPLY_FOR_REQUEST,
    APPLY_FOR_TIMER,
    APPLY_FOR_EVENT,   /* Wiring for what happens whatever comes of it, such as a leaving. */
    APPLY_FOR_MINIMUM, /* `min` wiring, which fires when an attribute falls to its minimum. */
    APPLY_FOR_DEATH,   /* `min` wiring of an attribute that counts as damage. */
};

extern const struct apply_mode_spec {
    int quota_pct;           /* How far it may fill a room, as a percentage of the room's limit. */
    bool ignores_own_quota;  /* The player pays afterwards. See quotas.c. */
    bool survives_full_room; /* It goes on without an action that a full room refuses. */
    bool survives_full_bag;  /* Nor can the player's own full bag or empty purse stop it. */
} apply_mode_specs[];

/* What conditions and actions have at hand. Any pointer but `world` and `refusal` may be NULL. */
struct context {
    struct world *world;
    struct room *room;
    struct player *player, *target;
    struct player *initiator;     /* Who set all this off, whoever `player` has become since. */
    const char *quota_player;     /* Whose quota of the room what it adds counts against. */
    struct script_budget *budget; /* Pays for its scripts. */
    struct object *object;
    const struct object *spawned; /* `object`, if that is at hand only for having been spawned. */
    const struct spawned_list *spawned_list;
    const struct use *use;     /* The use that set the actions off, if one did. */
    const struct timer *timer; /* The timer that set them off, if one did. */
    const char *option, *side;
    const char *actor, *cause; /* For the ledger. */
    struct action_counts *counts;
    struct refusal *refusal;
    bool trusted;           /* The refusal goes to a host or an admin, who may be told secrets. */
    bool consumes_draws;    /* A change follows from the answer, so random numbers are used up. */
    bool reason_only;       /* Only the refusal's reason will be read, so no sentence is written. */
    bool from_request;      /* The actions come straight from a request, and not from content. */
    bool item_lacks_target; /* They are an item's, and its user named no object. */
    bool price_skipped;     /* A price in this list was left out, so it gives nothing more. */
    bool room_wide;         /* Under `who: "room"`. */
    enum apply_mode mode;
    int depth, short_timer_chain;
    size_t turn; /* Under `who: "room"`, how many players came before this one. */
};

struct context context_for_player(struct world *world, struct player *player, const char *cause,
                                  struct refusal *refusal);
struct context context_for_room(struct world *world, struct room *room, const char *cause,
                                struct refusal *refusal);
struct context context_for_use(struct world *world, struct use *use, struct refusal *refusal);

/* The tags of a use do not count against that same use. */
bool context_player_has_tag(const struct context *context, const char *tag);

/* Each of the rest fills in the context's refusal and returns false. */

PRINTF_LIKE(3)
bool context_refuse(const struct context *context, enum reason reason, const char *format, ...);
/* Content is at fault. That is reported to observers, even if the change is rolled back. */
PRINTF_LIKE(2) bool context_fault(const struct context *context, const char *format, ...);
bool context_script_fault(const struct context *context, const char *script, int line,
                          const char *message);
/* For a name that means nothing here: a refusal if a request gave it, else a fault. */
PRINTF_LIKE(3)
bool context_refuse_or_fault(const struct context *context, enum reason reason, const char *format,
                             ...);
/* For an object that was not found. `id` is NULL if none was named. */
bool context_no_object(const struct context *context, const char *id);

/* ---- reads.c ---- */
/* Where the context's player stands. A prompt that asks is not cached. */
struct vec3 read_position(const struct context *context);
/* The context's player as a script sees them. It includes their position, so the same holds. */
struct player_info read_player_info(const struct context *context);
/* For each player of the room in turn, starting from 0, and then NULL. */
struct player *read_room_player(const struct context *context, size_t index);
/* The object of that id if it is here, or for NULL the one at hand, which may have just gone. */
struct object *read_object(const struct context *context, const char *id);
/* The objects in an area, items on the ground included. */
struct search read_objects_in(const struct context *context, struct rect area);
/* How many others are in the room that a teleport to the layout leads to, or on their way there. */
size_t read_destination_headcount(const struct context *context, const struct layout *layout);

/* ---- conditions.c ---- */
enum { CLIENT_CONDITIONS_MAX = 16 };

/* How much a player is told of a condition that failed, from most to least. It is a scale, so
 * the greater of two is the more secret. */
enum disclosure {
    DISCLOSE_ALL,
    DISCLOSE_TYPE,  /* Not what it is about, nor its numbers. */
    DISCLOSE_WORDS, /* Only the reason tag and verb that were written for players. */
    DISCLOSE_NOTHING,
};

/* One list being evaluated, and what came of it. Start it zeroed, but for `enforcing`. */
struct evaluation {
    bool enforcing;     /* For a press: conditions with `validate: false` pass. */
    bool content_fault; /* Content is at fault, and the context's refusal says how. */
    /* Of the condition that failed. */
    const struct condition *failed;
    const char *reason_tag, *verb;
    enum disclosure disclosure;
    bool measured;
    double value, limit;
    /* Left for the game to answer; a leading '!' negates one. */
    const char *client[CLIENT_CONDITIONS_MAX];
    size_t client_count;
};

bool condition_passes(const struct context *context, const struct condition *condition,
                      struct evaluation *evaluation);
bool conditions_pass(const struct context *context, condition_list conditions,
                     struct evaluation *evaluation);
/* Refuses, for an evaluation that did not pass. A player is told no more than `most`. */
bool conditions_refuse(const struct context *context, const struct evaluation *evaluation,
                       enum disclosure most);
/* Whether they pass, for a request that is about to apply. It refuses if not. */
bool conditions_enforce(const struct context *context, condition_list conditions,
                        enum disclosure most);

/* ---- actions.c ---- */
bool actions_apply(const struct context *context, action_list actions);

/* ---- wiring.c ---- */
bool wiring_has(wiring on, const char *kind, const char *name);
/* After a refusal, the caller rolls the journal back. */
bool wiring_fire(const struct context *context, wiring on, const char *kind, const char *name);
/* For what happens whatever its wiring does: a failure is rolled back alone, and reported. */
void wiring_fire_isolated(const struct context *context, wiring on, const char *kind,
                          const char *name);
/* The same, for any work. `what` says in the report what it was. */
void wiring_run_isolated(const struct context *outer, const char *what,
                         bool (*work)(const struct context *context, const void *argument),
                         const void *argument);

/* ---- attributes.c ---- */
/* These act on the context's player, and stop at the limits. They may count as damage, and fire
 * `min` wiring. */
bool attribute_add(const struct context *context, const struct attribute *attribute, double amount);
bool attribute_set(const struct context *context, const struct attribute *attribute, double value);

/* Whether one of them was changed under a modifier, and so must be checked after each change. */
bool attributes_need_settling(const struct player *player);
/* Checks them, and fires any `min` wiring that is now due. */
void attributes_settle(struct world *world, struct player *player);

/* ---- quantities.c ---- */
/* A quantity, found in a context. */
struct quantity_ref {
    struct entity *owner;
    const struct attribute *attribute; /* NULL for a variable. */
    const char *name;
    double value, min, max;
};

/* False if its player, object, room or attribute is not there. That is no refusal yet. */
bool quantity_find(const struct context *context, const struct quantity *quantity,
                   struct quantity_ref *ref);
/* The same, but it refuses. */
bool quantity_require(const struct context *context, const struct quantity *quantity,
                      struct quantity_ref *ref);
/* These stop at the limits. They may count as damage, and fire `min` wiring. */
bool quantity_add(const struct context *context, const struct quantity_ref *ref, double amount);
bool quantity_set(const struct context *context, const struct quantity_ref *ref, double value);

/* ---- instances.c ---- */
/* Units stack only if their keys are equal. */
struct stack_key {
    const struct item *item;
    struct traits traits;
};

static inline bool stack_key_matches(const struct instance *instance, const struct stack_key *key) {
    return items_equal(instance->now.item, key->item) &&
           traits_equal(instance->now.traits, key->traits);
}

struct instance *instance_create(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to);
void instance_move(const struct context *context, struct instance *instance, struct slot to);
/* `count` is less than the whole. The part has `key`, whose traits may differ from the rest's. */
void instance_split(const struct context *context, struct instance *instance, int count,
                    const struct stack_key *key, struct slot to);
void instance_merge(const struct context *context, struct instance *instance, int count,
                    struct instance *into);
void instance_destroy(const struct context *context, struct instance *instance, int count);

/* All that a player or an object holds. */
void instances_destroy_all(const struct context *context, struct entity *owner);
/* Traits are not in the ledger. */
void instance_set_traits(struct world *world, struct instance *instance, struct traits traits);

/* ---- placement.c ---- */
/* Units on their way somewhere. */
struct units {
    struct instance *instance; /* NULL for units that are yet to be made. */
    struct stack_key key;
    int count; /* How many are left to place. */
};

static inline struct units units_of(struct instance *instance, int count) {
    return (struct units){instance, {instance->now.item, instance->now.traits}, count};
}

/* A struct place, with its names looked up. The slot may leave out its section and index. On the
 * ground it has no owner, since each stack becomes a new object at `pos`. */
struct resolved_place {
    struct slot slot;
    struct vec3 pos;
};

/* It refuses if the place names something that is not here. */
bool placement_resolve(const struct context *context, const struct place *place,
                       struct resolved_place *to);
/* Places as many as fit, and counts the units down. */
void placement_put(const struct context *context, struct units *units,
                   const struct resolved_place *to);
/* Lays one stack down as an object, or refuses and returns NULL. */
struct object *placement_drop(const struct context *context, struct units *units, struct vec3 pos);
/* Refuses, for units that are left over. */
bool placement_refuse(const struct context *context, const struct units *units,
                      const struct resolved_place *to);

/* ---- item_actions.c ---- */
/* Either filter may be NULL. */
bool item_matches(const struct item *item, const struct item *wanted, const char *tag);

bool action_give(struct context *context, const struct action *action);
bool action_take(struct context *context, const struct action *action);
bool action_move_items(struct context *context, const struct action *action);

/* ---- objects.c ---- */
/* Makes it what `placed` says, at `frame` if given, and creates what it starts with. */
void object_begin(const struct context *context, struct object *object, const struct placed *placed,
                  const struct frame *frame);
/* How many of a placed stack the object has yet to give out. */
int object_stack_left(const struct object *object, const struct stack *stack);
/* An object for one instance of the item to lie in. */
struct object *object_for_drop(const struct context *context, const struct item *item,
                               struct vec3 pos);
/* Starts, moves or stops the clock of `ground_expire_ms` for a dropped object. */
void object_schedule_decay(struct world *world, struct object *object);
/* Disables it for `drop_flight_ms`. */
void object_throw(struct world *world, struct object *object);

/* Fires its `state:` wiring, if the state is new. */
bool object_set_state(const struct context *context, struct object *object, const char *state);
/* Takes along what is attached to it. */
void object_move(struct world *world, struct object *object, struct frame frame);

/* The item that it is, if any, is destroyed, and its contents spill. Its uses end at the commit. */
void object_remove(const struct context *context, struct object *object, enum presence presence);
/* Takes it away and destroys all that it holds, but keeps it on record. */
void object_destroy(const struct context *context, struct object *object);
/* The same, and forgets that it ever was. */
void object_erase(const struct context *context, struct object *object);

/* ---- object_actions.c ---- */
bool action_set_state(struct context *context, const struct action *action);
bool action_set_enabled(struct context *context, const struct action *action);
/* In a list with no object in use, the new one is at hand for the actions that follow. */
bool action_spawn(struct context *context, const struct action *action);
bool action_remove(struct context *context, const struct action *action);
bool action_place(struct context *context, const struct action *action);

/* ---- spawned.c ---- */
/* If it no longer fits, this reports why and returns NULL. */
struct snippet *spawned_compile_json(const struct context *context, enum snippet_kind kind,
                                     const char *json);
/* What a spawned object is under today's content, or likewise NULL. */
const struct placed *spawned_placed(const struct context *context, struct spawned *spawned);
/* The same, for a new object: it must also name nothing that is archived. */
const struct placed *spawned_placed_for_new(const struct context *context, struct spawned *spawned);
/* For a swap. Returns whether any spawned object must follow the edit. */
bool spawned_recompile_all(struct world *world);

/* ---- timer_actions.c ---- */
bool action_after(struct context *context, const struct action *action);
bool action_cancel_timer(struct context *context, const struct action *action);
/* Applies the actions of an `after` that has come due. A failure is rolled back, and reported. */
void timer_actions_run(struct context *context, const struct timer *timer);

/* ---- teleport.c ---- */
/* To another room it only takes a place there and saves the intent, since that room may not be
 * loaded. The listener hears of it at the commit, and makes the move with world_enter(). */
bool action_teleport(struct context *context, const struct action *action);
/* Puts the player there, and makes their moves in flight stale. It fires no wiring. */
void teleport_put(struct world *world, struct player *player, struct vec3 pos, struct vec3 look);
/* Counts a teleport to another room that has just been committed, toward their limit. */
void teleport_count(struct world *world, struct player *player);

/* ---- zones.c ---- */
/* Fires `exit` and `enter` for the player, who walked from `*walked_from`, or else jumped. */
void zones_update(const struct context *context, const struct vec3 *walked_from);
void zones_leave_all(const struct context *context);

/* ---- scripts.c ---- */
enum script_verdict { SCRIPT_SILENT, SCRIPT_CONTINUE, SCRIPT_COMPLETE, SCRIPT_CANCEL };

/* False when there is no script. */
bool script_defines(struct world *world, const struct script_ref *use, enum script_hook hook);

/* False if the script failed. The words are in the scratch arena, or NULL if it gave none. */
bool script_run_condition(const struct context *context, const struct script_ref *use, bool *passed,
                          const char **reason_tag, const char **verb);
/* Applies the actions that the hook returns, so it may also be refused. `verdict` may be NULL. */
bool script_run(const struct context *context, const struct script_ref *use, enum script_hook hook,
                enum script_verdict *verdict);
/* The options of the object at hand, for the player at hand. They are in the scratch arena.
 * An invalid one is reported and left out, which is a failure only if it is the option at hand. */
bool script_options(const struct context *context, option_list *options);

/* ---- random.c ---- */
uint64_t random_seed(const struct context *context, const struct script *script);
/* For a draw that made actions. The script's next call draws afresh. */
void random_use_draw(const struct context *context, const struct script *script);
/* For a draw that only answered a question. The whole change gets the same answer, but for
 * each player in turn under `who: "room"`, and the draw is used up by random_commit(). */
void random_note_draw(const struct context *context, const struct script *script);
void random_commit(struct world *world);
/* Saves the player's secret, so that it outlasts this run of the server. */
void random_save_secret(struct world *world, struct player *player);

/* ---- quotas.c ---- */
/* Whether the context may add one more. It refuses if not. */
bool quota_allows_adding(const struct context *context, enum quota quota);
/* Whether the player may join the room, or ask it for what could set more timers. */
bool quota_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal);
/* Just before a commit: in an overfull room, removes the oldest objects of whoever added most.
 */
void quota_evict(struct world *world);

/* Conditions and actions, which are the words that content is written in, and all that actions do.
 * These edit the state inside a change that somebody else began. Actions fire wiring, which is more
 * actions, so this is the one folder of world/ whose files may call one another in a circle.
 * The part of it that is about items is in items/. */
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
    APPLY_FOR_DRAW,    /* A list that passed its rehearsal, and now makes its random draws. */
};

extern const struct apply_mode_spec {
    int quota_pct;           /* How far it may fill a room, as a percentage of the room's limit. */
    bool ignores_own_quota;  /* The player pays afterwards. See quotas.c. */
    bool overflows;          /* What does not fit goes to the ground. */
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
    struct instance *instance; /* Read it through context_instance(). */
    int units;                 /* How many of its units are at hand, or 0 for all. */
    bool units_spent; /* They were used up. They can still be read, but not changed or moved. */
    const struct instance *being_consumed; /* A bag that is about to go, so nothing lands in it. */
    const struct use *use;                 /* The use that set the actions off, if one did. */
    const struct timer *timer;             /* The timer that set them off, if one did. */
    const char *option, *side;
    const cJSON *params;                 /* What the player was asked for, checked. See params.c. */
    struct shared_store *store;          /* The one at hand. Without it, that is... */
    const struct store_ref *opened;      /* ...the one that the option opens, if any. */
    const struct departures *departures; /* In a trade, the units that are yet to go. */
    const char *actor, *cause, *ref;     /* For the ledger. */
    const char *own_cause;          /* The `cause` of the action that is being applied, or NULL. */
    const struct loot_table *table; /* The one that the outermost `roll` named, if within one. */
    struct action_counts *counts;
    struct refusal *refusal;
    bool trusted;           /* The refusal goes to a host or an admin, who may be told secrets. */
    bool consumes_draws;    /* A change follows from the answer, so random numbers are used up. */
    bool reason_only;       /* Only the refusal's reason will be read, so no sentence is written. */
    bool for_row;           /* It only works out what a press would meet, for a prompt or a menu. */
    bool from_request;      /* The actions come straight from a request, and not from content. */
    bool item_lacks_target; /* They are an item's, and its user named no object. */
    bool price_skipped;     /* A price in this list was left out, so it gives nothing more. */
    enum apply_mode mode;
    int depth, short_timer_chain;
    size_t turn; /* Under `who: "room"`, how many players came before this one. */
};

struct context context_for_player(struct world *world, struct player *player, const char *cause,
                                  struct refusal *refusal);
struct context context_for_room(struct world *world, struct room *room, const char *cause,
                                struct refusal *refusal);
struct context context_for_use(struct world *world, struct use *use, struct refusal *refusal);
struct context context_for_store(struct world *world, struct shared_store *store, const char *cause,
                                 struct refusal *refusal);
/* A copy that is about that player, which may be NULL. For them, the one acting is the target. */
struct context context_about(const struct context *context, struct player *player);

/* The instance at hand, or else the one that the object is, or NULL. It may have ended. */
struct instance *context_instance(const struct context *context);
/* A copy with that instance at hand. */
struct context context_with_instance(const struct context *context, struct instance *instance,
                                     int units);
/* What the ledger gives as the reason. */
static inline const char *context_cause(const struct context *context) {
    return context->own_cause ? context->own_cause : context->cause;
}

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
struct player_info read_target_info(const struct context *context);
/* For each player of the room in turn, starting from 0, and then NULL. */
struct player *read_room_player(const struct context *context, size_t index);
/* The object of that id if it is here, or for NULL the one at hand, which may have just gone. */
struct object *read_object(const struct context *context, const char *id);
/* The objects in an area, items on the ground included. */
struct search read_objects_in(const struct context *context, struct rect area);
/* How many others are in the room that a teleport to the layout leads to, or on their way there. */
size_t read_destination_headcount(const struct context *context, const struct layout *layout);
/* The time, in whole units since 1970. A prompt that asks is worked out again when that changes. */
int64_t read_clock(const struct context *context, int64_t unit_ms);
/* How many others are in a room that a teleport names, or on their way there. `room` is NULL if it
 * is yet to be made. */
size_t read_room_headcount(const struct context *context, const struct room *room, const char *id);
/* The room of that id, or NULL if there is none. False if that is not known yet. */
bool read_room(const struct context *context, const char *id, const struct room **room);
/* Marks the one who set it all off as a reader of the store. */
void read_store(const struct context *context, struct shared_store *store);
/* Whether nothing is on the line. */
bool read_sight(const struct context *context, const struct line *line);
/* What a new body would meet in the room, as obstacle_to_body() says. */
const char *read_obstacle(const struct context *context, const struct body *body);
/* The name of the room's group, which never changes. */
const char *read_group_name(const struct context *context);

/* ---- params.c ---- */
/* Each refuses if the request brought no such param. */
bool param_read(const struct context *context, const char *name, struct scalar *result);
/* The frame keeps its yaw unless the param carries one. */
bool param_read_frame(const struct context *context, const char *name, struct frame *frame);
/* Either form that a position may be sent in. `yaw_deg` is left alone unless it has one. */
bool param_as_pos(const cJSON *param, struct vec3 *pos, double *yaw_deg);
/* Refuses, as reading it would, if a row does not know one of them. */
bool params_all_known(const struct context *context);

/* ---- values.c ---- */
/* Each refuses if something that the value reads is not here, or it is not of the kind wanted. */
bool value_compute(const struct context *context, const struct value *value, struct scalar *result);
bool value_number(const struct context *context, const struct value *value, double *number);
bool value_text(const struct context *context, const struct value *value, const char **text);
/* A text, or a number written as one. For 0 it is "". */
bool value_key(const struct context *context, const struct value *value, const char **key);
/* Rounded down. `what` names it in the refusal, if it is outside the limits. */
bool value_whole(const struct context *context, const struct value *value, const char *what,
                 double least, double most, int64_t *whole);
bool value_count(const struct context *context, const struct value *value, int *count);
/* Whether it reads what the player at hand may not be able to see. */
bool value_may_be_secret(const struct value *value);
/* Whether it is the same each time, and reads nothing that the player at hand is not told. */
bool value_is_plain(const struct context *context, const struct value *value);
/* For a text where a number belongs. `name` is the variable or attribute concerned, or NULL. */
bool value_refuse_text(const struct context *context, const char *name);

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
    bool content_fault; /* It has no answer, as after a script's error. The context's refusal says
                           why. */
    bool unanswered; /* For a row: it read a param that only a press gives, and that part passed. */
    /* Of the condition that failed. */
    const struct condition *failed;
    const char *reason_tag, *verb;
    enum disclosure disclosure;
    bool measured;
    double value, limit;
    /* Left for the game to answer; a leading '!' negates one. */
    const char *client[CLIENT_CONDITIONS_MAX];
    size_t client_count;
    size_t client_visible_count; /* The first so many are `visible` conditions. */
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
/* Counts one more step toward the change's limit of actions. It refuses past that. */
bool actions_count_step(const struct context *context);
/* Whether lists have nested no deeper than they may. It refuses if not. */
bool actions_within_depth(const struct context *context);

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

/* For an event in the middle of a step, such as a move of items, which wiring could upset. It waits
 * for wiring_fire_pending(), and is dropped if the journal rolls back first. */
void wiring_put_off(struct world *world, struct pending_wiring pending);
/* Fires what has been put off since the journal had `first` of them. */
bool wiring_fire_pending(const struct context *context, size_t first);
/* Just before a commit: fires, each in isolation, what no action or request was there to fire.
 * Returns whether there was any. */
bool wiring_fire_leftovers(struct world *world);

/* ---- attributes.c ---- */
/* These act on the context's player, and stop at the limits. They may count as damage, and fire
 * `min` wiring. */
bool attribute_add(const struct context *context, const struct attribute *attribute, double amount);
bool attribute_set(const struct context *context, const struct attribute *attribute, double value);
/* After any fall: it may count as damage, and `min` wiring fires if it has `reached_min`. */
bool attribute_lowered(const struct context *context, const struct attribute *attribute,
                       bool reached_min);

/* Whether one of them was changed under a modifier, and so must be checked after each change. */
bool attributes_need_settling(const struct player *player);
/* Checks them, and fires any `min` wiring that is now due. */
void attributes_settle(struct world *world, struct player *player);

/* ---- money.c ---- */
/* Changes the player's balance by the amount or, unless `relative`, to it. It never clamps. */
bool money_adjust(const struct context *context, const struct attribute *currency, bool relative,
                  int64_t amount);
/* Opens a balance for each currency, and closes those that have become plain attributes. */
void money_reconcile(const struct context *context);
/* For a player who is being erased: brings each balance to 0. */
void money_forfeit_all(const struct context *context);

/* ---- quantities.c ---- */
/* A quantity, found in a context. Those of items are in items/item_vars.c. */
struct quantity_ref {
    struct entity *owner;
    const struct attribute *attribute; /* NULL for a variable. */
    const char *name;
    double value, min, max;
    const char *text; /* A variable may have one in place of its value. */
    bool unset;       /* It is a variable that has not been set, and has no starting value. */
    bool shown;       /* Players are told it. */
};

/* False if its player, object, room, store or attribute is not there. That is no refusal yet. */
bool quantity_find(const struct context *context, const struct quantity *quantity,
                   struct quantity_ref *ref);
/* The same, but it refuses. */
bool quantity_require(const struct context *context, const struct quantity *quantity,
                      struct quantity_ref *ref);
/* It stops at the limits. It may count as damage, and fire `min` wiring. */
bool quantity_add(const struct context *context, const struct quantity_ref *ref, double amount);
/* For a `strict` adjustment that would leave the limits. With no `name`, it tells no numbers. */
bool quantity_refuse_limit(const struct context *context, const char *name, double from, double to,
                           double limit);
bool action_adjust(struct context *context, const struct action *action);

/* ---- rolls.c ---- */
bool action_roll(struct context *context, const struct action *action);

/* ---- objects.c ---- */
/* Makes it what `placed` says, at `frame` if given, and creates what it starts with. Its
 * `create` wiring is put off. If a value cannot be worked out, that is reported and the default
 * stands; it then also refuses, for a caller that can undo it. */
bool object_begin(const struct context *context, struct object *object, const struct placed *placed,
                  const struct frame *frame);
/* Whether the object may have some of a placed stack yet to give out. */
bool object_has_stack_left(const struct object *object, const struct stack *stack);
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
bool action_end_uses(struct context *context, const struct action *action);
bool action_show_menu(struct context *context, const struct action *action);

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
/* Saves the actions as a timer of the room that is due at once. False if there is no room. */
bool timer_actions_put_off(const struct context *context, action_list actions);
/* Runs now the actions that were put off for the player or, with NULL, for anybody in the room, so
 * that nothing overtakes them. If their store is still not loaded, the change has to wait. */
void timer_actions_catch_up(struct world *world, struct room *room, const struct player *player);
/* Applies the actions of an `after` that has come due. A failure is rolled back, and reported. */
void timer_actions_run(struct context *context, const struct timer *timer);

/* ---- teleport.c ---- */
/* To another room it only takes a place there and saves the intent, since that room may not be
 * loaded. The listener hears of it at the commit, and makes the move with world_enter(). */
bool action_teleport(struct context *context, const struct action *action);
/* Moves the context's player, tells them so, and fires the wiring of the zones that they change. */
void teleport_within_room(const struct context *context, struct vec3 pos, struct vec3 look);
/* Puts the player there, and makes their moves in flight stale. It fires no wiring. */
void teleport_put(struct world *world, struct player *player, struct vec3 pos, struct vec3 look);
/* Whether a teleport took the player out of the room's group, since they last joined a room. */
bool teleport_came_from(const struct player *player, const struct room *room);
/* For one who has just come into a room, by a teleport or else by a join. */
void teleport_forget_origins(struct world *world, struct player *player, bool teleported);
/* Counts a teleport to another room that has just been committed, toward their limit. */
void teleport_count(struct world *world, struct player *player);

/* ---- zones.c ---- */
/* Fires `exit` and `enter` for the player, who walked from `*walked_from`, or else jumped. */
void zones_update(const struct context *context, const struct vec3 *walked_from);
void zones_leave_all(const struct context *context);
/* Notes the zones that an item now lies in, but for any that it lay in at `from`. */
void zones_note_item(const struct context *context, struct object *object, const struct body *from);
/* Fires their `item_enter`. That is a change of its own, so that the room sees an item land before
 * it sees what came of that. `generation` counts how many such changes led to this one. */
void zones_fire_landings(struct world *world, int generation);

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
/* The options of the object at hand, or else the player's own. They are in the scratch arena.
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
/* Saves the secrets of a player or a room that the content may draw on, so that they outlast this
 * run of the server. */
void random_save_secrets(struct world *world, struct entity *drawer);

typedef bool guarded_work(const struct context *context, const void *argument);
/* Does work that may use `roll` and random values, so that no refusal depends on what is drawn. */
bool random_guard(const struct context *context, guarded_work *work, const void *argument);
/* Whether that would succeed. It draws nothing, and leaves the caller to roll the journal back. */
bool random_rehearse(const struct context *context, guarded_work *work, const void *argument);
/* Notes that something would be drawn here. False in a rehearsal, which must do without. */
bool random_may_draw(const struct context *context);
/* Whether what rolls give must go to the ground, wherever they would send it. */
bool random_loot_is_in_the_way(const struct context *context);
/* From 0 up to but not including 1. Only after random_may_draw(). */
double random_fraction(const struct context *context);
/* Both ends are included. A rehearsal gets one of them. */
int64_t random_between(const struct context *context, int64_t least, int64_t most);

/* ---- quotas.c ---- */
/* Whether the context may add one more. It refuses if not. */
bool quota_allows_adding(const struct context *context, enum quota quota);
/* Whether the player may spawn one more object at a position of their choice. It refuses if not. */
bool quota_allows_building(const struct context *context);
/* Whether the player may join the room, or ask it for what could set more timers. */
bool quota_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal);
/* Just before a commit: in an overfull room, removes the oldest objects of whoever added most.
 */
void quota_evict(struct world *world);

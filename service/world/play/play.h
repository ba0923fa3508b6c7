/* What players do: press, hold, choose, move items, walk, join and leave. Also what happens to a
 * room as a whole. A function that returns false has refused, and its caller rolls back. */
#pragma once

#include "world/rules/items/items.h"

/* ---- options.c ---- */
/* Which variant applies, from 1, or 0 for none. False if content is at fault. */
bool option_choose_variant(const struct context *context, const struct option *option,
                           size_t *variant);
/* Whether all that it does would succeed. It does it and rolls back, so there is no second checker
 * to disagree with the real thing. */
bool option_dry_run(const struct context *outer, const struct option *option);

bool option_apply(const struct context *context);
/* True if the script has no such hook. `verdict` may be NULL. */
bool option_run_hook(const struct context *context, enum script_hook hook,
                     enum script_verdict *verdict);
/* Moves what has flowed since the last step. The verdict is to complete when the target is full,
 * and to cancel when the source is empty. */
bool option_run_channel(const struct context *context, enum script_verdict *verdict);

static inline const struct script_ref *object_script(const struct object *object) {
    return &object->now.placed->interactable->script;
}

/* ---- press.c ---- */
/* The first to fail names the refusal, so this order is part of the protocol. */
enum check {
    CHECK_OBJECT,
    CHECK_IDLE,
    CHECK_ENABLED,
    CHECK_VACANT,
    CHECK_OPTION,
    CHECK_SIDE,
    CHECK_REACH,
    CHECK_FACING,
    CHECK_REQUIRED_TAGS,
    CHECK_BLOCKED_TAGS,
    CHECK_SIGHT,
    CHECK_VISIBLE,
    CHECK_USABLE,
    CHECK_INPUT,
    CHECK_COOLDOWN,
    CHECK_FITS,
    CHECK_COUNT,
};

/* A set of checks is these, or-ed together. */
#define CHECK_BIT(check) (1u << (check))

unsigned press_checks_for(enum validation validation);

/* A prompt has no tolerance for lag, may need sight from the camera, and skips no condition. */
enum purpose { PURPOSE_PROMPT, PURPOSE_PRESS };

struct press {
    struct context context;
    enum purpose purpose;
    struct interactor interactor;
    const char *object_id; /* For the refusal, when the context has no object. */
    enum input input;
    const struct side *side;
    const struct option *option; /* Given, or found by CHECK_OPTION from `context.option`. */
    struct evaluation evaluation;
    uint64_t waived_conditions;
};

struct press press_begin(const struct context *context, enum purpose purpose);
/* Turns to another object, which may be NULL, and finds the player's side of it. */
void press_set_object(struct press *press, struct object *object);
void press_set_option(struct press *press, const struct option *option);
/* Runs the checks in order, and refuses at the first that fails. */
bool press_passes(struct press *press, unsigned checks);
/* A bit for each of the object's and the option's conditions that fails. */
uint64_t press_failing_conditions(struct press *press);

/* Refusals that the use of an item shares. */
bool press_lacks_tags(const struct context *context, text_list blocked);
bool press_within_reach(const struct context *context, const char *name, double distance_m,
                        double limit_m);
bool press_refuse_unseen(const struct context *context, const char *name,
                         const struct obstacle *obstacle);
bool press_cooled_down(const struct context *context, const char *name, int64_t left_ms);

/* ---- uses.c ---- */
/* For a press that has passed `checks`. An instant use is finished when this returns.
 * NULL if it is refused after all, because a script failed. */
struct use *use_start(struct press *press, unsigned checks);

void use_arrive(struct world *world, struct use *use);
/* Moves its channel on, and asks its script. */
void use_step(struct world *world, struct use *use);
/* Checks once more and applies its actions, or else cancels it. */
void use_commit(struct world *world, struct use *use);
/* After its duration: it opens, or finishes. */
void use_conclude(struct world *world, struct use *use);
/* `cause` is a literal, or NULL if it ran its course. */
void use_finish(struct world *world, struct use *use, const char *cause);
/* Its script's `finish`, and its `cancel:` or `end:` wiring. use_finish() does this. */
void use_fire_ending(struct world *world, struct use *use);
/* Finishes it if its `cancel_on` lists that, unless it is open. Returns whether it did. */
bool use_interrupt(struct world *world, struct use *use, enum interrupt interrupt);
/* Finishes it unless those of the checks that it watches still pass. Returns whether they do. */
bool use_recheck(struct world *world, struct use *use, unsigned checks);
/* Whether the player may choose, or move items, in what their use has open. It refuses if not. */
bool use_takes_requests(const struct context *context);
/* After its own actions: if they disabled its object, or gave a tag that blocks the object or the
 * option, as in a chest that is searched once, what it opens can still be used. */
void use_waive_own_blocks(struct world *world, struct use *use);

/* Whether it has a channel or a script to step. */
bool use_has_steps(struct world *world, const struct use *use);
/* Compiles an option that lasts as long as the use. NULL if it does not compile. */
const struct option *use_compile_option(struct world *world, struct use *use, const cJSON *source);

/* Just before a commit: finishes the uses that the change ended, or whose object it removed. */
void uses_finish_ended(struct world *world);

/* ---- use_progress.c ---- */
/* Sets its alarm for the next thing that is due. */
void use_schedule(struct world *world, struct use *use);
/* Its alarm has come due. */
void use_advance(struct world *world, struct use *use);
/* Its player moved, or something that it depends on changed. */
void use_update(struct world *world, struct use *use);

/* ---- unfinished_uses.c ---- */
/* Just before a commit: updates the notes of uses that started, acted, committed or finished. */
void unfinished_uses_note(struct world *world);
/* For a note that was loaded: ends its use with the cause "restart". */
void unfinished_use_end(struct world *world, struct room *room, const struct timer_record *note);

/* ---- dialogue.c ---- */
bool dialogue_choose(const struct context *context, const char *choice);

/* ---- inventory.c ---- */
/* The units that a command names, from what the player carries or, if `or_open`, has open. */
bool inventory_find_units(const struct context *context, const struct command *command,
                          bool or_open, struct units *units);

bool inventory_select(const struct context *context, int slot);
bool inventory_transfer(const struct context *context, const struct command *command);
/* Returns the new object, or refuses and returns NULL. */
struct object *inventory_drop(const struct context *context, const struct command *command);

/* ---- item_use.c ---- */
bool item_use(const struct context *context, const struct command *command,
              enum validation validation);

/* ---- movement.c ---- */
/* A bad move is refused, and the player corrected. A host's move is believed. */
bool movement_apply(const struct context *context, const struct command *command, bool from_host);

/* ---- membership.c ---- */
/* Makes the player exist, unless they do. */
void membership_create_player(struct world *world, struct player *player, bool guest);
/* Destroys all that they own, and then them. They are in no room. */
void membership_erase_player(struct world *world, struct player *player);

bool membership_admits(const struct room *room, const struct player *player, enum arrival arrival,
                       struct refusal *refusal);
/* Puts a player who is in no room at a spawn, or where `travel` says if it is not NULL. */
void membership_enter(struct world *world, struct player *player, struct room *room,
                      const struct travel *travel);
/* The rest of a join, once the player has been sent the room: their state, and the wiring. */
void membership_finish_join(struct world *world, struct player *player, enum arrival arrival,
                            bool online);
void membership_leave(struct world *world, struct player *player, enum leave_cause cause);
/* Their last connection has gone. Their place is kept for `rejoin_ms`. */
void membership_go_offline(struct world *world, struct player *player);
/* Starts that clock, unless it is running. */
void membership_await_rejoin(struct world *world, struct player *player);
/* Runs the clock of a room that was made on demand, while it is empty. */
void membership_update_expiry(struct world *world, struct room *room);

/* ---- rooms.c ---- */
bool room_make(struct world *world, struct room *room, const struct room_order *order,
               struct refusal *refusal);
void room_reset(const struct context *context);
/* Destroys all that is in it, and then it. Its players have left. */
void room_erase(const struct context *context);
/* Once that is committed, it can be made again. */
void room_forget(struct world *world, struct room *room);

/* ---- reconcile.c ---- */
void reconcile_loaded_room(struct world *world, struct room *room);
/* For one who is new, or has been loaded in no room. Those in a room are reconciled with it. */
void reconcile_player(struct world *world, struct player *player);
/* Places the layout's objects that the room has never had. */
void reconcile_missing_objects(const struct context *context);
/* Just before a commit: places any layout object whose id a spawned object had until now. */
void reconcile_freed_ids(struct world *world);

/* A swap is these three, with the second for each room. The first gives the world its new
 * catalogue, and returns whether the edit touches any object that players have added. */
bool reconcile_begin_swap(struct world *world, const struct catalogue *catalogue);
void reconcile_edited_room(struct world *world, struct room *room, bool additions_edited);
void reconcile_roomless_players(struct world *world);

/* ---- due_timers.c ---- */
/* Ends the timer and does what it was set for, unless its scripts must wait for their budget. */
void due_timer_run(struct world *world, struct timer *timer);

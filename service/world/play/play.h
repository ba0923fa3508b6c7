/* What players do: press, hold, choose, move items, walk, join and leave. Also what happens to a
 * room as a whole. A function that returns false has refused, and its caller rolls back. */
#pragma once

#include "world/rules/items/items.h"

/* ---- asking.c ---- */
/* Whether the context's params are what `ask` asks for. It refuses if not. */
bool asking_check(const struct context *context, const struct ask *ask, bool with_geometry);

/* ---- openings.c ---- */
static inline bool option_opens(const struct option *option) {
    return option->container.type != PLACE_VOID || option->dialogue || option->trade;
}

/* Whether the option's container or trade could open now. `store` gets the one that it would. */
bool opening_is_possible(const struct context *context, const struct option *option,
                         struct shared_store **store);

/* The limit on invitations to trade that go unanswered, and on changes made in them. */
enum {
    INVITATION_COST_MS = 5000,
    INVITATIONS_AT_ONCE = 10,
    UNANSWERED_NEWS_COST_MS = 1000,
    UNANSWERED_STACK_COST_MS = 20
};
bool opening_may_disturb(const struct context *context, int64_t cost_ms);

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

/* With no object, it is one that has only the player's own options. */
static inline const struct interactable *interactable_of(const struct world *world,
                                                         const struct object *object) {
    return object ? object->now.placed->interactable : &world->catalogue->own_options;
}

static inline const struct script_ref *object_script(const struct world *world,
                                                     const struct object *object) {
    return &interactable_of(world, object)->script;
}

/* Of an option's cooldown: the object's, or for the player's own option the player's. */
struct cooldown_ref {
    struct entity *owner;
    const char *name;
};
struct cooldown_ref option_cooldown(const struct context *context, const struct option *option);

/* ---- press.c ---- */
/* The first to fail names the refusal, so this order is part of the protocol. */
enum check {
    CHECK_OBJECT,
    CHECK_IDLE,
    CHECK_ENABLED,
    CHECK_VACANT,
    CHECK_OPTION,
    CHECK_PARAMS,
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
    bool own;           /* The option is one of the player's own, so there is no object to check. */
    bool with_geometry; /* Whether a position that was asked for must be near and in sight. */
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
bool press_is_idle(const struct context *context);
bool press_lacks_tags(const struct context *context, text_list blocked);
bool press_within_reach(const struct context *context, const char *name, double distance_m,
                        double limit_m);
bool press_refuse_unseen(const struct context *context, const char *name,
                         const struct obstacle *obstacle);
bool press_cooled_down(const struct context *context, const char *name, int64_t left_ms);

/* ---- item_use.c ---- */
/* The context has the params. It refuses and returns NULL unless the player carries the instance.
 */
struct instance *item_use_find(const struct context *context, const char *id);
/* Whether using it takes time. Switching it off never does. */
bool item_use_is_hold(const struct instance *instance);
/* All the checks, and then the use, at once. */
bool item_use(const struct context *context, const struct item_request *request);
/* Whether that would succeed. */
bool item_use_dry_run(const struct context *context, const struct item_request *request);

/* ---- uses.c ---- */
void use_enter_phase(struct world *world, struct use *use, enum phase phase);
void use_begin_acting(struct world *world, struct use *use);
void use_arrive(struct world *world, struct use *use);
/* Moves its channel on, and asks its script. */
void use_step(struct world *world, struct use *use);
/* Checks once more and applies its actions, or else cancels it. */
void use_commit(struct world *world, struct use *use);
/* After its duration: it opens, or finishes. */
void use_conclude(struct world *world, struct use *use);
/* `cause` is a literal, or NULL if it ran its course. */
void use_finish(struct world *world, struct use *use, const char *cause);
void use_finish_refused(struct world *world, struct use *use, const struct refusal *refusal);
/* Its script's `finish`, and its `cancel:` or `end:` wiring. use_finish() does this. */
void use_fire_ending(struct world *world, struct use *use);
/* Finishes it if its `cancel_on` lists that, unless it is open. Returns whether it did. */
bool use_interrupt(struct world *world, struct use *use, enum interrupt interrupt);
/* Finishes it unless those of the checks that it watches still pass. Returns whether they do. */
bool use_recheck(struct world *world, struct use *use, unsigned checks);
/* Whether what it has open may stay so. It refuses if not. While a budget for prompts is spent,
 * conditions are left for the next request to check. */
bool use_may_stay_open(struct world *world, struct use *use, struct script_budget *budget,
                       struct refusal *refusal);
/* Whether the player may choose, or move items, in what their use has open. It refuses if not. */
bool use_takes_requests(const struct context *context);
/* After its own actions: if they disabled its object, or gave a tag that blocks the object or the
 * option, as in a chest that is searched once, what it opens can still be used. */
void use_waive_own_blocks(struct world *world, struct use *use);

/* Whether it has a channel or a script to step. */
bool use_has_steps(struct world *world, const struct use *use);

/* Just before a commit: finishes the uses that the change ended, or whose object it removed. */
void uses_finish_ended(struct world *world);

/* ---- use_starts.c ---- */
/* For a press that has passed `checks`. An instant use is finished when this returns.
 * NULL if it is refused after all, because a script failed. */
struct use *use_start(struct press *press, unsigned checks);
/* For an item whose use is a hold. NULL if it is refused. */
struct use *use_start_with_item(const struct context *context, const struct item *item,
                                const struct item_request *request);
/* Compiles an option that lasts as long as the use. NULL if it does not compile. */
const struct option *use_compile_option(struct world *world, struct use *use, const cJSON *source);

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
bool dialogue_choose(const struct context *context, const char *choice, enum validation validation);

/* ---- inventory.c ---- */
bool inventory_select(const struct context *context, int slot);
bool inventory_transfer(const struct context *context, const struct command *command);
/* Returns the new object, or refuses and returns NULL. */
struct object *inventory_drop(const struct context *context, const struct command *command);

/* ---- trade.c ---- */
bool trade_offer(const struct context *context, const struct command *command);
bool trade_accept(const struct context *context, int64_t version);
/* Cuts the offers down to what is still there, and makes a new version if they are different.
 * False if that is one too many for a player who has not answered. */
bool trade_review(struct world *world, struct use *use);

/* ---- offers.c ---- */
/* Fills in an empty offer for the context's player, which the caller frees whatever comes of it. */
bool offer_read(const struct context *context, const struct command *command, struct offer *offer);
/* Leaves out what the player no longer has. */
void offer_trim(struct world *world, struct offer *offer, struct player *player);
/* With those inside them. */
int64_t offer_stack_count(const struct world *world, const struct offer *offer,
                          struct player *player);

/* ---- player_objects.c ---- */
static inline bool player_object_is_stale(const struct world *world, struct player *player) {
    return world->catalogue->has_player_objects &&
           character_player_object(world, player) !=
               (player->object ? player->object->now.placed : NULL);
}

/* Makes, changes or ends the object that the player is, as their room and effects say. */
void player_object_update(struct world *world, struct player *player);
void player_object_remove(struct world *world, struct player *player, const char *cause);

/* ---- movement.c ---- */
/* A bad move is refused, and the player corrected. A host's move is believed. */
bool movement_apply(const struct context *context, const struct command *command, bool from_host);

/* ---- membership.c ---- */
/* Makes the player exist, unless they do. */
void membership_create_player(struct world *world, struct player *player, bool guest);
/* Destroys all that they own, and then them. They are in no room. */
void membership_erase_player(struct world *world, struct player *player,
                             struct shared_store *mailbox, const char *admin);

bool membership_admits(const struct world *world, const struct room *room,
                       const struct player *player, enum arrival arrival, struct refusal *refusal);
/* For one who has entered their room, or been loaded with it. Their leaving frees the number. */
void membership_number_player(struct player *player);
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
bool room_may_be_made(const struct world *world, const struct room *room,
                      const struct room_order *order, struct refusal *refusal);
const char *room_group_for(struct world *world, const struct room *room,
                           const struct room_order *order);
bool room_make(struct world *world, struct room *room, const struct room_order *order,
               struct refusal *refusal);
void room_reset(const struct context *context);
/* Moves all its players to the first spawn, since a reset may shut doors behind them. */
void room_send_to_spawn(const struct context *context);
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
/* For one that has been loaded, and for each after a swap. */
void reconcile_store(struct world *world, struct shared_store *store);

/* ---- due_timers.c ---- */
/* Ends the timer and does what it was set for, unless its scripts must wait for their budget. */
void due_timer_run(struct world *world, struct timer *timer);

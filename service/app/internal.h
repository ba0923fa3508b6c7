/* What the app is made of. Only app/ includes this.
 *
 * loop.c gives it a real clock and real threads, and app.c makes it and does each turn of the loop.
 * The other files are declared below from the top down: none calls one that comes before it.
 *
 * Invariants:
 *   1. saved <= sealed <= saved + 1, and they differ only while a round is with the store.
 *   2. The commands of one player, room or store are answered once each and in order, but for
 *      one that is refused as overload on arrival. Those for a linked login join the player's.
 *   3. A queue that holds a command is stalled, and a stalled queue is in `app.stalled` once.
 *   4. A client's `waiting` counts the parked commands that name it.
 *   5. A queue has at most one read of its own with the store, and runs nothing meanwhile.
 *   6. A link that has a room has a client, which is one of that room's subscribers.
 *   7. A room, player or store is unloaded only while no round is with the store, and only if no
 * command, read or client refers to it. */
#pragma once

#include "app/cluster/state.h"
#include "app/runtime.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/log.h"
#include "base/text.h"
#include "world/world.h"
#include "json/writer.h"

#include <assert.h>

struct round_read;
typedef bool read_function(struct store *store, struct round_read *read);

/* A question for the store. It is asked after its round is committed, so it sees all that was
 * known when it was queued. */
struct round_read {
    read_function *work;                                    /* On the store's thread, or NULL. */
    void (*done)(struct app *app, struct round_read *read); /* On the loop's, or NULL. */
    const char *subject, *detail;
    int64_t from_ms, until_ms;
    void *context;
    void (*found)(void *context, const struct receipt_record *receipt);
    void (*acquired)(void *context, int64_t holder);
    int64_t node;
    struct player_debts debts;
    /* With `acquires`, the lease of the subject is asked for first, and `work` is done only if it
     * is ours. */
    struct lease_request lease;
    bool acquires;
    bool outdated; /* That lease has been released since it was asked for. */

    struct records records;
    key_hash_vec hashes;
    struct stack_fate fate;
    enum erase_progress erase_progress;
    int count;
    bool more;
    char linked_player[PLAYER_ID_BYTES_MAX + 1];
};

/* One transaction, and the reads queued behind it. */
struct round {
    struct task task;
    struct app *app;
    struct records records;
    VEC(struct round_read *) reads;
    int64_t sealed_ms, sealed_utc_ms, sealed_steady_ms;
    struct cluster_news news;
    bool failed;
};

/* What a player's command must learn from the store before it can run. */
struct needed_read {
    read_function *work;
    const char *subject, *detail;
};

/* A command that waits. The top of scheduler.c lists its states. */
struct parked_command {
    struct parked_command *next;
    struct client *client; /* NULL once it has gone. */
    int64_t since_ms;
    struct command command;
    struct arena arena;
    const char *login; /* That it was passed on from, or NULL. */
    /* It has run. Its reply waits for the travel that it began, or it is an erasure that has ended.
     */
    struct result *held;
};

/* What players, rooms and stores share: their commands wait here, in order, for them to be
 * resident. */
struct command_queue {
    struct parked_command *first, *last;
    /* One that the store does not have counts as loaded, and may then be created. */
    enum residence {
        RESIDENCE_UNKNOWN,
        RESIDENCE_LOADED,
        RESIDENCE_UNLOADABLE,
        RESIDENCE_ELSEWHERE, /* The node `holder` has it. */
    } residence;
    enum lease_kind kind;
    const char *id;
    int64_t holder;
    uint64_t given_round; /* The last that offered its lease to a node that had asked. */
    bool leased;          /* This node holds its lease. Never on a single server. */
    bool asked;           /* Its holder has been asked for it, and has yet to answer. */
    bool stalled;         /* It is among the app's stalled queues. */
    bool reading;         /* It waits for a read of its own. */
    int loads; /* How often in a row its first command, or its travel, has had to wait for the
                  world's loads. */
    int64_t used_ms;
};

static inline bool queue_is_idle(const struct command_queue *queue, int64_t since_ms) {
    return !queue->first && !queue->stalled && !queue->reading && !queue->asked &&
           queue->residence != RESIDENCE_ELSEWHERE && queue->used_ms <= since_ms;
}

/* A group or a job, of which the app knows only who holds it. No command waits in its queue. */
struct lease_handle {
    struct command_queue queue;
    char id[];
};

/* One connection's hold on a player. */
struct player_link {
    struct client *client;
    struct room_handle *room; /* Where it has joined, or NULL. */
    bool poses, travelling;
    int64_t linked_ms;
};

/* Hashes of a player's idempotency keys. A key that is not among them is new. */
struct key_filter {
    uint32_t *slots;
    size_t count, capacity, loaded_count;
};

/* A player, as the app knows them. */
struct player_handle {
    struct command_queue queue;
    struct player *in_world;
    struct player_link own, host;
    const struct player_link *last_presser; /* Which of the two pressed last. */
    char *linked_player; /* If `id` is the login of a former guest, their id; or NULL. */
    struct key_filter keys;
    struct keyed_use *keyed_use;
    struct place_request *place_request; /* Or NULL. */
    struct needed_read needed;           /* Only until the scheduler has asked for it. */
    const struct round_read *answer;     /* Only while the queue resumes from it. */
    uint64_t awaited_ask;                /* The queue waits until `node.asks_ended` is this. */
    char id[];
};

/* A client that gets a room's events. */
struct subscriber {
    struct client *client;
    int links;      /* Its players in the room, or 1 for a watcher. */
    int pose_links; /* Those of them that want poses. */
};

typedef VEC(struct subscriber) subscriber_vec;

/* A room, as the app knows it. */
struct room_handle {
    struct command_queue queue;
    struct room *in_world;
    subscriber_vec sockets;        /* Players' own connections. */
    subscriber_vec overseers;      /* Hosts and watchers, who hear all of it whatever its range. */
    struct peer_question question; /* How it stands, if another node holds it. */
    char id[];
};

/* A shared store, as the app knows it. */
struct store_handle {
    struct command_queue queue;
    struct shared_store *in_world; /* NULL until it is loaded. Once given away, it is a copy. */
    uint64_t copy_hash;            /* Of the records that the copy was made from, or 0. */
    char *needed_with; /* The last store of a greater address that a change needed too, or NULL. */
    char address[];
};

struct app {
    struct app_config config;
    struct runtime *runtime;
    struct world *world;
    struct world_listener listener;
    struct id_generator ids;
    uint64_t rooms_made;
    struct map players, rooms, stores;
    struct map rooms_required; /* The ids of those that are being read for the world. */
    VEC(struct command_queue *) stalled;
    VEC(struct observer *) observers;

    struct round rounds[2];
    struct round *filling, *saving; /* `saving` is NULL while the store is idle. */
    uint64_t sealed, saved; /* The last rounds that went to the store, and that came back. */
    int64_t next_commit_ms;
    size_t tasks_out;
    struct query_task *queries[READ_CLASS_COUNT]; /* Queues. The first of each is running. */
    struct node_state node;
    struct erasure_job *erasure; /* The one that is under way, or NULL. */

    int64_t now_ms;         /* As of the last clock_advance(). */
    int64_t system_lead_ms; /* Of the system's clock over ours, when last looked at. */
    int64_t upkeep_ms, prune_ms, clock_saved_ms;
    uint64_t large_join_round; /* No player joins until this is saved. */
    int64_t joining_ms;        /* How much of this turn joins have taken. */
    int64_t throttle_end_ms;   /* When the first queue that is throttled may go on, or 0. */
    int64_t horizon_ms;        /* Every room with a timer due by then is resident, or on its way. */
    bool resume_wanted, turn_wanted, winding_down, halted;
    struct player_info player_read; /* What the last reply to an admin borrows. */
    struct buffer receipt_text;
    struct app_stats stats;
    struct log_limit refusal_log, fault_log;
};

/* Whether an erasure keeps it from going to another node. */
static inline bool erasure_holds(const struct app *app, const struct command_queue *queue) {
    return app->node.erasure_holds_all || queue == app->node.being_erased ||
           (app->erasure && queue->kind == LEASE_JOB);
}

/* ---- scheduler.c runs a command now, or parks it and tries it again ---- */
/* Tries every stalled queue again. */
void scheduler_resume(struct app *app);

/* ---- dispatch.c runs one command ---- */
/* False, having changed nothing, if it has to wait for a load or for its player's `needed` read. */
bool dispatch_command(struct app *app, struct command_queue *queue, struct client *client,
                      const struct command *command, struct result *result);
/* Replies, and tells observers of a refusal. */
void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result);

/* ---- returns.c finds a stack for an admin who gives it back ---- */
/* False if it has to wait. */
bool returns_run(struct app *app, struct player_handle *player, const struct command *command,
                 struct result *result);

/* ---- cluster/giving.c gives other nodes what they ask for, and drains ---- */
void giving_note_wish(struct app *app, int64_t node, enum lease_kind kind, const char *id);
/* A node that cannot compile the newest content drains, and its loads would wait for ever. This
 * leaves them to another node. Call rounds_finish_deferred() next. */
void giving_leave_deferred(struct app *app);
/* Call it once all that can run has, so that a store is used before it is given on. Returns when
 * to call it again. */
int64_t giving_turn(struct app *app);

/* ---- upkeep.c does what nobody asks for ---- */
/* Wakes the rooms that had players in them when the server stopped. */
void upkeep_start(struct app *app);
/* Every commit saves the time. This makes one for that alone. */
void upkeep_save_clock(struct app *app);
/* Does what is due, and returns when more will be. */
int64_t upkeep_turn(struct app *app);

/* ---- cluster/copies.c keeps copies of other nodes' stores fresh ---- */
void copies_refresh(struct app *app);

/* ---- erasure.c erases a player ---- */
/* Finishes any that the server stopped during. */
void erasure_start(struct app *app);
/* The command must then wait, until it is given its result as `held`. */
void erasure_request(struct app *app, struct player_handle *player, const struct command *command);
/* Goes on, if what it waited for has come. */
void erasure_resume(struct app *app);
bool erasure_needs_all_resident(const struct app *app);
void erasure_free(struct app *app);

/* ---- joining/greeting.c links a connection to its player ---- */
/* False if it has to wait. */
bool greeting_hello(struct app *app, struct player_handle *player, struct client *client,
                    const struct command *command, struct refusal *refusal);
/* For a player who has come from another node. */
void greeting_attach(struct app *app, struct player_handle *player, struct client *client,
                     const struct command *command, struct refusal *refusal);

/* ---- joining/joins.c takes a player into a room ---- */
/* False if it has to wait for the store. */
bool joining_join(struct app *app, struct player_handle *player, struct client *client,
                  const struct command *command, struct result *result);
/* Fills in where the player now is. */
void joining_fill_result(const struct player_handle *player, struct result *result);

/* ---- joining/far_joins.c sends a player to the node of the room that they join ---- */
/* False if it has to wait. Unless it is refused, the player is then RESIDENCE_ELSEWHERE. */
bool far_joins_join(struct app *app, struct player_handle *player, const struct client *client,
                    struct room_handle *room, const struct command *command,
                    struct refusal *refusal);

/* ---- joining/travel.c takes a player where a teleport has sent them ---- */
/* False if it has to wait. It does nothing if there has been no teleport. */
bool travel_finish(struct app *app, struct player_handle *player);

/* ---- joining/room_orders.c makes rooms ---- */
struct room_order room_order_for_join(const struct player_handle *player,
                                      const struct client *client, const struct command *command);
/* Fills in the order's seed. It may be refused with REASON_LOADING. */
bool room_order_make(struct app *app, struct room_handle *room, struct room_order order,
                     struct refusal *refusal);
/* These two are false if they have to wait for the count of the player's rooms. */
bool room_order_check_quota(struct app *app, struct player_handle *player,
                            const struct room_order *order, struct refusal *refusal);
bool room_order_make_on_demand(struct app *app, struct player_handle *player,
                               struct room_handle *room, struct room_order order,
                               struct refusal *refusal);

/* ---- linked_logins.c takes a login to the guest who signed in by it ---- */
/* The id of the player to whom the queue's commands belong, if that is somebody else; or NULL. */
const char *linked_player_of(const struct command_queue *queue);
/* Parks a copy in the queue of that player, or of their mailbox. */
void linked_pass_on(struct app *app, const struct command_queue *queue, struct client *client,
                    struct command command);
/* The player has been erased. What their login had passed on goes back to it, since it would make a
 * new player under the erased id, whom the login does not lead to. */
void linked_pass_back(struct app *app, struct player_handle *player);
/* False if the hello has to wait: for a load, or to be passed on now that the two are linked. */
bool linked_join_guest(struct app *app, struct player_handle *login, const char *guest_id,
                       struct refusal *refusal);

static inline bool client_may_hear(const struct client *client, const struct event *event) {
    return !event->secret || client->kind != CLIENT_PLAYER;
}

static inline bool client_resend(struct client *client, uint64_t serial) {
    return client->calls->resend && client->calls->resend(client, serial);
}

/* ---- cluster/moves.c moves players, groups and stores to other nodes ---- */
/* Takes the player out of any room, and is then RESIDENCE_ELSEWHERE. False, with REASON_LOADING,
 * if that has to wait. */
bool moves_player(struct app *app, struct player_handle *player, int64_t to,
                  struct refusal *refusal);
/* A player who is in a room, or a room, takes the whole group along. Only for what is leased, while
 * leases_may_release(). False if it has to wait. */
bool moves_give(struct app *app, struct command_queue *queue, int64_t to);

/* ---- subscribers.c hands the world's events to clients ---- */
extern const struct world_listener subscribers_listener;

/* ---- cluster/far_rooms.c asks about rooms that other nodes hold, and answers ---- */
/* Asks, if the room is RESIDENCE_ELSEWHERE. Once it is known, the world has noted how it stands. */
enum far_room { FAR_ROOM_UNASKED, FAR_ROOM_ASKED, FAR_ROOM_KNOWN };
enum far_room far_rooms_status(struct app *app, struct room_handle *room);
/* For a room that is RESIDENCE_ELSEWHERE. */
void far_rooms_request_place(struct app *app, struct player_handle *player,
                             const struct room_handle *room, bool invited);
/* That request, answered or not. NULL if there is none, or it is out of date. */
struct place_request *far_rooms_place_request(struct app *app, struct player_handle *player,
                                              const struct room_handle *room);
/* Runs COMMAND_RESERVE_PLACE. */
void far_rooms_answer(struct app *app, struct room_handle *room, const struct command *command);
void far_rooms_take_answer(struct app *app, int64_t node, const cJSON *message);

/* ---- links.c ties clients to players and rooms ---- */
/* Makes `client` the holder of one of the player's two links. */
void link_attach(struct player_handle *player, struct player_link *link, struct client *client,
                 int64_t linked_ms);
/* The link joins the room, and leaves any other. Its client gets a snapshot, unless it is a host
 * that has one. */
void link_subscribe(struct app *app, struct player_handle *player, struct player_link *link,
                    struct room_handle *room, bool poses);
void link_unsubscribe(struct app *app, struct player_link *link);
/* Frees the link, without a word to the world. */
void link_detach(struct app *app, struct player_handle *player, struct player_link *link);
/* Frees a host's link, ends any use that it began, and tells it that another has the player. */
void link_displace(struct app *app, struct player_handle *player, struct player_link *link);
/* Tells a client that no link of its own will that the player is not in that room. */
void links_tell_left(struct app *app, struct client *client, const char *player, const char *room,
                     enum leave_cause cause);
void links_watch_room(struct app *app, struct room_handle *room, struct client *client);
/* Disconnects it, and has its transport close it. */
void links_dismiss(struct app *app, struct client *client, enum dismissal reason);

/* ---- residency/unloading.c unloads what is idle ---- */
/* Only while leases_may_release(): a read made earlier could bring back an older state. */
void residency_unload_idle(struct app *app);

/* ---- residency/loading.c loads players, rooms and stores ---- */
/* False while it is being loaded, which this starts. It may turn out to be RESIDENCE_UNLOADABLE or,
 * unless it is a store, RESIDENCE_ELSEWHERE. A node that is busy may leave it to another. */
bool residency_load_player(struct app *app, struct player_handle *player);
bool residency_load_room(struct app *app, struct room_handle *room);
bool residency_load_store(struct app *app, struct store_handle *store);
/* The same for a room that nobody has asked for, which is not left to another. */
void residency_wake_room(struct app *app, struct room_handle *room);
/* The same for the one of those three that is named, which is fetched from any node that holds it.
 * NULL until then. */
const struct command_queue *residency_load_owner(struct app *app, const char *player,
                                                 const char *room, const char *store);
/* The same for a room that the world asks about. It does not call the world. */
bool residency_require_room(struct app *app, const char *id);
void residency_refuse_unloadable(struct refusal *refusal);
/* Reads all the records of the player in `subject`, and of their room. */
read_function residency_read_player;
/* Takes in what an acquiring read of the player or room gave, unless that is resident already. */
void residency_take_in(struct app *app, struct command_queue *queue, const struct round_read *read);

/* ---- residency/handles.c makes and frees their handles ---- */
/* These add one that is not known yet, as RESIDENCE_UNKNOWN. */
struct player_handle *residency_player(struct app *app, const char *id);
struct room_handle *residency_room(struct app *app, const char *id);
struct store_handle *residency_store(struct app *app, const char *address);
/* What is known of a player only because nobody else can change them. */
void residency_forget_caches(struct player_handle *player);
/* For a handle that is in no map any more. */
void residency_free_player(struct player_handle *player);
void residency_free_room(struct room_handle *room);
void residency_free_store(struct store_handle *store);
void residency_free(struct app *app);

/* ---- cluster/leases.c takes leases, asks for them and gives them up ---- */
/* NULL if there is no handle for it. */
struct command_queue *leases_find(const struct app *app, enum lease_kind kind, const char *id);
/* Adds a handle for a group or a job, if there is none. */
struct command_queue *leases_handle(struct app *app, enum lease_kind kind, const char *id);
/* A group or a job, as RESIDENCE_LOADED or RESIDENCE_ELSEWHERE. NULL until that is known. */
const struct command_queue *leases_take(struct app *app, enum lease_kind kind, const char *id);
/* False until it is ours. Any holder is asked for it. */
bool leases_fetch_job(struct app *app, const char *id);
/* For what has an id that was just generated, and so needs no loading. */
void leases_make(struct app *app, struct command_queue *queue);
void leases_note_elsewhere(struct app *app, struct command_queue *queue, int64_t holder);
void leases_forget_holders(struct app *app);
/* For what is RESIDENCE_ELSEWHERE. It is not loaded again until it is given, or ASK_AGAIN_MS. */
void leases_ask_holder(struct app *app, struct command_queue *queue);
void leases_stop_asking(struct app *app, struct command_queue *queue);
void leases_send(struct app *app, int64_t node, const char *type, enum lease_kind kind,
                 const char *id);
void leases_retry_soon(struct app *app);
/* Has what waits for other nodes tried again, if that is due. Returns when it next will be. */
int64_t leases_retry(struct app *app);
bool leases_may_release(const struct app *app);
/* Offers it to the node `to`, or with 0 frees it. It does nothing unless it is leased. */
void leases_release(struct app *app, struct command_queue *queue, int64_t to);
/* Frees those that the read took, but for any that were in use already. It must not be taken in. */
void leases_release_unused(struct app *app, const struct round_read *read);
/* Of groups and jobs. */
void leases_release_idle(struct app *app, int64_t since_ms);
void leases_free(struct app *app);

/* ---- cluster/node.c keeps this node alive, and watches the others ---- */
void node_start(struct app *app);
/* Call it before the round is sealed. Returns when to call it again. */
int64_t node_turn(struct app *app);
/* Ends the message's object, sends it, and frees its buffer. */
void node_send(struct app *app, int64_t node, struct writer *message);
/* The node that should take what nobody holds, or 0 for this one. */
int64_t node_for_new_work(struct app *app);
bool node_has_peer_for_work(const struct app *app);
void node_free(struct app *app);

/* ---- receipts.c answers a retry ---- */
enum key_status { KEY_NEW, KEY_ANSWERED, KEY_PENDING };
/* With KEY_ANSWERED, `result` is the first answer, or a refusal of a key that was reused. */
enum key_status receipts_check(struct app *app, struct player_handle *player,
                               const struct command *command, struct result *result);
void receipts_save(struct app *app, struct player_handle *player, const struct command *command,
                   const struct result *result);
/* Keeps the receipt of a running use true. */
void receipts_follow_use(struct app *app, struct player_handle *player, const struct use_info *use);
void receipts_forget(struct player_handle *player);

/* ---- queues.c holds parked commands ---- */
/* Has the scheduler look at the queue again, even if no command is in it. */
void queue_stall(struct app *app, struct command_queue *queue);
/* Puts a copy of the command at the end. */
struct parked_command *queue_park(struct app *app, struct command_queue *queue,
                                  struct client *client, const struct command *command);
void queue_remove_first(struct app *app, struct command_queue *queue);
/* Whether it is to be tried again once something has been loaded. If it has been too often, the
 * refusal becomes one to give. */
bool queue_waits_for_load(const struct app *app, struct command_queue *queue,
                          struct refusal *refusal);
/* Forgets the client's parked commands. */
void queues_drop(struct app *app, struct client *client);
void queues_free(struct app *app);
/* The answer to that read, if the player's queue is being resumed with it; else NULL. It is given
 * once, since whatever is done with it may make it untrue. */
const struct round_read *queue_take_read(struct player_handle *player, struct needed_read read);
/* The same, but with NULL the read becomes the player's `needed`, and the caller must wait. */
const struct round_read *queue_await_read(struct player_handle *player, struct needed_read read);

/* ---- rounds.c commits records in groups ---- */
/* Queues a copy of `read`, with copies of its two strings. */
void rounds_read(struct app *app, struct round_read read);
/* The same, for a read that first takes its subject's lease. `offer_to` is as in the request. */
void rounds_acquire(struct app *app, enum lease_kind kind, int64_t offer_to,
                    struct round_read read);
/* Finishes the loads that came back while the content was behind, if it has caught up or they have
 * been left to another node. */
void rounds_finish_deferred(struct app *app);
/* Hands the filling round to the store, if that is idle and there is anything to do. Returns when
 * to try again if it is too soon after the last commit, or else NEVER_MS. */
int64_t rounds_seal(struct app *app);
/* The filling round gathers no longer than it must. */
void rounds_hurry(struct app *app);
bool rounds_idle(const struct app *app);
void rounds_free(struct app *app);

/* ---- clock.c keeps the time ---- */
/* Sets the world's time, and does what is due. */
void clock_advance(struct app *app);
/* Uses the store directly, so it comes before the first round, which reports any failure. */
void clock_start(struct app *app);
/* Logs any jump of the system's clock since the last call. */
void clock_watch(struct app *app);

/* ---- observers.c calls the transports that follow the whole service ---- */
/* Has them submit the commands that they have read and held back. */
void observers_submit_waiting(struct app *app);
void observers_history_rewritten(struct app *app);
void observers_cluster_changed(struct app *app);
void observers_emit(struct app *app, const struct event *event);

/* ---- stats.c counts what the admin port publishes ---- */
void histogram_add(struct histogram *histogram, int64_t ms);

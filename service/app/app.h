/* The service without its sockets: load, run, commit, release.
 *
 * Changes gather in a round, and a round is one transaction. Transports are told of a change at
 * once, while its data can still be borrowed, and must hold what they make of it until the round
 * is saved: note app_pending_round() when producing output, and send once app_saved_round() has
 * reached it.
 *
 * Everything here is called, and calls back, on the loop's thread. A callback may read the app
 * and call app_save(), but must not submit or disconnect: leave that for `turn_ended`. */
#pragma once

#include "content/catalogue.h"
#include "model/command.h"
#include "model/event.h"
#include "model/query.h"

struct app;
struct client;

/* Why the app ends a client. */
enum dismissal {
    DISMISSAL_REPLACED,
    DISMISSAL_KICKED,
    DISMISSAL_ROOM_DELETED,
    DISMISSAL_BANNED,
    DISMISSAL_MOVED, /* Of a watcher, whose room has gone to another node. */
    DISMISSAL_COUNT
};
extern const char *const dismissal_names[DISMISSAL_COUNT];

struct client_calls {
    /* Exactly once for each command, unless the client disconnects first; perhaps before
     * app_submit() returns. */
    void (*reply)(struct client *client, const struct command *command,
                  const struct result *result);
    /* An `urgent` event is about one of the client's own players; others can wait for `flush`.
     * A client that never says hello, joins or watches needs none of these three. */
    void (*event)(struct client *client, const struct event *event, bool urgent);
    /* A room that it subscribes to has ticked. */
    void (*flush)(struct client *client);
    /* It is to be closed. It gets nothing more, and still needs its app_disconnect(). */
    void (*dismiss)(struct client *client, enum dismissal reason);
    /* These two may be NULL. If it has kept the encoding of the `reusable` event of that serial,
     * the first queues that, which is not urgent, and returns true. The second comes before each
     * tick's poses. */
    bool (*resend)(struct client *client, uint64_t serial);
    enum pose_need (*pose_need)(struct client *client);
    /* Only in a cluster, in place of `reply`: the command has not run, and is for `node` to run. So
     * are all that were submitted behind it for the same subject, which follow in order,
     * in the same turn.
     * When a player moves to another node, each client that is linked to them is first given a
     * COMMAND_ATTACH that it did not submit, to pass on likewise. Like any output, none of this may
     * be acted on until the pending round is saved. */
    void (*elsewhere)(struct client *client, const struct command *command, int64_t node);
};

/* One connection or HTTP request. Embed it, zeroed but for `calls` and `kind`. */
struct client {
    const struct client_calls *calls;
    enum client_kind { CLIENT_PLAYER, CLIENT_HOST, CLIENT_ADMIN } kind;

    /* The app's. */
    pointer_vec players, rooms;
    size_t waiting; /* How many of its commands are parked. */
    bool dismissed;
};

/* Runs the command now, or parks a copy until what it needs is loaded. The commands for one player
 * run in the order submitted. */
void app_submit(struct app *app, struct client *client, const struct command *command);
/* Starts fetching into the cache what commands will need, for up to PREFETCH_GROUP_MAX players. */
void app_prefetch(const struct app *app, const char *const *ids, size_t count);
/* Ends the uses that the client began, and drops its parked commands. No callback follows. */
void app_disconnect(struct app *app, struct client *client);

/* Follows what concerns the whole service. Any callback may be NULL. */
struct observer {
    /* Uses, refusals and faults, in every room. */
    void (*event)(struct observer *observer, const struct event *event);
    /* New content is live, as app_catalogue(). Its effects on rooms follow. */
    void (*content_changed)(struct observer *observer, const struct catalogue *previous);
    /* Submit the commands that have arrived and been held back. It comes as a turn begins, and
     * before an admin's command, which would otherwise overtake them. */
    void (*submit_waiting)(struct observer *observer);
    /* The loop is about to sleep, and app_saved_round() may have moved: the time to write to
     * sockets. */
    void (*turn_ended)(struct observer *observer);
    /* A record has joined the filling round. */
    void (*record)(struct observer *observer, const struct record *record);
    /* The saved history no longer names an erased player, so what was read from it is outdated. */
    void (*history_rewritten)(struct observer *observer);
    /* app_nodes() has been read again, or app_news() or app_health() has changed. */
    void (*cluster_changed)(struct observer *observer);
};

void app_observe(struct app *app, struct observer *observer);
void app_unobserve(struct app *app, struct observer *observer);

/* The round that must be saved before anything that is known now may be said. */
uint64_t app_pending_round(const struct app *app);
uint64_t app_saved_round(const struct app *app);

/* UTC, but advancing with the monotonic clock. */
int64_t app_now_ms(const struct app *app);
/* The system's clock, which may jump. It is for times that other machines wrote, as in tokens. */
int64_t app_utc_ms(const struct app *app);
void app_generate_id(struct app *app, char id[GENERATED_ID_SIZE]);
/* What all of those begin with, until the app is destroyed. */
const char *app_id_prefix(const struct app *app);
const struct catalogue *app_catalogue(const struct app *app);

/* Adds a record that is not the world's to the filling round. From a `reply` or `done` callback,
 * that is the transaction of the change being answered. */
void app_save(struct app *app, const struct record *record);

/* Work for another thread. Embed it; it must stay put until `done`, which always comes. */
struct task {
    void (*work)(struct task *task);
    void (*done)(struct task *task);
};

void app_offload(struct app *app, struct task *task);

/* A query, answered on a worker once all that is known now is saved. The caller keeps the query's
 * strings until `done`, and frees `answer`. */
struct query_task {
    struct query query;
    struct answer answer;
    void (*done)(struct query_task *query_task);

    /* The app's. */
    struct app *app;
    struct task task;
    enum query_task_stage {
        QUERY_TASK_IDLE,
        QUERY_TASK_SAVING,
        QUERY_TASK_WAITING,
        QUERY_TASK_RUNNING
    } stage;
    enum read_class { READ_QUICK, READ_ORDINARY, READ_HEAVY, READ_CLASS_COUNT } read_class;
    struct query_task *next;
    atomic_bool abandoned;
};

/* Of each kind of query, so that many of one kind keep out no other. */
enum { HEAVY_READS_WAITING_MAX = 8 };

/* Each class of read has a queue, and runs one at a time: so between them they leave workers free,
 * and no read waits behind one of a slower class. An ordinary read that proves slow starts again as
 * a heavy one. If too many heavy ones are waiting, the answer is REASON_OVERLOADED. */
void app_query(struct app *app, struct query_task *query_task);
/* Nobody waits for it any more. Unless it is quick or has finished, it ends soon with
 * REASON_OVERLOADED, perhaps before this returns. */
void app_abandon_query(struct query_task *query_task);

/* Finds a receipt, counting those not yet saved. `found` gets NULL if there is none. */
void app_find_receipt(struct app *app, const char *scope, const char *key,
                      void (*found)(void *context, const struct receipt_record *receipt),
                      void *context);

/* Makes `catalogue` the live content, brings what is loaded up to date, and frees the old one.
 * The caller has put its revision record in the same round, and has no worker reading the old. */
void app_swap_catalogue(struct app *app, struct catalogue *catalogue);

/* Whether the player has a live connection or host. */
bool app_player_online(const struct app *app, const char *id);

/* Whether that client is one of those. */
bool app_speaks_for(const struct app *app, const struct client *client, const char *id);

/* Whether any of its commands is parked for that room or, if that is NULL, for that player. */
bool app_has_parked(const struct app *app, const struct client *client, const char *room,
                    const char *player);

/* False, with a refusal that says why, if the player is loaded and banned. */
bool app_welcomes(const struct app *app, const char *id, struct refusal *refusal);

enum { HISTOGRAM_BUCKETS = 12 };

/* Bucket i counts samples up to histogram_bounds_ms[i] and above the bound before. */
struct histogram {
    uint64_t buckets[HISTOGRAM_BUCKETS];
    uint64_t count; /* Also those above the last bound. */
    double sum_ms;
};
extern const double histogram_bounds_ms[HISTOGRAM_BUCKETS];

struct app_stats {
    size_t rooms_loaded, players_loaded, players_online;
    size_t commands_parked, records_queued;
    uint64_t commands, records_saved;
    uint64_t uses_started, uses_completed, uses_cancelled, faults;
    uint64_t refusals[REASON_COUNT];
    struct histogram commit_time; /* From sealing a round until it is saved. */
    struct histogram loop_lag;    /* How late deadlines are met. */
};

struct app_stats app_stats(const struct app *app);

/* What the app is made of. Only app/ includes this. */
#pragma once

#include "app/runtime.h"
#include "base/log.h"
#include "world/world.h"

/* A question for the store. It is asked after its round is committed, so it sees all that was
 * known when it was queued. */
struct round_read {
    bool (*work)(struct store *store,
                 struct round_read *read); /* On the store's thread. May be NULL. */
    void (*done)(struct app *app, struct round_read *read);
    const char *subject, *detail;
    int64_t from_ms, until_ms;
    void *context;
    void (*found)(void *context, const struct receipt_record *receipt);

    struct records records;
    key_hash_vec hashes;
    int count;
    bool more;
};

/* One transaction, and the reads queued behind it. */
struct round {
    struct task task;
    struct app *app;
    struct records records;
    VEC(struct round_read *) reads;
    int64_t sealed_ms, sealed_utc_ms;
    bool failed;
};

struct parked_command {
    struct parked_command *next;
    struct client *client; /* NULL once it has gone. */
    int64_t since_ms;
    struct command command;
    struct arena arena;
    struct result *held; /* It has run, and its reply waits for the travel that it began. */
};

/* What players and rooms share: their commands wait here, in order, for them to be resident. */
struct command_queue {
    struct parked_command *first, *last;
    enum residence { ABSENT, RESIDENT, UNLOADABLE } residence;
    bool for_room;
    bool stalled; /* It is among the app's stalled queues. */
    bool reading; /* It waits for a read of its own. */
    int64_t used_ms;
};

/* One connection's hold on a player. */
struct player_link {
    struct client *client;
    struct room_handle *room; /* Where it has joined, or NULL. */
    bool poses, travelling;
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
    const struct player_link *claimant; /* Which of the two pressed last. */
    struct key_filter keys;
    struct keyed_use *keyed_use;
    struct round_read *answer; /* Only while the queue resumes from it. */
    char id[];
};

struct subscriber {
    struct client *client;
    int links, pose_links;
};

/* A room, as the app knows it. */
struct room_handle {
    struct command_queue queue;
    struct room *in_world;
    VEC(struct subscriber) subscribers;
    char id[];
};

struct app {
    struct app_config config;
    struct runtime *runtime;
    struct world *world;
    struct world_listener listener;
    struct id_generator ids;
    uint64_t rooms_made;
    struct map players, rooms;
    VEC(struct command_queue *) stalled;
    VEC(struct observer *) observers;

    struct round rounds[2];
    struct round *filling, *saving; /* `saving` is NULL while the store is idle. */
    uint64_t sealed, saved;
    int64_t next_commit_ms;
    size_t tasks_out;
    struct query_task *inquiries[READ_CLASS_COUNT]; /* Queues. The first of each is running. */

    int64_t now_ms;         /* As of the last app_advance(). */
    int64_t system_lead_ms; /* Of the system's clock over ours, when last looked at. */
    int64_t upkeep_ms, prune_ms, clock_saved_ms;
    int64_t unpause_ms; /* When the first queue that its scripts paused may go on, or 0. */
    int64_t horizon_ms; /* Every room with a timer due by then is resident, or on its way. */
    bool resume_wanted, turn_wanted, winding_down, halted;
    struct player_info player_read; /* What the last reply to an admin borrows. */
    struct buffer receipt_text;
    struct app_stats stats;
    struct log_limit refusal_log, fault_log;
};

/* Sets the world's time, and does what is due. */
void app_advance(struct app *app);
void app_collect_commands(struct app *app);
void app_emit_to_observers(struct app *app, const struct event *event);
void histogram_add(struct histogram *histogram, int64_t ms);

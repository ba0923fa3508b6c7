/* What the app is made of. Only app/ includes this.
 *
 * A file calls only those on the lines below its own:
 *
 *   loop.c       gives it a real clock and real threads
 *   app.c        makes it, and does one turn of the loop
 *   scheduler.c  runs a command now, or parks it and tries it again
 *   dispatch.c   runs one command; upkeep.c does what nobody asks for
 *   joining.c    takes a player into a room; subscribers.c hands the world's events to clients
 *   links.c      ties clients to players and rooms; residency.c loads and unloads those
 *   receipts.c   answers a retry; queries.c runs the admin's reads on workers
 *   queues.c     holds parked commands; rounds.c commits records in groups
 *   clock.c, observers.c, workers.c, and below them stats.c
 *
 * Invariants:
 *   1. saved <= sealed <= saved + 1, and they differ only while a round is with the store.
 *   2. The commands of one player, or of one room, are answered once each and in order, but for
 *      one that is refused as overload on arrival.
 *   3. A queue that holds a command is stalled, and a stalled queue is in `app.stalled` once.
 *   4. A client's `waiting` counts the parked commands that name it.
 *   5. A queue has at most one read of its own with the store, and runs nothing meanwhile.
 *   6. A link that has a room has a client, which is one of that room's subscribers.
 *   7. A room or player is unloaded only while no round is with the store, and only if no command,
 *      read or client refers to it. */
#pragma once

#include "app/runtime.h"
#include "base/buffer.h"
#include "base/log.h"
#include "world/world.h"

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

/* What a player's command must learn from the store before it can run. */
struct needed_read {
    read_function *work;
    const char *subject, *detail;
};

/* A command that waits. The top of scheduler.c draws its states. */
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
    /* One that the store does not have counts as loaded, and may then be created. */
    enum residence { RESIDENCE_UNKNOWN, RESIDENCE_LOADED, RESIDENCE_UNLOADABLE } residence;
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
    struct needed_read needed;       /* Only until the scheduler has asked for it. */
    const struct round_read *answer; /* Only while the queue resumes from it. */
    char id[];
};

/* A client that gets a room's events. */
struct subscriber {
    struct client *client;
    int links,
        pose_links; /* Its players in the room, or 1 for a watcher; and those wanting poses. */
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
    uint64_t sealed,
        saved; /* The numbers of the last rounds that went to the store, and came back. */
    int64_t next_commit_ms;
    size_t tasks_out;
    struct query_task *queries[READ_CLASS_COUNT]; /* Queues. The first of each is running. */

    int64_t now_ms;         /* As of the last clock_advance(). */
    int64_t system_lead_ms; /* Of the system's clock over ours, when last looked at. */
    int64_t upkeep_ms, prune_ms, clock_saved_ms;
    int64_t throttle_end_ms; /* When the first queue that is throttled may go on, or 0. */
    int64_t horizon_ms;      /* Every room with a timer due by then is resident, or on its way. */
    bool resume_wanted, turn_wanted, winding_down, halted;
    struct player_info player_read; /* What the last reply to an admin borrows. */
    struct buffer receipt_text;
    struct app_stats stats;
    struct log_limit refusal_log, fault_log;
};

void histogram_add(struct histogram *histogram, int64_t ms);

/* Saves records and loads them back. This is all that the rest of the service knows of a database:
 * sqlite/ and postgres/ are the two backends, and backend.h is what each defines.
 * A store belongs to one thread at a time, and is the only writer of its data.
 * After any call on a store fails, store_error() says why, and every later call fails too. */
#pragma once

#include "model/query.h"
#include "model/record.h"

struct store;

struct store_options {
    const char *directory;   /* Made if missing, and locked against other servers. */
    const char *file_system; /* NULL, or the name of a simulated one that a test has installed. */
    const char *database;    /* PostgreSQL's URL, in which case there is no folder; or NULL. */
    const char *password;    /* For that, or NULL. */
    const char *peer;        /* With a `database`: HOST:PORT, where other nodes reach this one. */
    /* With a `peer`. A node is refused if one that is running would accept neither of them. */
    const char *token_secret, *previous_token_secret;
    int backups_kept; /* By QUERY_BACKUP; 0 keeps them all. */
};

/* Creates or migrates the database. NULL, with a sentence in `error`, if it cannot be used. */
struct store *store_open(const struct store_options *options, char *error, size_t error_size);
void store_close(struct store *store);
const char *store_error(const struct store *store);

/* Notes that the server has started, and mends saved deadlines: no downtime counts against an
 * absent player or an empty room, and none has more time left than at the last commit. `gap_ms` is
 * how far the clock has moved since that commit, and is negative if it went back. Call it before
 * any load. */
bool store_begin_run(struct store *store, int64_t now_ms, int64_t *gap_ms);
/* The run's steady clock and the system's, for the next commit to save, even one of no records. */
void store_set_clock(struct store *store, int64_t now_ms, int64_t system_ms);

/* Applies the records in order, as one transaction, and syncs it. References between records need
 * hold only at its end. On failure the outcome is unknown, and the store must not be used again.
 * The feed's events, receipts, revisions and the admin's log are never `deleted`. */
bool store_commit(struct store *store, const struct records *records);
/* Does the backend's own upkeep, if any is due. A commit begins with this, so calling it between
 * commits only gets it out of their way. */
void store_maintain(struct store *store);

/* Loads append to `into`, in this order of kinds: room, players, objects, instances, facts, timers.
 * An instance may come before the one that it is inside. Finding nothing is no failure. */

/* The room, all that is in it, and the players who are in it with all that is theirs. */
bool store_load_room(struct store *store, const char *room, struct records *into);
/* The player and all that is theirs; if they are in a room, what store_load_room() gives. */
bool store_load_player(struct store *store, const char *player, struct records *into);
/* What the shared store or mailbox holds, and its facts. One that was never used gives nothing. */
bool store_load_shared_store(struct store *store, const char *address, struct records *into);
/* The newest revision, if there is one. */
bool store_load_content(struct store *store, struct records *into);
/* Accounts and credentials. */
bool store_load_access(struct store *store, struct records *into);
bool store_load_webhook(struct store *store, const char *id, struct records *into);
bool store_load_receipt(struct store *store, const char *scope, const char *key,
                        struct records *into);

/* Each key that the scope has a receipt for, as hash_text(0, key) cut to 32 bits. One that was
 * saved twice may come twice. */
typedef VEC(uint32_t) key_hash_vec;
bool store_load_key_hashes(struct store *store, const char *scope, key_hash_vec *into);

/* The id of the former guest who signs in by `login`, or "". */
bool store_find_linked_player(struct store *store, const char *login,
                              char player[PLAYER_ID_BYTES_MAX + 1]);

/* What has become of an instance. The strings are in `arena`. */
bool store_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                     struct arena *arena);

/* These three append room records alone. */
/* Of a group's copies of a layout, the oldest that has players, or else the oldest. Age goes by
 * `created_ms`, then by `id` as strcmp() orders it. */
bool store_find_room(struct store *store, const char *group, const char *layout,
                     struct records *into);
/* Those with a timer due in (after_ms, until_ms]. Their players' own timers do not count. */
bool store_find_due_rooms(struct store *store, int64_t after_ms, int64_t until_ms,
                          struct records *into);
bool store_find_occupied_rooms(struct store *store, struct records *into);

bool store_count_owned_rooms(struct store *store, const char *player, int *count);

/* How long things are kept, counting only the time that the server runs; 0 is for ever. */
struct retention {
    int64_t history_ms; /* The ledger, the event feed and the admin's log. */
    int64_t receipt_ms;
    int64_t guest_ms; /* Since a guest was last seen. */
};

/* Deletes a bounded amount of old history and receipts, in a transaction of its own, and leaves
 * the audit able to add up. Sets *more if there is more to delete. */
bool store_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                 bool *more);
/* What has a stamp before this was stamped more than `kept_ms` of running time ago. */
int64_t store_cutoff_ms(const struct store *store, int64_t kept_ms, int64_t now_ms);
/* Appends player records: a few guests, in no room, who were last seen before `before_ms`. One
 * whose ban lasts beyond then is left out, since their token would bring them back without it. */
bool store_find_stale_guests(struct store *store, int64_t before_ms, struct records *into);

/* Does a bounded part of the rewriting of history that a saved erasure asks for, in a transaction
 * of its own. Until all is done, nothing is pruned and the audit is refused. */
enum erase_progress {
    ERASE_IDLE, /* There was nothing to do. */
    ERASE_GOING_ON,
    ERASE_DONE,
    ERASE_DONE_AND_COMPACTED, /* No deleted bytes remain in the files either. */
};
bool store_erase_some(struct store *store, enum erase_progress *progress);

/* Answers on a read-only connection of its own. Safe on any thread, beside the store's own. */
void store_query(const struct store_options *options, const struct query *query,
                 struct answer *answer);

/* Latch backs up and restores only a data folder. */
#define POSTGRES_HAS_BACKUPS                                                                       \
    "This game is in PostgreSQL. Back it up and restore it with PostgreSQL's own tools, such as "  \
    "pg_dump or continuous archiving."

/* For after PostgreSQL has been restored: expires every event cursor. No node may be running. */
bool store_draw_timeline(const struct store_options *options, char *error, size_t error_size);

/* Makes a checked copy at `path`, which must not exist. Safe beside a running server. */
bool store_backup(const struct store_options *options, const char *path, char *error,
                  size_t error_size);

struct restore_result {
    char replaced[1024]; /* Where the database that was there is kept, or "". */
    char error[512];
};

/* Checks the backup at `path`, and makes a copy of it the database. No server may be running. */
bool store_restore(const struct store_options *options, const char *path, int64_t now_ms,
                   struct restore_result *result);

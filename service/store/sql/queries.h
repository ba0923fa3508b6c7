/* Answers the queries of model/query.h on either database. A backend supplies the connection, the
 * snapshot, and its own way to find ledger entries. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "store/sql/database.h"
#include "store/sql/tables.h"

typedef VEC(int64_t) seq_vec;

struct instance_entries {
    const char *id;
    seq_vec seqs; /* Of those that have not been pruned, oldest first. */
    bool whole;   /* Until it is, `seqs` has only some, in no order. */
    size_t taken; /* For the caller. It starts at 0. */
};

/* For reading one snapshot. It starts as `{database, indexes}`. */
struct ledger_index {
    struct database *database;
    const struct ledger_indexes *indexes;
    struct map by_id;
    struct arena arena;
    bool has_unindexed; /* SQLite's entries that no index has yet have been read into `by_id`. */
};

/* The ledger and money entries by which a player gained or lost something. What lies in their
 * mailbox is theirs, and a move between two places of their own is neither. */
struct player_search {
    const char *player;
    const char *item;   /* Or NULL for any, and for money. */
    int64_t before_seq; /* The last that an earlier search gave, or INT64_MAX. */
    int64_t since_ms, until_ms;
    size_t most;
};

/* An entry names an instance as its `instance`, `other` or `remakes`. */
struct ledger_indexes {
    /* Adds to `seqs` the rest of those that name the instance. */
    void (*list_entries)(struct ledger_index *index, struct instance_entries *entries);
    /* Selects the newest of them, or the newest that gave that instance its traits. */
    struct statement *(*last_entry)(struct ledger_index *index, const char *id, bool with_traits);
    /* Newest first. */
    void (*search_player)(struct database *database, const struct player_search *search,
                          seq_vec *into);
    /* Whether they list exactly what they should. NULL if the database keeps them itself. */
    bool (*are_whole)(struct database *database);
};

/* Any kind but the two about backups. Call it in a transaction that reads one snapshot. */
void query_answer(struct database *database, const struct ledger_indexes *indexes,
                  const struct query *query, struct answer *answer);
/* If the database has failed, puts a refusal in place of the answer. */
void query_end(const struct database *database, struct answer *answer);

/* As store_find_fate() gives it. */
struct stack_fate fate_with_traits(struct database *database, const struct ledger_indexes *indexes,
                                   const char *instance, struct arena *arena);

/* Of the newest event that has been numbered, whether or not it has been pruned. */
int64_t ledger_last_seq(struct database *database);
/* Events up to this seq have been pruned. */
int64_t ledger_pruned_through(struct database *database);

/* ---- queries/instance_entries.c ---- */
/* The same for each call with one id, until the index is closed. Never NULL. */
struct instance_entries *ledger_index_find(struct ledger_index *index, const char *id);
/* The same, without making it whole. */
struct instance_entries *ledger_index_entries(struct ledger_index *index, const char *id);
void ledger_index_close(struct ledger_index *index);
int seq_compare(const void *a, const void *b);
/* A JSON array, in place of what the buffer had. */
struct sql_value as_seqs(struct buffer *json, const int64_t *seqs, size_t count);

/* ---- What the files of queries/ and players/ share ---- */
/* One query being answered. */
struct query_run {
    struct database *database;
    const struct ledger_indexes *indexes;
    const struct query *query;
    struct answer *answer;
    struct search {
        struct row_filter filter;
        const char *folded; /* The query's `search`, by text_fold(); or NULL. */
        text_list columns;
    } search;
};

/* PostgreSQL cannot fold case and accents as text_fold() does, so its contains() passes all text
 * that is not ASCII. This keeps the rows that do have the search in one of the columns, up to a
 * page and one more. */
struct statement *query_search(struct query_run *run, struct statement *rows, text_list columns);

/* Of an answer's row that is an event. */
int64_t seq_of_row(const struct answer_row *row);
int rows_by_seq(const void *a, const void *b);

/* A destroyed stack has no traits. */
struct stack_fate fate_find(struct ledger_index *index, const char *instance, struct arena *arena);
/* The id of the player whose id or login is the query's `id`. NULL, having refused, if nothing is
 * known of one. */
const char *player_find(struct query_run *run);

void admin_log_answer(struct query_run *run);
void leases_answer(struct query_run *run);
void audit_answer(struct query_run *run);
void history_answer(struct query_run *run);
void player_history_answer(struct query_run *run);
void mentions_answer(struct query_run *run);
void player_export_answer(struct query_run *run);
void feed_answer(struct query_run *run);
void feed_count_answer(struct query_run *run);
void economy_answer(struct query_run *run);
void economy_days_answer(struct query_run *run);

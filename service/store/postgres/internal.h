/* An open store, and what the files that implement store/store.h on PostgreSQL share. */
#pragma once

#include "store/backend.h"
#include "store/postgres/connection.h"
#include "store/postgres/writers.h"
#include "store/sql/upkeep.h"

struct postgres_store {
    struct store base;
    struct store_options options; /* For connecting again. Its text is in `arena`. */
    struct arena arena;

    struct node_record node; /* As it was last saved. Its id is 0 until it has been added. */
    int64_t round;           /* The last that was acknowledged. */
    int64_t acquisition;     /* The last attempt that was sent. */
    int64_t searched_freed;  /* See store_find_unleased_rooms(). */
    struct cluster_news news;
    int64_t tidied_ms;                         /* By the database's clock. */
    int64_t failure_logged_ms, reconnected_ms; /* By a steady one. */
    struct erasing erasing;

    struct written_rows rows[TABLE_COUNT][WRITER_VERB_COUNT]; /* Empty between commits. */
};

static inline struct postgres_store *postgres_of(struct store *store) {
    return CONTAINER_OF(store, struct postgres_store, base);
}

/* ---- recovery.c ---- */
/* The backend's `recover`. */
bool postgres_recover(struct store *store);

/* ---- nodes.c ---- */
void postgres_add_node(struct postgres_store *store, const struct store_options *options);
/* Marks this node dead, if that can be done without waiting. */
void postgres_leave(struct postgres_store *store);
bool postgres_begin_run(struct store *store, int64_t now_ms, int64_t *gap_ms);
/* Begins a transaction that fails if this node has been taken over, and holds a takeover off until
 * it ends. It must be safe to do twice, in `do { ... } while (store_retries(store))`. */
void postgres_begin_fenced(struct store *store);
/* From a column that cluster_news() gave. A NULL `row` changes nothing. */
void postgres_take_news(struct postgres_store *store, const PGresult *row, int column);

/* ---- commit.c ---- */
bool postgres_commit(struct store *store, const struct records *records);

/* ---- leases.c ---- */
/* If there are lease records, adds a comma and the call that saves them. */
void postgres_add_lease_changes(struct postgres_store *store, const struct records *records,
                                struct call *call);

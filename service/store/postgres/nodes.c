/* A node's row: joining the cluster, leaving it, and taking over from another. */
#include "store/leases.h"
#include "store/postgres/internal.h"

#include <sodium.h>
#include <uv.h>

enum { SECRET_CHECK_SIZE = 2 * crypto_generichash_BYTES_MIN + 1 };
enum { TAKEOVER_ATTEMPTS = 3, STRAGGLER_WAIT_MS = 1500, STRAGGLER_POLL_MS = 100 };

int64_t store_node(const struct store *store) {
    if (store->backend->recover != postgres_recover) return 0;
    return postgres_of((struct store *)store)->node.id;
}

struct cluster_news store_news(const struct store *store) {
    return postgres_of((struct store *)store)->news;
}

void postgres_take_news(struct postgres_store *store, const PGresult *row, int column) {
    if (!row) return;
    int64_t figures[4] = {0};
    call_read_integers(row, column, figures, COUNT_OF(figures));
    store->news = (struct cluster_news){figures[0], figures[1], figures[2], figures[3]};
}

/* Tells whether two nodes have the same secret, and nothing else of it. NULL for none. */
static struct sql_value secret_check(char text[SECRET_CHECK_SIZE], const char *secret) {
    static const unsigned char purpose[] = "latch: the check of a node's token secret";
    if (!secret) return as_text(NULL);
    unsigned char hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret, strlen(secret), purpose,
                       sizeof purpose - 1);
    return as_text(sodium_bin2hex(text, SECRET_CHECK_SIZE, hash, sizeof hash));
}

/* Nodes start one at a time. */
#define LOCK_STARTS "SELECT 1 FROM latch_format FOR UPDATE"

/* While a secret is being replaced, one of two nodes has the other's as its previous one. */
void postgres_add_node(struct postgres_store *store, const struct store_options *options) {
    struct database *database = &store->base.database;
    char texts[2][SECRET_CHECK_SIZE];
    struct sql_value current = secret_check(texts[0], options->token_secret);
    struct sql_value previous = secret_check(texts[1], options->previous_token_secret);
    database_script(database, "BEGIN; SELECT begin_call()");
    SQL_RUN(database, LOCK_STARTS);
    struct statement *stranger =
        SQL(database,
            "SELECT id, peer FROM nodes WHERE NOT dead AND expires_ms >= clock_ms()"
            " AND ?1 <> ALL (secret_checks) AND secret_checks[1] IS DISTINCT FROM ?2"
            " AND cardinality(secret_checks) > 0 AND ?1 IS NOT NULL",
            current, previous);
    while (database_row(database, stranger))
        database_fail(database,
                      "LATCH_TOKEN_SECRET is not that of node %s, which is running at %s. Every "
                      "node needs the same one. To change it, give the old one as "
                      "LATCH_TOKEN_SECRET_PREVIOUS.",
                      column_text(stranger, 0), column_text(stranger, 1));
    SQL_RUN(database, "DELETE FROM nodes WHERE dead AND expires_ms < clock_ms() - 60000");
    int64_t id = SQL_INTEGER(
        database,
        "INSERT INTO nodes (peer, version, started_ms, expires_ms, secret_checks)"
        " VALUES (?, ?, clock_ms(), clock_ms() + ?, array_remove(ARRAY[?, ?], NULL)) RETURNING id",
        as_text(options->peer), as_text(LATCH_VERSION), as_integer(NODE_EXPIRY_MS), current,
        previous);
    PGresult *news = call_run(&(struct call){0}, "SELECT cluster_news()", database);
    postgres_take_news(store, news, 0);
    PQclear(news);
    if (SQL_RUN(database, "COMMIT")) store->node.id = id;
}

void postgres_leave(struct postgres_store *store) {
    struct database *database = &store->base.database;
    if (store->node.id && PQstatus(database->handle) == CONNECTION_OK &&
        postgres_roll_back(database))
        SQL_RUN(database, "SELECT end_node(?, true)", as_integer(store->node.id));
}

void postgres_begin_fenced(struct store *store) {
    SQL_RUN(&store->database, "BEGIN");
    SQL_RUN(&store->database, "SELECT fence(?)", as_integer(postgres_of(store)->node.id));
}

bool store_load_nodes(struct store *store, struct records *into) {
    struct database *database = &store->database;
    size_t first = into->list.count;
    do {
        into->list.count = first;
        struct statement *row =
            SQL(database, "SELECT id, peer, version, started_ms, expires_ms < clock_ms(), draining,"
                          " load_pct, rooms, players, content_seen, access_seen"
                          " FROM nodes WHERE NOT dead AND peer IS NOT NULL ORDER BY id");
        while (database_row(database, row))
            records_add(into,
                        &(struct record){RECORD_NODE,
                                         .node = {column_integer(row, 0), column_text(row, 1),
                                                  column_text(row, 2), column_integer(row, 3),
                                                  column_int(row, 4), column_int(row, 5),
                                                  column_int(row, 6), column_integer(row, 7),
                                                  column_integer(row, 8), column_integer(row, 9),
                                                  column_integer(row, 10)}});
    } while (store_retries(store));
    return !database->error.failed;
}

/* It gives up after a lost connection, since the other node may only have lost its own too. */
bool store_take_over(struct store *store, int64_t node) {
    struct database *database = &store->database;
    for (int attempt = 0; attempt < TAKEOVER_ATTEMPTS; attempt++) {
        if (SQL_RUN(database, "SELECT end_node(?, false)", as_integer(node))) return true;
        if (postgres_failure_of(database) != FAILURE_CONFLICT) break;
        postgres_roll_back(database);
        if (!SQL_RUN(database, "SELECT end_stalled_calls(?)", as_integer(node))) break;
    }
    return !database->error.failed || store_retries(store);
}

#define OTHERS_IN_RUN " FROM nodes WHERE NOT dead AND ended_ms IS NOT NULL AND id <> ?"

/* The id of another node of the last run, if there are some and every one has expired. */
static int64_t find_straggler(struct store *store) {
    int64_t id;
    do
        id = SQL_INTEGER(&store->database,
                         "SELECT min(id)" OTHERS_IN_RUN " HAVING max(expires_ms) < clock_ms()",
                         as_integer(store_node(store)));
    while (store_retries(store));
    return id;
}

/* They have most likely all crashed, but it may be the database that has just come back. */
static void end_abandoned_run(struct store *store) {
    int waited_ms = 0;
    for (int64_t id; (id = find_straggler(store));) {
        if (waited_ms < STRAGGLER_WAIT_MS) {
            uv_sleep(STRAGGLER_POLL_MS);
            waited_ms += STRAGGLER_POLL_MS;
        } else {
            store_take_over(store, id);
        }
    }
}

bool postgres_begin_run(struct store *store, int64_t now_ms, int64_t *gap_ms) {
    struct database *database = &store->database;
    struct sql_value me = as_integer(store_node(store));
    end_abandoned_run(store);
    *gap_ms = 0;
    do {
        postgres_begin_fenced(store);
        SQL_RUN(database, LOCK_STARTS);
        /* This node is among them if an attempt that seemed to fail was committed. */
        if (SQL_INTEGER(database, "SELECT count(*)" OTHERS_IN_RUN, as_integer(0)))
            runs_load(&store->runs, database);
        else
            *gap_ms = runs_begin(&store->runs, database, now_ms);
        SQL_RUN(database,
                "UPDATE nodes SET ended_ms = ?2, system_ms = ?2, expires_ms = clock_ms() + ?3"
                " WHERE id = ?1",
                me, as_integer(now_ms), as_integer(NODE_EXPIRY_MS));
        SQL_RUN(database, "COMMIT");
    } while (store_retries(store));
    if (database->error.failed) return false;
    runs_set_clock(&store->runs, now_ms, now_ms);
    return true;
}

/* PostgreSQL's part in pruning and erasing: fenced transactions, which may be done twice. */
#include "store/postgres/internal.h"
#include "store/postgres/reading.h"

bool postgres_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                        struct arena *arena) {
    struct database *database = &store->database;
    do {
        database_script(database,
                        "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT begin_reading(true)");
        *fate = fate_with_traits(database, &postgres_indexes, instance, arena);
        database_script(database, "COMMIT");
    } while (store_retries(store));
    return !database->error.failed;
}

/* Pruning adds a player's entries up under their id, so it and an erasure take turns. */
static void begin_upkeep(struct store *store) {
    postgres_begin_fenced(store);
    database_script(&store->database, "SELECT use_indexes(); SELECT FROM bookkeeping FOR UPDATE");
}

bool postgres_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                    bool *more) {
    struct database *database = &store->database;
    do {
        /* Also when nothing is pruned, so that no reader finds a great many waiting. */
        SQL_RUN(database, "SELECT begin_call(), number_batches()");
        begin_upkeep(store);
        struct expired expired = prune_find(database, &store->runs, retention, now_ms);
        *more = expired.more;
        prune_history(database, expired);
        if (expired.event)
            SQL_RUN(database,
                    "DELETE FROM batches WHERE first_seq <= ?1 AND first_seq + events - 1 <= ?1",
                    as_integer(expired.event));
        if (expired.receipt)
            SQL_RUN(database, "DELETE FROM receipts WHERE seq <= ?", as_integer(expired.receipt));
        SQL_RUN(database, "COMMIT");
    } while (store_retries(store));
    return !database->error.failed;
}

void postgres_begin_erasures(struct database *database, const struct records *records,
                             int64_t batch) {
    int64_t events = 0;
    EACH(const struct record, record, records->list) {
        events += record_is_in_feed(record);
        if (record->kind != RECORD_ERASURE) continue;
        erase_from_rooms(database, &record->erasure);
        SQL_RUN(database, "UPDATE erasures SET through_seq = erasure_seq(?, ?) WHERE alias = ?",
                as_integer(batch), as_integer(events), as_text(record->erasure.alias));
    }
}

bool postgres_erase_some(struct store *store, enum erase_progress *progress) {
    struct database *database = &store->database;
    struct erasing *erasing = &postgres_of(store)->erasing;
    bool finished = false; /* By an attempt whose outcome may be unknown. */
    do {
        begin_upkeep(store);
        *progress = erase_slice(database, erasing);
        if (*progress == ERASE_DONE) {
            SQL_RUN(database, "DELETE FROM erasures WHERE alias = ?", as_text(erasing->alias));
            finished |=
                SQL_RUN(database, "UPDATE counters SET value = value + 1 WHERE name = 'history'");
        }
        if (!SQL_RUN(database, "COMMIT") || *progress == ERASE_DONE) erase_free(erasing);
    } while (store_retries(store));
    if (finished && *progress == ERASE_IDLE) *progress = ERASE_DONE;
    return !database->error.failed;
}

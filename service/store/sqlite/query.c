/* Answers each query on a read-only connection of its own. */
#include "store/sqlite/internal.h"

static bool are_whole(struct database *database) {
    return ledger_index_is_whole(database) && player_index_is_whole(database);
}

const struct ledger_indexes sqlite_indexes = {ledger_index_list, ledger_index_last_entry,
                                              player_index_search, are_whole};

/* The two about backups work on any format of the database. */
static void answer_query(struct database *database, const struct store_options *options,
                         const struct query *query, struct answer *answer) {
    int version = database_open_reader(database, options);
    if (database->error.failed) return;
    database_limit(database, query);

    if (query->kind == QUERY_BACKUP)
        backup_make(database, options, query->now_ms, answer);
    else if (query->kind == QUERY_BACKUPS)
        backup_list(&database->error, options, answer);
    else if (version < migration_count())
        database_fail(database, "The database has an older format. `latch serve` migrates it.");
    else if (database_script(database, "BEGIN")) /* One snapshot, which closing ends. */
        query_answer(database, &sqlite_indexes, query, answer);
}

void sqlite_query(const struct store_options *options, const struct query *query,
                  struct answer *answer) {
    struct database database = {0};
    answer_query(&database, options, query, answer);
    database_close(&database);
    query_end(&database, answer);
}

bool sqlite_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                      struct arena *arena) {
    *fate = fate_with_traits(&store->database, &sqlite_indexes, instance, arena);
    return !store->database.error.failed;
}

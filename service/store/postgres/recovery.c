/* Gets a store's connection ready again, after a failure that passes. */
#include "base/log.h"
#include "store/postgres/internal.h"

#include <uv.h>

enum { RECONNECT_PAUSE_MS = 100, LOG_EVERY_MS = 5000 };

static int64_t steady_ms(void) {
    return (int64_t)(uv_hrtime() / 1000000);
}

/* Returns whether it logged. One call may fail many times a second, for as long as an outage. */
static bool log_failure(struct postgres_store *store, const char *event) {
    int64_t now_ms = steady_ms();
    if (store->failure_logged_ms && now_ms < store->failure_logged_ms + LOG_EVERY_MS) return false;
    store->failure_logged_ms = now_ms;
    log_line(LOG_WARN, event, "%s Trying again.", store->base.database.error.message);
    return true;
}

static void reconnect(struct postgres_store *store) {
    struct database *database = &store->base.database;
    bool logged = false;
    do {
        logged |= log_failure(store, "database_lost");
        int64_t pause_ms = store->reconnected_ms + RECONNECT_PAUSE_MS - steady_ms();
        uv_sleep((unsigned)MAX(0, pause_ms));
        store->reconnected_ms = steady_ms();
    } while (!postgres_connect(database, &store->options));
    if (logged) log_line(LOG_INFO, "database_back", "Connected to PostgreSQL again");
}

bool postgres_recover(struct store *base) {
    struct postgres_store *store = postgres_of(base);
    struct database *database = &base->database;
    enum postgres_failure failure = postgres_failure_of(database);
    if (failure == FAILURE_PERMANENT) return false;
    if (failure == FAILURE_CONFLICT) {
        bool timed_out = text_equal(database->sqlstate, "55P03");
        if (timed_out) log_failure(store, "database_locked");
        postgres_roll_back(database);
        if (timed_out) SQL_RUN(database, "SELECT end_stalled_calls(0)");
    }
    if (database->error.failed) reconnect(store);
    return true;
}

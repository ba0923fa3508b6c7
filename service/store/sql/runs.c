#include "store/sql/runs.h"

#include <assert.h>

#define GREATEST DIALECT("max", "greatest")

/* Every column that holds a deadline of the game must be here. An effect of 0 never ends. */
static void bring_deadlines_forward(struct database *database, int64_t by_ms) {
    struct sql_value by = as_integer(by_ms);
    SQL_RUN(database,
            "UPDATE timers SET due_ms = " GREATEST "(due_ms - ?, 1) WHERE kind <> 'expire'", by);
    SQL_RUN(database, "UPDATE player_timers SET due_ms = " GREATEST "(due_ms - ?, 1)", by);
    SQL_RUN(database,
            "UPDATE instances SET spoils_ms = " GREATEST "(spoils_ms - ?, 1) WHERE spoils_ms > 0",
            by);
    SQL_RUN(database, "UPDATE objects SET created_ms = created_ms - ? WHERE origin = 'dropped'",
            by);
    SQL_RUN(database,
            "UPDATE player_facts SET value = " GREATEST "(value - ?, 1)"
            " WHERE kind IN ('effect', 'cooldown') AND value > 0",
            by);
    SQL_RUN(database,
            "UPDATE room_facts SET value = " GREATEST
            "(value - ?, 1) WHERE kind = 'cooldown' AND value > 0",
            by);
}

/* Nobody could come back while the server was down. An empty room keeps the time that it had left,
 * and each player who is in a room is given a new timer when that loads. */
static void pause_absence_timers(struct database *database, int64_t gap_ms) {
    SQL_RUN(database,
            "UPDATE timers SET due_ms = " GREATEST "(due_ms + ?, 1) WHERE kind = 'expire'",
            as_integer(gap_ms));
    SQL_RUN(database, "DELETE FROM timers WHERE kind = 'rejoin'");
}

void runs_load(struct runs *runs, struct database *database) {
    runs->list.count = 0;
    struct statement *row =
        SQL(database, "SELECT started_ms, ended_ms, system_ms FROM runs ORDER BY number");
    while (database_row(database, row)) {
        struct run run = {column_integer(row, 0), column_integer(row, 1)};
        VEC_PUSH(runs->list, run);
        runs->system_ms = column_integer(row, 2);
    }
}

int64_t runs_begin(struct runs *runs, struct database *database, int64_t now_ms) {
    runs_load(runs, database);
    int64_t gap_ms = 0;
    if (runs->list.count) {
        gap_ms = now_ms - runs->list.at[runs->list.count - 1].ended_ms;
        /* If the system's clock was set back during the last run, it knows the downtime better. */
        int64_t down_ms = MAX(0, MAX(gap_ms, now_ms - runs->system_ms));
        if (down_ms > gap_ms) bring_deadlines_forward(database, down_ms - gap_ms);
        pause_absence_timers(database, gap_ms);
    }
    struct run run = {now_ms, now_ms};
    VEC_PUSH(runs->list, run);
    runs->system_ms = now_ms;
    SQL_RUN(database, "INSERT INTO runs (started_ms, ended_ms, system_ms) VALUES (?1, ?1, ?1)",
            as_integer(now_ms));
    return gap_ms;
}

void runs_set_clock(struct runs *runs, int64_t now_ms, int64_t system_ms) {
    assert(runs->list.count);
    runs->list.at[runs->list.count - 1].ended_ms = now_ms;
    runs->system_ms = system_ms;
}

struct recent_stamps runs_recent_stamps(const struct runs *runs, int64_t running_ms,
                                        int64_t now_ms) {
    struct recent_stamps recent = {now_ms, now_ms, now_ms};
    if (!runs->list.count) recent.from_ms -= running_ms;
    for (size_t i = runs->list.count; i-- > 0;) {
        struct run run = runs->list.at[i];
        recent.ahead_until_ms = MAX(recent.ahead_until_ms, run.ended_ms);
        if (running_ms < 0) continue;
        int64_t from_ms = run.ended_ms - running_ms;
        recent.from_ms = MIN(recent.from_ms, i ? MAX(from_ms, run.started_ms) : from_ms);
        recent.until_ms = MAX(recent.until_ms, run.ended_ms);
        running_ms -= run.ended_ms - run.started_ms;
    }
    return recent;
}

/* Answers the two queries about the economy, from its running totals alone. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

// clang-format off
/* The rows of the thing ?1, ?2, from the day ?3 to the day ?4. The table is ordered by
 * day, so this hops from each day that has any rows to the next. */
#define DAYS_OF_THING(columns) \
    "WITH RECURSIVE busy (busy_day) AS (SELECT min(day) FROM economy_days WHERE day >= ?3" \
    "  UNION ALL SELECT (SELECT min(day) FROM economy_days WHERE day > busy_day) FROM busy WHERE busy_day < ?4)" \
    " SELECT " columns " FROM busy CROSS JOIN " \
    DIALECT("economy_days WHERE " OF_THAT_DAY " AND", \
            "LATERAL (SELECT * FROM economy_days WHERE " OF_THAT_DAY " OFFSET 0) AS days WHERE") \
    " busy_day <= ?4"
#define OF_THAT_DAY "day = busy_day AND type = ?1 AND id = ?2"

/* A page's key is the type, a '/' and the id. */
static const char list_sql[] =
    "SELECT type || '/' || id, type, id, amount FROM economy"
    " WHERE (type, id) > (substr(?1, 1, " GREATEST "(instr(?1, '/') - 1, 0)), substr(?1, instr(?1, '/') + 1))"
    " AND (?3 IS NULL OR type = ?3) AND contains(id, ?4)"
    " ORDER BY type, id" SEARCH_LIMIT("?2", "?4");
static const char *const searched[] = {"id"};
// clang-format on

static struct statement *bind_days(struct database *database, const char *sql,
                                   const struct supply *thing, int64_t first_day,
                                   int64_t last_day) {
    return SQL(database, sql, as_text(supply_type_names[thing->type]), as_text(thing->id),
               as_integer(first_day), as_integer(last_day));
}

static struct turnover turnover_of(struct database *database, const struct supply *thing,
                                   int64_t first_day, int64_t last_day) {
    struct turnover sum = {0};
    struct statement *row =
        bind_days(database, DAYS_OF_THING("sum(made), sum(destroyed)"), thing, first_day, last_day);
    while (database_row(database, row))
        sum = (struct turnover){column_real(row, 0), column_real(row, 1)};
    return sum;
}

void economy_answer(struct query_run *run) {
    const struct query *query = run->query;
    struct answer *answer = run->answer;
    const char *after = cursor_page_start(query, answer);
    if (!after) return;
    struct statement *row =
        SQL(run->database, list_sql, as_text(after), as_integer(cursor_page_size(query) + 1),
            as_text(supply_type_names[query->supply]), as_text(run->search.folded));
    query_search(run, row, (text_list){searched, COUNT_OF(searched)});
    while (database_row(run->database, row)) {
        bool is_item = text_equal(column_text(row, 1), supply_type_names[SUPPLY_ITEM]);
        struct supply thing = {is_item ? SUPPLY_ITEM : SUPPLY_CURRENCY,
                               arena_text(&answer->arena, column_text(row, 2)),
                               column_real(row, 3)};
        thing.turnover = turnover_of(run->database, &thing, query->days.first, query->days.last);
        VEC_PUSH(answer->rows,
                 (struct answer_row){.supply = thing,
                                     .key = arena_text(&answer->arena, column_text(row, 0))});
    }
    cursor_page_end(query, answer);
    answer->economy.days = query->days;
}

static struct supply_day read_day(struct query_run *run, int64_t number) {
    struct arena *arena = &run->answer->arena;
    struct supply_day day = {number};
    VEC(struct cause_turnover) causes = {0};
    struct statement *row = bind_days(run->database,
                                      "SELECT cause, made, destroyed FROM economy_days"
                                      " WHERE type = ?1 AND id = ?2 AND day = ?3 ORDER BY cause",
                                      &run->answer->economy.supply, number, number);
    while (database_row(run->database, row)) {
        struct turnover turnover = {column_real(row, 1), column_real(row, 2)};
        VEC_PUSH(causes, (struct cause_turnover){arena_text(arena, column_text(row, 0)), turnover});
        day.turnover.made += turnover.made;
        day.turnover.destroyed += turnover.destroyed;
    }
    day.causes.count = causes.count;
    if (causes.count)
        day.causes.at = arena_copy(arena, causes.at, causes.count * sizeof *causes.at);
    VEC_FREE(causes);
    return day;
}

void economy_days_answer(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    struct day_range days = answer->economy.days = run->query->days;
    struct supply *thing = &answer->economy.supply;
    *thing = (struct supply){run->query->supply, arena_text(&answer->arena, run->query->id)};
    struct statement *row = SQL(database, "SELECT amount FROM economy WHERE type = ? AND id = ?",
                                as_text(supply_type_names[thing->type]), as_text(thing->id));
    while (database_row(database, row)) thing->exists = column_real(row, 0);
    thing->turnover = turnover_of(database, thing, days.first, days.last);
    answer->economy.since_ms = SQL_INTEGER(database, "SELECT economy_since_ms FROM bookkeeping");

    for (int64_t day = days.first; day <= days.last; day++)
        VEC_PUSH(answer->rows, (struct answer_row){.day = read_day(run, day)});
    /* Backwards from the present, which is near to most ranges. */
    struct turnover later = turnover_of(database, thing, days.last + 1, INT64_MAX);
    double exists = thing->exists - (later.made - later.destroyed);
    for (size_t i = answer->rows.count; i-- > 0;) {
        struct supply_day *day = &answer->rows.at[i].day;
        day->exists = exists;
        exists -= day->turnover.made - day->turnover.destroyed;
    }
}

/* Among a hundred thousand events, a page reads about as many rows as it gives, whether or not the
 * planner has figures for the tables. */
#include "store/postgres/connection.h"
#include "store/postgres/reading.h"
#include "store/sql/upkeep.h"
#include "unit/store/fixture.h"

enum { PLAYERS = 10000, MOVES = 90000, PER_ROUND = 50, ROWS_READ_MAX = 2500 };

/* Each player gets a gem, and then ada picks up and drops one of a few. Only the last event is an
 * emit. */
static void play(struct fixture *fixture) {
    struct arena names = {0};
    for (int i = 0; i < PLAYERS; i++) {
        const char *player = arena_format(&names, "p%05d", i);
        const char *store = arena_format(&names, "bank/k%05d", i);
        ADD(fixture, PLAYER, player, .id = player);
        ADD(fixture, FACT, fact, player, .kind = FACT_BAN, .name = "ban");
        stack_create(fixture, arena_format(&names, "g%05d", i), i % 100 ? "gem" : "ruby", 1,
                     i % 2 ? stashed(player, 0) : (struct location){PLACE_STORE, .store = store});
        ADD(fixture, ADMIN_LOG, admin_log, fixture->now_ms, "ada", "PUT /rules", "{}");
        if (i % PER_ROUND == PER_ROUND - 1) fixture_commit(fixture);
    }
    struct instance_record coin;
    for (int i = 0; i < MOVES; i++) {
        fixture->now_ms++;
        if (i % 100 == 0)
            coin = stack_create(fixture, arena_format(&names, "c%d", i / 100), "coin", 1,
                                in_crate(i / 100));
        else
            stack_move(fixture, &coin, i % 2 ? carried("ada", i / 100) : in_crate(i / 100));
        if (i % PER_ROUND == PER_ROUND - 1) fixture_commit(fixture);
    }
    ADD(fixture, EMIT, emit, "rare");
    fixture_commit(fixture);
    arena_free(&names);
}

/* Of tables and of indexes, since the connection last reported. */
static int64_t rows_read(struct database *database) {
    return SQL_INTEGER(database, "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class"
                                 " WHERE relnamespace = current_schema()::regnamespace");
}

static int64_t begin_counting(struct database *database) {
    database_script(database, "BEGIN; SELECT begin_reading(true)");
    return rows_read(database);
}

static void assert_read_few(struct database *database, int64_t before, const char *what,
                            int64_t most) {
    int64_t count = rows_read(database) - before;
    if (!database_script(database, "ROLLBACK")) fail_msg("%s: %s", what, database->error.message);
    if (count > most) fail_msg("%s read %lld rows.", what, (long long)count);
}

static void assert_cheap(struct database *database, struct query query, const char *what) {
    struct answer pages[2] = {0};
    for (int page = 0; page < 2 && (!page || (query.after = pages[0].next)); page++) {
        int64_t before = begin_counting(database);
        query_answer(database, &postgres_indexes, &query, &pages[page]);
        assert_read_few(database, before, what, ROWS_READ_MAX);
        if (!pages[page].rows.count) fail_msg("%s gave nothing.", what);
    }
    answer_free(&pages[0]);
    answer_free(&pages[1]);
}

#define CHEAP(KIND, ...)                                                                           \
    assert_cheap(database, (struct query){QUERY_##KIND, __VA_ARGS__}, #KIND " " #__VA_ARGS__)

static void assert_all_cheap(struct database *database, const char *middle) {
    CHEAP(EVENTS, );
    CHEAP(EVENTS, .after = middle);
    CHEAP(EVENTS, .after = middle, .player = "ada");
    CHEAP(EVENTS, .types = FEED_EMITS);
    CHEAP(HISTORY, .id = "c7");
    CHEAP(PLAYER_HISTORY, .id = "ada");
    CHEAP(PLAYER_HISTORY, .id = "p00001");
    CHEAP(PLAYERS, );
    CHEAP(PLAYERS, .id = "p09999");
    CHEAP(PLAYERS, .room = "hall");
    CHEAP(ROOMS, );
    CHEAP(INSTANCES, );
    CHEAP(INSTANCES, .item = "ruby");
    CHEAP(INSTANCES, .item = "gem");
    CHEAP(INSTANCES, .player = "p09999");
    CHEAP(INSTANCES, .store = "bank", .key = "k09998");
    CHEAP(ITEM_COUNTS, .player = "p09999");
    CHEAP(ITEM_COUNTS, .item = "ruby");
    CHEAP(STORE_KEYS, .id = "bank");
    CHEAP(ADMIN_LOG, );
    CHEAP(ECONOMY, );

    int64_t before = begin_counting(database);
    struct expired expired =
        prune_find(database, &(struct runs){0}, &(struct retention){1}, INT32_MAX);
    assert_true(expired.event && expired.more);
    prune_history(database, expired);
    assert_read_few(database, before, "A pass of pruning", 10 * (int64_t)ROWS_READ_MAX);
}

FIXTURE_TEST(no_page_costs_more_for_a_long_history) {
    play(fixture);
    char middle[64];
    text_format(middle, sizeof middle, "%.17s50000",
                json_text(ASK(fixture, EVENTS, ), "cursor", ""));
    ASK(fixture, ECONOMY, );

    struct database database = {0};
    assert_true(postgres_connect(&database, &fixture->options));
    assert_all_cheap(&database, middle);
    database_script(&database, "ANALYZE");
    assert_all_cheap(&database, middle);
    postgres_disconnect(&database);
}

int main(void) {
    const struct CMUnitTest tests[] = {fixture_test(no_page_costs_more_for_a_long_history)};
    return cmocka_run_group_tests_name("postgres/query_cost", tests, NULL, NULL);
}

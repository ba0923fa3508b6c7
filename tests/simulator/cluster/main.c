/* Plays a cluster through faults, and then lets it settle and checks it. See ../simulator.mk. */
#include "base/buffer.h"
#include "base/log.h"
#include "base/text.h"
#include "simulator/census.h"
#include "simulator/cluster/nodes.h"
#include "simulator/cluster/tally.h"
#include "simulator/cluster/users.h"
#include "simulator/run.h"
#include "unit/store/postgres.h"

#include <stdio.h>

/* A tick is about 15 ms. */
enum { TICKS_PER_RUN = 4000, TICKS_PER_FAULT = 250, TICKS_PER_READ = 100, TICKS_PER_AUDIT = 1000 };
enum { TICKS_PER_EDIT = 400, SETTLE_MS_MAX = 30000 };

static int64_t ticks;

static void tick(const char *stage, bool playing) {
    run_step(++ticks, stage);
    users_tick(playing);
    nodes_tick();
    if (ticks % TICKS_PER_READ == 0) tally_follow_feed();
    if (ticks % TICKS_PER_AUDIT == 0) tally_audit();
}

static uint64_t play(uint64_t seed, const char *pack, bool tracing) {
    static struct test_database database;
    test_database_create(&database);
    run_begin(seed, tracing);
    ticks = 0;
    nodes_open(database.url, pack);
    tally_open(database.url);
    while (ticks < TICKS_PER_RUN) {
        tick("faults", true);
        if (!roll(TICKS_PER_FAULT)) nodes_cause_fault();
        if (!roll(TICKS_PER_EDIT)) nodes_edit_content();
    }

    nodes_heal();
    for (int64_t end_ms = nodes_now_ms() + SETTLE_MS_MAX; !users_are_done(); tick("healing", false))
        REQUIRE(nodes_now_ms() < end_ms, KEEPS_RUNNING, "A request waits, with no fault left.");
    users_disconnect();
    const char *held;
    for (int64_t end_ms = nodes_now_ms() + SETTLE_MS_MAX; !tally_all_is_released(&held);) {
        REQUIRE(nodes_now_ms() < end_ms, LIVE_HOLDER, "The %s outlasts every user.", held);
        for (int i = 0; i < TICKS_PER_READ; i++) tick("emptying", false);
    }
    REQUIRE(nodes_agree_on_content(), KEEPS_RUNNING, "A node has not taken up the last edit.");
    nodes_close();
    users_close();
    uint64_t hash = tally_close();
    test_database_drop(&database);
    return hash;
}

int main(int count, char **arguments) {
    struct buffer pack = {0};
    if (count < 4 || !buffer_add_file(&pack, arguments[1])) {
        fputs("Usage: simulator CONTENT FIRST_SEED RUNS [trace|quiet]\n", stderr);
        return 2;
    }
    unsigned long long first = strtoull(arguments[2], NULL, 10),
                       runs = strtoull(arguments[3], NULL, 10);
    const char *mode = count > 4 ? arguments[4] : "";
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    run_set_make_target("simulate-cluster");
    for (unsigned long long seed = first; seed < first + runs; seed++) {
        unsigned long long hash = play(seed, buffer_text(&pack), text_equal(mode, "trace"));
        printf("Seed %llu passed on %d nodes. The feed's hash is %016llx.\n", seed, NODE_COUNT,
               hash);
    }
    if (!text_equal(mode, "quiet")) census_print();
    buffer_free(&pack);
    return 0;
}

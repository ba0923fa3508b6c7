/* Plays seeded games against the real world, app and store, and checks the promises after each
 * step.
 *
 *     simulator DATA_DIRECTORY FIRST_SEED RUNS [trace|quiet]
 *
 * Each run has its own seed and database, and plays the same way every time. */
#include "simulator/admins.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/connection.h"
#include "simulator/coverage.h"
#include "simulator/dealing/stores.h"
#include "simulator/machine.h"
#include "simulator/model/ledger.h"
#include "simulator/model/model.h"
#include "simulator/players.h"
#include "simulator/probes/hog.h"
#include "simulator/probes/probes.h"
#include "simulator/properties.h"
#include "simulator/restarts.h"
#include "simulator/retries.h"
#include "simulator/run.h"
#include "simulator/scenario.h"
#include "simulator/world_checks.h"

#include <stdio.h>

/* Fewer runs than that may miss a case by chance. */
enum { STEPS_PER_RUN = 16000, RUNS_TO_COVER_ALL = 6 };
enum { STAGED_DEALS = 150 };

/* So that a sanitizer's report is followed by the seed. */
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers name these.
const char *__asan_default_options(void), *__ubsan_default_options(void);
const char *__asan_default_options(void) {
    return "abort_on_error=1";
}
const char *__ubsan_default_options(void) {
    return "abort_on_error=1:print_stacktrace=1";
}
// NOLINTEND(bugprone-reserved-identifier)

static void pass_time(void) {
    if (chance(20))
        machine_sleep_until_woken();
    else
        machine_pass_ms((int64_t)roll(80));
}

static void stall(void) {
    machine_pass_ms((int64_t)roll(6000));
}

/* Long enough for players to time out, and rooms to be unloaded, woken and expired. */
static void lull(void) {
    connections_close_all();
    for (size_t seconds = 1 + roll(14); seconds > 0; seconds--) {
        size_t loaded = app_stats(machine_app()).rooms_loaded;
        machine_pass_ms(1000);
        if (app_stats(machine_app()).rooms_loaded < loaded)
            census_add("Also", "lulls that shed a room");
        machine_settle();
    }
}

static const struct step {
    const char *name;
    void (*run)(void);
    size_t weight;
} steps[] = {
    {"player", players_act, 13500},
    {"log in", players_log_in, 30},
    {"host", players_host, 120},
    {"hang up", players_hang_up, 150},
    {"act on player", admins_act_on_player, 400},
    {"act on room", admins_act_on_room, 150},
    {"read room", admins_read_room, 300},
    {"intervene", admins_intervene, 40},
    {"return", admins_return, 100},
    {"make hub", admins_make_hub, 40},
    {"clear room", admins_clear_room, 20},
    {"watch room", admins_watch_room, 10},
    {"store admin", stores_administer, 80},
    {"probe", probes_try_one, 260},
    {"deal", probes_try_a_deal, 130},
    {"hog scripts", hog_spend_scripts, 8},
    {"hog timers", hog_set_timers, 4},
    {"edit content", admins_edit_content, 14},
    {"time", pass_time, 2500},
    {"stall", stall, 10},
    {"lull", lull, 4},
    {"store", machine_run_store, 2400},
    {"worker", machine_run_worker, 300},
    {"settle", machine_settle, 20},
    {"set clock", restarts_set_clock, 5},
    {"restart behind", restarts_set_back_under_effect, 1},
    {"restart ahead", restarts_set_ahead_of_guest, 1},
    {"power cut", machine_cut_power, 4},
    {"restart", machine_restart, 2},
};

/* Each run leans its own way, so that what is rare in one is common in another. */
static size_t draw_weights(size_t weights[COUNT_OF(steps)]) {
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) total += weights[i] = steps[i].weight << roll(3);
    return total;
}

static void check(void) {
    world_checks_run();
    model_check();
    claims_check();
    properties_check();
    connections_check();
}

static void play(uint64_t seed, bool tracing) {
    run_begin(seed, tracing);
    size_t weights[COUNT_OF(steps)], total = draw_weights(weights);
    machine_open(scenario_first_pack());
    admins_make_hub();
    machine_settle();
    for (int64_t number = 1; number <= STEPS_PER_RUN; number++) {
        size_t kind = 0;
        for (size_t at = roll(total); at >= weights[kind]; kind++) at -= weights[kind];
        run_step(number, steps[kind].name);
        census_add("Steps", steps[kind].name);
        steps[kind].run();
        if (chance(80)) machine_turn();
        check();
    }
    connections_close_all();
    for (int64_t number = 1; number <= STAGED_DEALS; number++) {
        run_step(STEPS_PER_RUN + number, "staged deal");
        probes_stage_a_deal();
        machine_turn();
        check();
    }
    run_step(STEPS_PER_RUN + STAGED_DEALS + 1, "end");
    if (seed % RUNS_TO_COVER_ALL == 1) hog_fill_a_room();
    if (seed % RUNS_TO_COVER_ALL == 2) restarts_try_the_rare();
    check();
    machine_close();
    retries_clear();
    ledger_forget_recent();
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("Usage: simulator DATA_DIRECTORY FIRST_SEED RUNS [trace|quiet]\n", stderr);
        return 2;
    }
    unsigned long long first = strtoull(arguments[2], NULL, 10),
                       runs = strtoull(arguments[3], NULL, 10);
    const char *mode = count > 4 ? arguments[4] : "";
    scenario_load(arguments[1]);
    for (unsigned long long i = 0; i < runs; i++) play(first + i, text_equal(mode, "trace"));
    printf("%llu steps passed, with seeds %llu to %llu.", runs * STEPS_PER_RUN, first,
           first + runs - 1);
    if (text_equal(mode, "quiet")) {
        putchar('\n');
        return 0;
    }
    census_print();
    return coverage_report(runs >= RUNS_TO_COVER_ALL) ? 0 : 1;
}

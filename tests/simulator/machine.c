#include "simulator/machine.h"

#include "app/runtime.h"
#include "base/heap.h"
#include "base/log.h"
#include "editing/edit.h"
#include "script/script.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/connection.h"
#include "simulator/disk.h"
#include "simulator/model/books.h"
#include "simulator/model/edition.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/restarts.h"
#include "simulator/run.h"

enum { TURNS_MAX = 10000, COMMIT_GAP_MS = 3 };

struct errand {
    struct task *task;
    bool worked;
};

/* Output that waits for a gate, and the batch of the newest record that it may tell of. */
struct output {
    uint64_t gate, batch;
};

static struct machine {
    struct runtime runtime;
    struct observer observer;
    const char *first_pack;
    struct script_engine *scripts;
    struct app *app;
    struct content_queue content;
    int64_t now_ms, running_since_ms;
    int64_t clock_error_ms, error_at_start_ms; /* Of the system's clock, against `now_ms`. */
    int64_t sleep_until_ms;                    /* By the app's clock. */
    uint64_t records_at_turn;
    struct errand storing;
    VEC(struct errand) working;
    uint64_t newest_batch, flying_batch;
    VEC(struct output) held;
} machine;

static const struct compiler_config compiler_config = {script_check};

int64_t machine_now_ms(void) {
    return machine.now_ms;
}

int64_t machine_running_since_ms(void) {
    return machine.running_since_ms;
}

struct app *machine_app(void) {
    return machine.app;
}

struct content_queue *machine_content_queue(void) {
    return &machine.content;
}

static int64_t now_ms(struct runtime *runtime) {
    (void)runtime;
    return machine.now_ms + machine.error_at_start_ms;
}

static int64_t utc_ms(struct runtime *runtime) {
    (void)runtime;
    return machine.now_ms + machine.clock_error_ms;
}

void machine_set_clock(int64_t error_ms) {
    trace("the clock is off by %lld ms", (long long)error_ms);
    machine.clock_error_ms = error_ms;
}

int64_t machine_clock_error_ms(void) {
    return machine.clock_error_ms;
}

static void on_store_thread(struct runtime *runtime, struct task *task) {
    (void)runtime;
    REQUIRE(!machine.storing.task, KEEPS_RUNNING, "Two rounds are with the store.");
    machine.storing = (struct errand){task};
    machine.flying_batch = machine.newest_batch == books_open_batch() ? books_seal() : 0;
}

static void on_worker(struct runtime *runtime, struct task *task) {
    (void)runtime;
    VEC_PUSH(machine.working, (struct errand){task});
}

static void halt(struct runtime *runtime, const char *cause) {
    (void)runtime;
    broken(KEEPS_RUNNING, "The store failed: %s", cause);
}

static void observe_event(struct observer *observer, const struct event *event) {
    (void)observer;
    if (event->type == EVENT_USE) claims_follow(event->room, &event->use);
    properties_hear_event(event);
    if (event->type != EVENT_FAULT) return;
    trace("fault: %s", event->fault.message);
    census_add("Also", "content faults");
}

static void observe_record(struct observer *observer, const struct record *record) {
    (void)observer;
    if (disk_is_mark(record)) return;
    if (record->kind == RECORD_INSTANCE) disk_note_store(record->instance.location.store);
    if (record->kind == RECORD_FACT) disk_note_store(record->fact.store);
    properties_hear_record(record);
    model_record(record);
    if (machine.newest_batch == books_open_batch()) return;
    machine.newest_batch = books_open_batch();
    disk_mark(machine.app, machine.newest_batch);
}

static void release_output(void) {
    size_t left = 0;
    EACH(const struct output, output, machine.held) {
        if (output->gate > app_saved_round(machine.app))
            machine.held.at[left++] = *output;
        else
            REQUIRE(output->batch <= books_kept(), SAID_IS_SAVED, "Output left before its commit.");
    }
    machine.held.count = left;
}

void machine_note_output(void) {
    struct output output = {app_pending_round(machine.app), machine.newest_batch};
    const struct output *last =
        machine.held.count ? &machine.held.at[machine.held.count - 1] : NULL;
    if (last && last->gate == output.gate && last->batch == output.batch) return;
    VEC_PUSH(machine.held, output);
    release_output();
}

void machine_turn(void) {
    for (int turns = 0; (machine.sleep_until_ms = app_turn(machine.app)) <= app_now_ms(machine.app);
         turns++)
        REQUIRE(turns < TURNS_MAX, KEEPS_RUNNING, "The loop never sleeps.");
    machine.records_at_turn = model_record_count();
    release_output();
}

bool machine_is_calm(void) {
    return machine.records_at_turn == model_record_count();
}

bool machine_is_settled(void) {
    return app_settled(machine.app);
}

void machine_pass_ms(int64_t ms) {
    machine.now_ms += ms;
    machine_turn();
}

void machine_sleep_until_woken(void) {
    machine_turn();
    if (machine.sleep_until_ms != NEVER_MS)
        machine_pass_ms(machine.sleep_until_ms - app_now_ms(machine.app));
}

void machine_run_store(void) {
    struct errand errand = machine.storing;
    if (!errand.task) return;
    if (errand.worked) {
        machine.storing.task = NULL;
        errand.task->done(errand.task);
        machine_turn();
        return;
    }
    errand.task->work(errand.task);
    machine.storing.worked = true;
    if (!machine.flying_batch) return;
    books_keep(machine.flying_batch);
    census_add("Also", "commits");
}

static void finish_errand(size_t index) {
    struct task *task = machine.working.at[index].task;
    VEC_SWAP_REMOVE(machine.working, index);
    task->done(task);
}

void machine_run_worker(void) {
    if (!machine.working.count) return;
    size_t index = roll(machine.working.count);
    struct errand *errand = &machine.working.at[index];
    if (errand->worked) {
        finish_errand(index);
        machine_turn();
    } else {
        errand->worked = true;
        errand->task->work(errand->task);
    }
}

void machine_settle(void) {
    machine_turn();
    for (int turns = 0; !app_settled(machine.app); turns++) {
        REQUIRE(turns < TURNS_MAX, KEEPS_RUNNING, "The app never settles.");
        if (!machine.storing.task) machine_pass_ms(1);
        machine_run_store();
        machine_run_worker();
    }
    REQUIRE(!machine.held.count, KEEPS_RUNNING, "Output waits, and nothing is under way.");
    connections_check_answered();
}

static void start(void) {
    struct problems problems = {0};
    bool seeded;
    machine.running_since_ms = machine.now_ms;
    machine.error_at_start_ms = machine.clock_error_ms;
    struct app_config config = {
        .store = disk_store(),
        .store_options = disk_options(),
        .catalogue = content_load(disk_store(), machine.first_pack, now_ms(&machine.runtime),
                                  &compiler_config, &seeded, &problems),
        .scripts = machine.scripts,
        .seed = roll(SIZE_MAX),
        .tick_hz = 1000 / TICK_MS,
        .rooms_per_player = 1,
        .idle_ms = 1000,
        .commit_gap_ms = COMMIT_GAP_MS,
        .retention = {.history_ms = 30000, .receipt_ms = RECEIPT_MS, .guest_ms = GUEST_MS},
    };
    REQUIRE(config.catalogue, KEEPS_RUNNING, "The content does not load. %s: %s",
            problems.kept.at->path, problems.kept.at->message);
    REQUIRE(config.catalogue->revision == MAX(1, books_number(KEY("revision"))), SAID_IS_SAVED,
            "The content on the disk is not the revision that was saved.");
    machine.app = app_create(&config, &machine.runtime);
    disk_accept_deadlines();
    machine.content = (struct content_queue){machine.app, &compiler_config};
    app_observe(machine.app, &machine.observer);
    machine_turn();
}

/* Loses all that is in memory. */
static void stop(void) {
    /* Workers own memory until they are done. What they save now goes with the filling round. */
    while (machine.working.count) {
        struct errand errand = machine.working.at[0];
        if (!errand.worked) errand.task->work(errand.task);
        finish_errand(0);
    }
    model_check();
    connections_vanish();
    claims_clear();
    edition_forget();
    app_destroy(machine.app);
    machine.storing.task = NULL;
    machine.held.count = 0;
}

static void check_disk(void) {
    books_revert();
    machine.newest_batch = books_kept();
    disk_check();
}

static void start_again(void) {
    check_disk();
    int64_t down_ms = 1 + (int64_t)roll(chance(60) ? 400 : 12000),
            was_off_ms = machine.error_at_start_ms;
    machine.now_ms += down_ms;
    start();
    restarts_check(down_ms, machine.error_at_start_ms - was_off_ms);
}

void machine_cut_power(void) {
    /* The task is with the store, which may be anywhere in its commit. */
    bool in_doubt = machine.storing.task && !machine.storing.worked && machine.flying_batch;
    if (in_doubt) {
        disk_fail_soon();
        machine.storing.task->work(machine.storing.task);
    }
    stop();
    disk_cut_power();
    bool landed = in_doubt && disk_has_mark(machine.flying_batch);
    if (landed) books_keep(machine.flying_batch);
    census_add("Restarts", !in_doubt ? "power cut between commits"
                           : landed  ? "power cut in a commit that held"
                                     : "power cut in a commit that was lost");
    start_again();
}

/* As the server does it: clients are sent away after the timers stop, and may be slow to go. */
static void shut_down(void) {
    machine.running_since_ms = NEVER_MS;
    app_wind_down(machine.app);
    if (chance(50)) {
        machine_settle();
        restarts_note_places();
    }
    connections_close_all();
    machine_pass_ms((int64_t)roll(chance(50) ? 10 : 3000));
    app_wind_down(machine.app);
    machine_settle();
    REQUIRE(machine.newest_batch <= books_kept(), SAID_IS_SAVED,
            "A shutdown left something unsaved.");
    stop();
}

void machine_restart(void) {
    shut_down();
    disk_cut_power();
    census_add("Restarts", "orderly");
    start_again();
}

void machine_open(const char *first_pack) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    machine = (struct machine){
        .runtime = {.now_ms = now_ms,
                    .utc_ms = utc_ms,
                    .on_store_thread = on_store_thread,
                    .on_worker = on_worker,
                    .halt = halt},
        .observer = {.event = observe_event, .record = observe_record},
        .first_pack = first_pack,
        .scripts = script_engine_create(),
        .now_ms = 1800000000000,
    };
    disk_create();
    restarts_clear();
    start();
}

void machine_close(void) {
    shut_down();
    check_disk();
    disk_destroy();
    books_clear();
    holdings_clear();
    script_engine_destroy(machine.scripts);
    VEC_FREE(machine.working);
    VEC_FREE(machine.held);
}

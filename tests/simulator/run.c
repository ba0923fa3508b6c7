#include "simulator/run.h"

#include "base/hash.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    uint64_t seed, rolls;
    int64_t step;
    const char *step_name, *database, *make_target;
    bool tracing;
} run = {.make_target = "simulate"};

static void print_place(void) {
    // NOLINTNEXTLINE(bugprone-signal-handler): the process is lost anyway.
    fprintf(stderr, "Seed %llu, step %lld (%s). To watch it: make %s SEED=%llu\n",
            (unsigned long long)run.seed, (long long)run.step, run.step_name, run.make_target,
            (unsigned long long)run.seed);
    // NOLINTNEXTLINE(bugprone-signal-handler): likewise.
    if (run.database) fprintf(stderr, "Its database is in %s.\n", run.database);
}

static void crashed(int number) {
    print_place();
    signal(number, SIG_DFL);
    raise(number);
}

void run_begin(uint64_t seed, bool tracing) {
    run.seed = seed;
    run.rolls = 0;
    run.tracing = tracing;
    run_step(0, "start");
    signal(SIGABRT, crashed);
#ifndef __SANITIZE_ADDRESS__ /* A sanitizer says more, and then aborts. */
    signal(SIGSEGV, crashed);
#endif
}

void run_step(int64_t step, const char *name) {
    run.step = step;
    run.step_name = name;
    if (run.tracing) printf("%lld: %s\n", (long long)step, name);
}

void run_note_database(const char *directory) {
    run.database = directory;
}

void run_set_make_target(const char *target) {
    run.make_target = target;
}

size_t roll(size_t count) {
    return hash_integer(hash_integer(0, run.seed), ++run.rolls) % count;
}

bool chance(size_t percent) {
    return roll(100) < percent;
}

bool run_is_traced(void) {
    return run.tracing;
}

void trace(const char *format, ...) {
    if (!run.tracing) return;
    va_list arguments;
    va_start(arguments, format);
    fputs("    ", stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void broken(const char *promise, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "BROKEN: %s.\n", promise);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    print_place();
    _exit(1);
}

/* One seeded run: its dice, its place, and how it fails. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

void run_begin(uint64_t seed, bool tracing);
void run_step(int64_t step, const char *name);

/* From 0 up to, but not including, `count`. */
size_t roll(size_t count);
bool chance(size_t percent);
#define PICK(array) ((array)[roll(COUNT_OF(array))])

/* Prints a line, when tracing. */
PRINTF_LIKE(1) void trace(const char *format, ...);

/* Prints what was broken, the seed and the step, and ends the process. */
_Noreturn PRINTF_LIKE(2) void broken(const char *promise, const char *format, ...);
#define REQUIRE(holds, ...) ((holds) ? (void)0 : broken(__VA_ARGS__))

#define ONE_PLACE "Promise 1, an instance is in exactly one place"
#define SAID_IS_SAVED "Promise 2, said means saved"
#define ALL_OR_NOTHING "Promise 3, all or nothing"
#define SAFE_RETRY "Promise 4, a retry is safe"
#define LIVE_HOLDER "Promise 5, every claim has a live holder"
#define TIMED_HOLD "Promise 6, the server times holds"
#define ONE_EVALUATOR "Promise 7, one evaluator"
#define TRUE_MIRROR "What a client is told adds up to the truth"
#define WIRED_ONCE "Wiring fires exactly once"
#define KEEPS_RUNNING "The service keeps running"

/* One seeded run: its dice, its place, and how it fails. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

void run_begin(uint64_t seed, bool tracing);
void run_step(int64_t step, const char *name);
/* For a failure to name. It is kept. */
void run_note_database(const char *directory);
/* The one that repeats a run, if it is not `simulate`. */
void run_set_make_target(const char *target);

/* From 0 up to, but not including, `count`. */
size_t roll(size_t count);
bool chance(size_t percent);
#define PICK(array) ((array)[roll(COUNT_OF(array))])
#define PICK_FROM(vec) (&(vec).at[roll((vec).count)])

bool run_is_traced(void);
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
#define UNBROKEN_WALL "Nobody is on the far side of an unbroken wall"
#define PAID_IS_DELIVERED "A paid action is delivered, or refused whole"
#define OWN_SPENDING "One player's spending never fails another's request"
#define NO_TRACE "An effect that came and went changed nothing"
#define PROMPT_EXISTS "A prompt that should exist does"
#define STILL_ENTITLED "A use does not outlive its right"
#define KEPT_SECRET "A secret reaches no player"
#define FAIR_CHANCE "Chance cannot be steered"
#define PLACE_KEPT "Downtime never costs a player their place"
#define NOT_STRETCHED "Deadlines are not stretched"
#define NESTED_SOUNDLY "Nothing is inside itself, or too deep"
#define SECTIONS_RULE "A section holds only what it may"
#define MONEY_ADDS_UP "Money adds up"
#define UNITS_KEEP_STATE "A unit keeps its own state"
#define SPOILS_ON_TIME "Things spoil on time"
#define TIMER_OWNED "A timer goes with its owner"
#define FAIR_TRADE "A trade moves exactly what both accepted"
#define TRUE_MENU "A menu tells the truth"
#define ONLY_DATA "A param is checked, and is only data"
#define ONE_BODY "Each player in a room is one object there"
#define SHARED_ONCE "What rooms share is handed out once"
#define WAITS_FOR_STORE "What meets a store that is not in memory still happens, once"
#define NO_FLOOD "One player cannot flood another, or a room"
#define BUILT_SOUNDLY "What must fit does"
#define RIGHT_ROOM "A teleport leads to the room that it means"
#define JOINS_ADD_UP "Joins and leaves say where each player is"
#define INVARIANTS_HOLD "The invariants of the world hold"
#define EXPORT_LOADS "An exported room loads as it was"
#define ONE_OWNER "A node saves only what it holds"
#define ERASED_WHOLLY "An erased player is named nowhere"
#define WHOLE_FEED "The feed has no gap or repeat"
#define KEEPS_RUNNING "The service keeps running"

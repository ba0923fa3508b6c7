/* A store in a folder of its own, and short ways to fill it and to ask it. */
#pragma once

#include "base/buffer.h"
#include "store/store.h"
#include "unit/check.h"
#include "json/reader.h"

struct depot {
    char directory[64];
    struct store_options options;
    struct store *store;
    struct records batch; /* For the next depot_commit(). */
    int64_t now_ms;       /* Of ledger entries. */
    cJSON *answer;
    struct refusal refusal;
    char text[4096];
};

/* Makes the folder, and leaves the store closed. */
struct depot *depot_create(void);
void depot_destroy(struct depot *depot);
/* Closes the store first, if it is open. */
void depot_open(struct depot *depot);
void depot_close(struct depot *depot);
void depot_commit(struct depot *depot);

/* Starts with an open store that has the room `hall`, its `crate`, and the players ada and bo. */
#define DEPOT_TEST(name)                                                                           \
    static void name##_in(struct depot *depot);                                                    \
    static void name(void **state) {                                                               \
        name##_in(*state);                                                                         \
    }                                                                                              \
    static void name##_in(struct depot *depot)
#define depot_test(name) cmocka_unit_test_setup_teardown(name, depot_setup, depot_teardown)
int depot_setup(void **state);
int depot_teardown(void **state);

#define ADD(depot, KIND, member, ...)                                                              \
    records_add(&(depot)->batch, &(struct record){.kind = RECORD_##KIND, .member = {__VA_ARGS__}})
#define REMOVE(depot, KIND, member, ...)                                                           \
    records_add(&(depot)->batch,                                                                   \
                &(struct record){.kind = RECORD_##KIND, .deleted = true, .member = {__VA_ARGS__}})

struct location carried(const char *player, int slot);
struct location stashed(const char *player, int slot);
struct location in_crate(int slot);

/* Each adds the ledger entry and the after-images, as the world would, and updates the stacks. */
struct instance_record stack_create(struct depot *depot, const char *id, const char *item,
                                    int count, struct location at);
void stack_move(struct depot *depot, struct instance_record *stack, struct location to);
struct instance_record stack_split(struct depot *depot, struct instance_record *stack,
                                   const char *id, int count, struct location to);
void stack_merge(struct depot *depot, struct instance_record *stack, struct instance_record *into,
                 int count);
void stack_destroy(struct depot *depot, struct instance_record *stack, int count);

/* The answer, until the next question; NULL with `refusal`. */
const cJSON *depot_ask(struct depot *depot, struct query query);
#define ASK(depot, KIND, ...) depot_ask(depot, (struct query){.kind = QUERY_##KIND, __VA_ARGS__})
/* One member of each element of the answer's list, with spaces between. */
const char *depot_listed(struct depot *depot, const char *list, const char *member);
void assert_audit_clean(struct depot *depot);
/* `expected` may have ' for ". The order of members does not matter. */
void assert_json(const cJSON *actual, const char *expected);

/* Runs SQL on a connection of its own, and returns the last value that it selects, or "". */
const char *depot_sql(struct depot *depot, const char *sql);
/* A file in the folder, until the next call. */
const char *depot_path(struct depot *depot, const char *name);

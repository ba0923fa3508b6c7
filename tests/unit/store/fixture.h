/* A store of its own, and short ways to fill it and to ask it. With LATCH_TEST_STORE=postgres it
 * is on PostgreSQL. */
#pragma once

#include "base/buffer.h"
#include "store/store.h"
#include "unit/check.h"
#include "unit/store/postgres.h"
#include "json/reader.h"

struct fixture {
    char directory[64];
    struct test_database database;
    struct store_options options;
    struct store *store;
    struct records batch; /* For the next fixture_commit(). */
    int64_t now_ms;       /* Of ledger entries. */
    cJSON *answer;
    struct refusal refusal;
    char text[4096];
};

bool testing_postgres(void);
/* For a test of what only SQLite has. */
#define SQLITE_ONLY() (testing_postgres() ? skip() : (void)0)

/* Makes the folder or the database, and leaves the store closed. */
struct fixture *fixture_create(void);
struct fixture *fixture_create_on(bool postgres);
void fixture_destroy(struct fixture *fixture);
/* Closes the store first, if it is open. */
void fixture_open(struct fixture *fixture);
void fixture_close(struct fixture *fixture);
void fixture_commit(struct fixture *fixture);

/* Starts with an open store that has the room `hall`, its `crate`, and the players ada and bo. */
#define FIXTURE_TEST(name)                                                                         \
    static void name##_in(struct fixture *fixture);                                                \
    static void name(void **state) {                                                               \
        name##_in(*state);                                                                         \
    }                                                                                              \
    static void name##_in(struct fixture *fixture)
#define fixture_test(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)
int fixture_setup(void **state);
int fixture_teardown(void **state);

#define ADD(fixture, KIND, member, ...)                                                            \
    records_add(&(fixture)->batch, &(struct record){.kind = RECORD_##KIND, .member = {__VA_ARGS__}})
#define REMOVE(fixture, KIND, member, ...)                                                         \
    records_add(&(fixture)->batch,                                                                 \
                &(struct record){.kind = RECORD_##KIND, .deleted = true, .member = {__VA_ARGS__}})

struct location carried(const char *player, int slot);
struct location stashed(const char *player, int slot);
struct location in_crate(int slot);
/* With the bag's player, room or store. `section` may be NULL. */
struct location in_bag(const struct instance_record *bag, const char *section, int slot);

/* Like VARS({"maker", {.text = "Ada"}}, {"wear", {0.5}}), in order of name. */
#define VARS(...)                                                                                  \
    ((var_list){(const struct var[]){__VA_ARGS__}, COUNT_OF(((const struct var[]){__VA_ARGS__}))})

/* Each adds the ledger entry and the after-images, as the world would, and updates the stacks. */
struct instance_record stack_create(struct fixture *fixture, const char *id, const char *item,
                                    int count, struct location at);
struct instance_record stack_create_with(struct fixture *fixture, struct instance_record stack);
void stack_change(struct fixture *fixture, struct instance_record *stack, struct traits traits);
void stack_move(struct fixture *fixture, struct instance_record *stack, struct location to);
struct instance_record stack_split(struct fixture *fixture, struct instance_record *stack,
                                   const char *id, int count, struct location to);
void stack_merge(struct fixture *fixture, struct instance_record *stack,
                 struct instance_record *into, int count);
void stack_destroy(struct fixture *fixture, struct instance_record *stack, int count);
/* Adds the money entry and the fact, for a balance that goes from `was` to `now`. */
void balance_change(struct fixture *fixture, const char *player, const char *attribute, int64_t was,
                    int64_t now);

/* The answer, until the next question; NULL with `refusal`. */
const cJSON *fixture_ask(struct fixture *fixture, struct query query);
#define ASK(fixture, KIND, ...)                                                                    \
    fixture_ask(fixture, (struct query){.kind = QUERY_##KIND, __VA_ARGS__})
/* One member of each element of the answer's list, with spaces between. */
const char *fixture_listed(struct fixture *fixture, const char *list, const char *member);
void assert_audit_clean(struct fixture *fixture);
/* Commits the batch, which must fail with `cause`, and opens the store again. */
void assert_commit_fails(struct fixture *fixture, const char *cause);
/* The same for a batch that names a row that is not there. PostgreSQL has no foreign keys, so there
 * it is saved, and the audit must find a difference of that kind. */
void assert_broken_reference(struct fixture *fixture, const char *cause, const char *kind);
/* `expected` may have ' for ". The order of members does not matter. */
void assert_json(const cJSON *actual, const char *expected);

/* Runs SQL on a connection of its own, and returns the last value that it selects, or "". */
const char *fixture_sql(struct fixture *fixture, const char *sql);
/* A file in the folder, until the next call. */
const char *fixture_path(struct fixture *fixture, const char *name);

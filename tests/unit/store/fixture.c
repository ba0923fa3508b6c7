#include "unit/store/fixture.h"

#include "base/text.h"
#include "protocol/info.h"
#include "json/writer.h"

#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>

bool testing_postgres(void) {
    return text_equal(getenv("LATCH_TEST_STORE"), "postgres");
}

struct fixture *fixture_create(void) {
    return fixture_create_on(testing_postgres());
}

struct fixture *fixture_create_on(bool postgres) {
    struct fixture *fixture = mem_alloc(sizeof *fixture);
    text_copy(fixture->directory, sizeof fixture->directory, "/tmp/latch-store-XXXXXX");
    assert_non_null(mkdtemp(fixture->directory));
    fixture->options.directory = fixture->directory;
    fixture->now_ms = 1000;
    if (postgres) {
        test_database_create(&fixture->database);
        fixture->options =
            (struct store_options){.database = fixture->database.url, .peer = "127.0.0.1:1"};
    }
    return fixture;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void fixture_destroy(struct fixture *fixture) {
    fixture_close(fixture);
    if (fixture->options.database) test_database_drop(&fixture->database);
    nftw(fixture->directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    records_free(&fixture->batch);
    cJSON_Delete(fixture->answer);
    free(fixture);
}

void fixture_close(struct fixture *fixture) {
    store_close(fixture->store);
    fixture->store = NULL;
}

void fixture_open(struct fixture *fixture) {
    fixture_close(fixture);
    fixture->store = store_open(&fixture->options, fixture->text, sizeof fixture->text);
    if (!fixture->store) fail_msg("%s", fixture->text);
}

void fixture_commit(struct fixture *fixture) {
    if (!store_commit(fixture->store, &fixture->batch)) fail_msg("%s", store_error(fixture->store));
    records_clear(&fixture->batch);
}

int fixture_setup(void **state) {
    struct fixture *fixture = *state = fixture_create();
    fixture_open(fixture);
    ADD(fixture, ROOM, room, .id = "hall", .layout = "station", .group = "hall", .created_ms = 5);
    ADD(fixture, OBJECT, object, .room = "hall", .id = "crate", .enabled = true);
    ADD(fixture, PLAYER, player, .id = "ada", .name = "Ada", .room = "hall", .seen_ms = 7);
    ADD(fixture, PLAYER, player, .id = "bo", .name = "Robin", .guest = true, .seen_ms = 9);
    fixture_commit(fixture);
    return 0;
}

int fixture_teardown(void **state) {
    fixture_destroy(*state);
    return 0;
}

struct location carried(const char *player, int slot) {
    return (struct location){PLACE_CARRIED, slot, .player = player, .section = "quick"};
}

struct location stashed(const char *player, int slot) {
    return (struct location){PLACE_STASH, slot, .player = player};
}

struct location in_crate(int slot) {
    return (struct location){PLACE_CONTAINER, slot, .room = "hall", .object = "crate"};
}

struct location in_bag(const struct instance_record *bag, const char *section, int slot) {
    return (struct location){PLACE_ITEM,
                             slot,
                             bag->location.player,
                             section,
                             bag->location.room,
                             .instance = bag->id,
                             .store = bag->location.store};
}

static void save(struct fixture *fixture, const struct instance_record *stack) {
    records_add(
        &fixture->batch,
        &(struct record){.kind = RECORD_INSTANCE, .deleted = !stack->count, .instance = *stack});
}

static void enter(struct fixture *fixture, const struct instance_record *stack,
                  struct ledger_record entry) {
    entry.instance = stack->id;
    entry.item = stack->item;
    entry.traits = stack->traits;
    entry.cause = "test";
    entry.at_ms = fixture->now_ms;
    records_add(&fixture->batch, &(struct record){.kind = RECORD_LEDGER, .ledger = entry});
}

struct instance_record stack_create(struct fixture *fixture, const char *id, const char *item,
                                    int count, struct location at) {
    return stack_create_with(fixture,
                             (struct instance_record){id, item, count, {CHARGES_UNLIMITED}, at});
}

struct instance_record stack_create_with(struct fixture *fixture, struct instance_record stack) {
    save(fixture, &stack); /* Images come before or after their entries. */
    enter(fixture, &stack,
          (struct ledger_record){LEDGER_CREATE, .count = stack.count, .to = stack.location});
    return stack;
}

void stack_change(struct fixture *fixture, struct instance_record *stack, struct traits traits) {
    struct traits before = stack->traits;
    stack->traits = traits;
    enter(fixture, stack,
          (struct ledger_record){LEDGER_CHANGE, .count = stack->count, .from = stack->location,
                                 .to = stack->location, .before = before});
    save(fixture, stack);
}

void stack_move(struct fixture *fixture, struct instance_record *stack, struct location to) {
    enter(fixture, stack,
          (struct ledger_record){LEDGER_MOVE, .count = stack->count, .from = stack->location,
                                 .to = to});
    stack->location = to;
    save(fixture, stack);
}

struct instance_record stack_split(struct fixture *fixture, struct instance_record *stack,
                                   const char *id, int count, struct location to) {
    struct instance_record part = {id, stack->item, count, stack->traits, to};
    enter(fixture, &part,
          (struct ledger_record){LEDGER_SPLIT, .other = stack->id, .count = count,
                                 .from = stack->location, .to = to, .before = stack->traits});
    stack->count -= count;
    save(fixture, stack);
    save(fixture, &part);
    return part;
}

void stack_merge(struct fixture *fixture, struct instance_record *stack,
                 struct instance_record *into, int count) {
    stack->count -= count;
    into->count += count;
    save(fixture, stack);
    save(fixture, into);
    enter(fixture, stack,
          (struct ledger_record){LEDGER_MERGE, .other = into->id, .count = count,
                                 .from = stack->location, .to = into->location});
}

void stack_destroy(struct fixture *fixture, struct instance_record *stack, int count) {
    enter(fixture, stack,
          (struct ledger_record){LEDGER_DESTROY, .count = count, .from = stack->location});
    stack->count -= count;
    save(fixture, stack);
}

void balance_change(struct fixture *fixture, const char *player, const char *attribute, int64_t was,
                    int64_t now) {
    ADD(fixture, MONEY, money, player, attribute, now - was, now, .cause = "test",
        .at_ms = fixture->now_ms);
    ADD(fixture, FACT, fact, player, .kind = FACT_BALANCE, .name = attribute, .value = (double)now);
}

const cJSON *fixture_ask(struct fixture *fixture, struct query query) {
    struct answer answer = {0};
    /* There it is a time. tests/unit/postgres/query_cost_test.c counts rows instead. */
    if (fixture->options.database) query.steps_max = 0;
    store_query(&fixture->options, &query, &answer);
    cJSON_Delete(fixture->answer);
    struct buffer body = {0};
    if (!answer.refusal.reason)
        write_answer(&(struct writer){.out = &body}, NULL, query.kind, &answer);
    fixture->answer = json_parse(buffer_text(&body), body.size, NULL);
    fixture->refusal = answer.refusal;
    if (!fixture->answer && !answer.refusal.reason) fail_msg("Not JSON: %s", body.bytes);
    buffer_free(&body);
    answer_free(&answer);
    return fixture->answer;
}

const char *fixture_listed(struct fixture *fixture, const char *list, const char *member) {
    if (!fixture->answer) fail_msg("%s", fixture->refusal.message);
    struct buffer listed = {0};
    const cJSON *element;
    cJSON_ArrayForEach(element, json_get(fixture->answer, list)) {
        const char *text = json_text(element, member, NULL);
        if (listed.size) buffer_add_byte(&listed, ' ');
        if (text)
            buffer_add_text(&listed, text);
        else
            buffer_format(&listed, "%.0f", json_number(element, member, -1));
    }
    text_copy(fixture->text, sizeof fixture->text, buffer_text(&listed));
    buffer_free(&listed);
    return fixture->text;
}

void assert_audit_clean(struct fixture *fixture) {
    ASK(fixture, AUDIT, );
    assert_string_equal(fixture_listed(fixture, "differences", "message"), "");
    assert_true(json_bool(fixture->answer, "ok", false));
}

void assert_commit_fails(struct fixture *fixture, const char *cause) {
    assert_false(store_commit(fixture->store, &fixture->batch));
    if (!strstr(store_error(fixture->store), cause)) fail_msg("%s", store_error(fixture->store));
    records_clear(&fixture->batch);
    assert_false(store_commit(fixture->store, &fixture->batch));
    fixture_open(fixture);
}

void assert_broken_reference(struct fixture *fixture, const char *cause, const char *kind) {
    if (!fixture->options.database) {
        assert_commit_fails(fixture, cause);
        return;
    }
    fixture_commit(fixture);
    ASK(fixture, AUDIT, );
    assert_non_null(strstr(fixture_listed(fixture, "differences", "kind"), kind));
}

void assert_json(const cJSON *actual, const char *expected) {
    char *text = mem_text(expected);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    cJSON *wanted = json_parse(text, strlen(text), NULL);
    free(text);
    if (!cJSON_Compare(actual, wanted, true))
        fail_msg("%s is not %s", json_print(actual), expected);
    cJSON_Delete(wanted);
}

static int keep_value(void *context, int count, char **values, char **names) {
    (void)count, (void)names;
    struct fixture *fixture = context;
    text_copy(fixture->text, sizeof fixture->text, values[0]);
    return 0;
}

const char *fixture_sql(struct fixture *fixture, const char *sql) {
    if (fixture->options.database) {
        PGconn *connection = test_database_connect(fixture->database.url);
        text_copy(fixture->text, sizeof fixture->text, test_database_run(connection, sql));
        PQfinish(connection);
        return fixture->text;
    }
    sqlite3 *handle;
    assert_int_equal(sqlite3_open(fixture_path(fixture, "latch.db"), &handle), SQLITE_OK);
    fixture->text[0] = '\0';
    if (sqlite3_exec(handle, sql, keep_value, fixture, NULL))
        fail_msg("%s", sqlite3_errmsg(handle));
    sqlite3_close(handle);
    return fixture->text;
}

const char *fixture_path(struct fixture *fixture, const char *name) {
    static char path[256];
    text_format(path, sizeof path, "%s/%s", fixture->directory, name);
    return path;
}

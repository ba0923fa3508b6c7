#include "unit/store/depot.h"

#include "base/text.h"
#include "protocol/answers.h"
#include "json/writer.h"

#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>

struct depot *depot_create(void) {
    struct depot *depot = mem_alloc(sizeof *depot);
    text_copy(depot->directory, sizeof depot->directory, "/tmp/latch-store-XXXXXX");
    assert_non_null(mkdtemp(depot->directory));
    depot->options.directory = depot->directory;
    depot->now_ms = 1000;
    return depot;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void depot_destroy(struct depot *depot) {
    depot_close(depot);
    nftw(depot->directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    records_free(&depot->batch);
    cJSON_Delete(depot->answer);
    free(depot);
}

void depot_close(struct depot *depot) {
    store_close(depot->store);
    depot->store = NULL;
}

void depot_open(struct depot *depot) {
    depot_close(depot);
    depot->store = store_open(&depot->options, depot->text, sizeof depot->text);
    if (!depot->store) fail_msg("%s", depot->text);
}

void depot_commit(struct depot *depot) {
    if (!store_commit(depot->store, &depot->batch)) fail_msg("%s", store_error(depot->store));
    records_clear(&depot->batch);
}

int depot_setup(void **state) {
    struct depot *depot = *state = depot_create();
    depot_open(depot);
    ADD(depot, ROOM, room, .id = "hall", .layout = "station", .group = "hall", .created_ms = 5);
    ADD(depot, OBJECT, object, .room = "hall", .id = "crate", .enabled = true);
    ADD(depot, PLAYER, player, .id = "ada", .name = "Ada", .room = "hall", .seen_ms = 7);
    ADD(depot, PLAYER, player, .id = "bo", .name = "Robin", .guest = true, .seen_ms = 9);
    depot_commit(depot);
    return 0;
}

int depot_teardown(void **state) {
    depot_destroy(*state);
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

static void save(struct depot *depot, const struct instance_record *stack) {
    records_add(
        &depot->batch,
        &(struct record){.kind = RECORD_INSTANCE, .deleted = !stack->count, .instance = *stack});
}

static void enter(struct depot *depot, const struct instance_record *stack,
                  struct ledger_record entry) {
    entry.instance = stack->id;
    entry.item = stack->item;
    entry.cause = "test";
    entry.at_ms = depot->now_ms;
    records_add(&depot->batch, &(struct record){.kind = RECORD_LEDGER, .ledger = entry});
}

struct instance_record stack_create(struct depot *depot, const char *id, const char *item,
                                    int count, struct location at) {
    struct instance_record stack = {id, item, count, {CHARGES_UNLIMITED}, at};
    save(depot, &stack); /* Images come before or after their entries. */
    enter(depot, &stack, (struct ledger_record){LEDGER_CREATE, .count = count, .to = at});
    return stack;
}

void stack_move(struct depot *depot, struct instance_record *stack, struct location to) {
    enter(depot, stack,
          (struct ledger_record){LEDGER_MOVE, .count = stack->count, .from = stack->location,
                                 .to = to});
    stack->location = to;
    save(depot, stack);
}

struct instance_record stack_split(struct depot *depot, struct instance_record *stack,
                                   const char *id, int count, struct location to) {
    struct instance_record part = {id, stack->item, count, {CHARGES_UNLIMITED}, to};
    enter(depot, &part,
          (struct ledger_record){LEDGER_SPLIT, .other = stack->id, .count = count,
                                 .from = stack->location, .to = to});
    stack->count -= count;
    save(depot, stack);
    save(depot, &part);
    return part;
}

void stack_merge(struct depot *depot, struct instance_record *stack, struct instance_record *into,
                 int count) {
    stack->count -= count;
    into->count += count;
    save(depot, stack);
    save(depot, into);
    enter(depot, stack,
          (struct ledger_record){LEDGER_MERGE, .other = into->id, .count = count,
                                 .from = stack->location, .to = into->location});
}

void stack_destroy(struct depot *depot, struct instance_record *stack, int count) {
    enter(depot, stack,
          (struct ledger_record){LEDGER_DESTROY, .count = count, .from = stack->location});
    stack->count -= count;
    save(depot, stack);
}

const cJSON *depot_ask(struct depot *depot, struct query query) {
    struct answer answer = {0};
    store_query(&depot->options, &query, &answer);
    cJSON_Delete(depot->answer);
    struct buffer body = {0};
    if (!answer.refusal.reason)
        write_answer(&(struct writer){.out = &body}, NULL, query.kind, &answer);
    depot->answer = json_parse(buffer_text(&body), body.size, NULL);
    depot->refusal = answer.refusal;
    if (!depot->answer && !answer.refusal.reason) fail_msg("Not JSON: %s", body.bytes);
    buffer_free(&body);
    answer_free(&answer);
    return depot->answer;
}

const char *depot_listed(struct depot *depot, const char *list, const char *member) {
    if (!depot->answer) fail_msg("%s", depot->refusal.message);
    struct buffer listed = {0};
    const cJSON *element;
    cJSON_ArrayForEach(element, json_get(depot->answer, list)) {
        const char *text = json_text(element, member, NULL);
        if (listed.size) buffer_add_byte(&listed, ' ');
        if (text)
            buffer_add_text(&listed, text);
        else
            buffer_format(&listed, "%.0f", json_number(element, member, -1));
    }
    text_copy(depot->text, sizeof depot->text, buffer_text(&listed));
    buffer_free(&listed);
    return depot->text;
}

void assert_audit_clean(struct depot *depot) {
    ASK(depot, AUDIT, );
    assert_string_equal(depot_listed(depot, "differences", "message"), "");
    assert_true(json_bool(depot->answer, "ok", false));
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
    struct depot *depot = context;
    text_copy(depot->text, sizeof depot->text, values[0]);
    return 0;
}

const char *depot_sql(struct depot *depot, const char *sql) {
    sqlite3 *handle;
    assert_int_equal(sqlite3_open(depot_path(depot, "latch.db"), &handle), SQLITE_OK);
    depot->text[0] = '\0';
    if (sqlite3_exec(handle, sql, keep_value, depot, NULL)) fail_msg("%s", sqlite3_errmsg(handle));
    sqlite3_close(handle);
    return depot->text;
}

const char *depot_path(struct depot *depot, const char *name) {
    static char path[256];
    text_format(path, sizeof path, "%s/%s", depot->directory, name);
    return path;
}

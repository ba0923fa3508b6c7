#include "unit/rules/stage.h"

#include "base/assets.h"
#include "base/log.h"
#include "base/text.h"
#include "content/pack.h"
#include "protocol/decode.h"
#include "protocol/encode.h"
#include "protocol/info.h"
#include "script/script.h"
#include "unit/content/packs.h"
#include "unit/rules/receiver.h"
#include "unit/store/fixture.h"

struct actor {
    struct client client;
    const char *id;
    bool connected;
    cJSON *messages, *reply;
    struct receiver receiver;
    enum pose_need pose_need;
};

static struct stage {
    struct runtime runtime;
    struct observer observer;
    struct fixture *fixture;
    struct script_engine *scripts;
    struct app *app;
    cJSON *pack, *kept;
    cJSON *reusables; /* The text of each, by its serial. */
    int reuse_count;
    int64_t now_ms, wake_ms, revision;
    int64_t jumped_ms; /* The system's clock, in this run. */
    uint64_t runs;
    VEC(struct task *) tasks;
    bool stalled;
    int64_t round_ms;
    VEC(struct actor *) actors;
    struct buffer text, faults;
    struct json_cache json_cache;
    struct arena arena;
} stage;

static cJSON *keep(cJSON *json) {
    cJSON_AddItemToArray(stage.kept, json);
    return json;
}

static int64_t now_ms(struct runtime *runtime) {
    (void)runtime;
    return stage.now_ms;
}

static int64_t utc_ms(struct runtime *runtime) {
    return now_ms(runtime) + stage.jumped_ms;
}

static void post(struct runtime *runtime, struct task *task) {
    (void)runtime;
    VEC_PUSH(stage.tasks, task);
}

static void halt(struct runtime *runtime, const char *cause) {
    (void)runtime;
    fail_msg("The store failed: %s", cause);
}

static void settle(void) {
    while ((stage.wake_ms = app_turn(stage.app)) <= stage.now_ms || stage.tasks.count) {
        if (stage.stalled && stage.wake_ms > stage.now_ms) return;
        if (stage.stalled || !stage.tasks.count) continue;
        struct task *task = stage.tasks.at[--stage.tasks.count];
        task->work(task);
        stage.now_ms += stage.round_ms;
        task->done(task);
    }
}

void pass_ms(int64_t ms) {
    for (int64_t end_ms = stage.now_ms + ms; stage.now_ms < end_ms; settle())
        stage.now_ms = MIN(stage.wake_ms, end_ms);
}

void stall_store(bool stalled) {
    stage.stalled = stalled;
    settle();
}

void slow_store(int64_t ms) {
    stage.round_ms = ms;
}

void sleep_ms(int64_t ms) {
    stage.now_ms += ms;
}

static void observe(struct observer *observer, const struct event *event) {
    (void)observer;
    if (event->type == EVENT_FAULT) buffer_format(&stage.faults, "%s\n", event->fault.message);
}

static struct catalogue *compile(void) {
    struct problems problems = {0};
    struct catalogue *catalogue =
        catalogue_compile(cJSON_Duplicate(stage.pack, true), stage.revision,
                          &(struct compiler_config){script_check}, &problems);
    if (!catalogue) fail_msg("%s: %s", problems.kept.at->path, problems.kept.at->message);
    return catalogue;
}

static void start(void) {
    fixture_open(stage.fixture);
    struct app_config config = {stage.fixture->store,
                                &stage.fixture->options,
                                compile(),
                                stage.scripts,
                                .seed = ++stage.runs,
                                .tick_hz = 10,
                                .rooms_per_player = 2,
                                .idle_ms = 5000,
                                .retention = {.receipt_ms = 86400000, .guest_ms = 60000}};
    stage.app = app_create(&config, &stage.runtime);
    app_observe(stage.app, &stage.observer);
    settle();
}

static void stop(void) {
    EACH(struct task *, task, stage.tasks) (*task)->work(*task);
    stage.tasks.count = 0;
    stage.stalled = false;
    EACH(struct actor *, actor, stage.actors) {
        VEC_FREE((*actor)->client.players);
        VEC_FREE((*actor)->client.rooms);
        (*actor)->connected = false;
    }
    app_destroy(stage.app);
}

void crash(int64_t down_ms) {
    stop();
    stage.now_ms += stage.jumped_ms + down_ms;
    stage.jumped_ms = 0;
    start();
}

void restart(int64_t down_ms) {
    app_wind_down(stage.app);
    EACH(struct actor *, actor, stage.actors) hang_up(*actor);
    crash(down_ms);
}

void jump_clock(int64_t ms) {
    stage.jumped_ms += ms;
}

struct app *stage_app(void) {
    return stage.app;
}

static cJSON *make_pack(const char *more, const char *layout) {
    const struct asset *station = asset_find("schema/examples/station.json");
    cJSON *pack = json_parse(station->bytes, station->size, NULL);
    cJSON *lab = quoted_json("{'id': 'lab'%s %s}", layout[0] ? "," : "", layout);
    if (!json_get(lab, "rules"))
        cJSON_AddItemToObject(lab, "rules", quoted_json("{'movement': 'trusted'}"));
    pack_merge_taking(pack, quoted_json("{%s}", more));
    cJSON *patch = keep(cJSON_CreateObject());
    cJSON_AddItemToArray(cJSON_AddArrayToObject(patch, "layouts"), lab);
    pack_merge_taking(pack, cJSON_Duplicate(patch, true));
    return keep(pack);
}

void stage_open(const char *more, const char *layout) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    stage = (struct stage){{now_ms, utc_ms, post, post, halt},
                           {observe},
                           fixture_create(),
                           script_engine_create(),
                           .kept = cJSON_CreateArray(),
                           .now_ms = 1800000000000};
    stage.reusables = keep(cJSON_CreateObject());
    stage.pack = make_pack(more, layout);
    start();
    assert_ok(admin((struct command){COMMAND_CREATE_ROOM, .room = "r", .layout = "lab"}));
}

void edit(const char *more, const char *layout) {
    cJSON *pack = make_pack(more, layout);
    pack_keep_omitted(pack, stage.pack);
    stage.pack = pack;
    stage.revision++;
    app_swap_catalogue(stage.app, compile());
    settle();
}

int stage_close(void **state) {
    (void)state;
    if (!stage.app) return 0;
    stop();
    assert_audit_clean(stage.fixture);
    fixture_destroy(stage.fixture);
    script_engine_destroy(stage.scripts);
    cJSON_Delete(stage.kept);
    VEC_FREE(stage.tasks);
    EACH(struct actor *, actor, stage.actors) receiver_free(&(*actor)->receiver);
    VEC_FREE(stage.actors);
    buffer_free(&stage.text);
    buffer_free(&stage.faults);
    json_cache_free(&stage.json_cache);
    arena_free(&stage.arena);
    stage.app = NULL;
    return 0;
}

static cJSON *take_lines(struct actor *actor) {
    cJSON *last = NULL;
    for (char *line = buffer_text(&stage.text), *end; (end = strchr(line, '\n')); line = end + 1)
        cJSON_AddItemToArray(actor->messages, last = json_parse(line, (size_t)(end - line), NULL));
    stage.text.size = 0;
    return last;
}

/* The gateway would have sent what it kept from the first time. */
static void check_reusable(const struct event *event, bool for_host) {
    char key[64];
    text_format(key, sizeof key, "%llu %llx %d", (unsigned long long)stage.runs,
                (unsigned long long)event->serial, for_host);
    const char *first = json_text(stage.reusables, key, NULL);
    stage.reuse_count += first != NULL;
    if (first)
        assert_string_equal(first, buffer_text(&stage.text));
    else
        cJSON_AddStringToObject(stage.reusables, key, buffer_text(&stage.text));
}

int reuse_count(void) {
    return stage.reuse_count;
}

static void hear_event(struct client *client, const struct event *event, bool urgent) {
    (void)urgent;
    encode_event(&stage.text, event, client->kind == CLIENT_HOST, &stage.json_cache);
    /* They would differ if a hash left out something that a view says. */
    struct buffer afresh = {0};
    encode_event(&afresh, event, client->kind == CLIENT_HOST, NULL);
    assert_string_equal(buffer_text(&stage.text), buffer_text(&afresh));
    buffer_free(&afresh);
    if (event->reusable) check_reusable(event, client->kind == CLIENT_HOST);
    if (!receiver_agrees(&((struct actor *)client)->receiver, event, client->kind == CLIENT_HOST))
        fail_msg("The compact wire's changes do not add up to %s", buffer_text(&stage.text));
    take_lines((struct actor *)client);
}

static void write_admin_reply(const struct result *result) {
    struct writer writer = {.out = &stage.text};
    write_object(&writer, NULL);
    write_bool(&writer, "ok", !result->refusal.reason);
    if (result->refusal.reason) write_refusal_fields(&writer, &result->refusal);
    if (result->player) write_player_info(&writer, "read", result->player);
    if (result->room) write_room_info(&writer, "read", result->room);
    if (result->store) write_store_info(&writer, "read", result->store);
    write_explanations(&writer, "explanations", result->explanations);
    write_object_end(&writer);
    buffer_add_byte(&stage.text, '\n');
}

static void hear_reply(struct client *client, const struct command *command,
                       const struct result *result) {
    struct actor *actor = (struct actor *)client;
    if (client->kind == CLIENT_ADMIN)
        write_admin_reply(result);
    else
        encode_reply(&stage.text, command, result,
                     &(struct reply_context){client->kind == CLIENT_HOST, stage.now_ms, actor->id});
    actor->reply = take_lines(actor);
}

static void flush(struct client *client) {
    (void)client;
}

static void dismiss(struct client *client, enum dismissal reason) {
    encode_closing(&stage.text, dismissal_names[reason], "");
    take_lines((struct actor *)client);
}

static enum pose_need pose_need(struct client *client) {
    struct actor *actor = (struct actor *)client;
    enum pose_need need = actor->pose_need;
    if (need == POSES_OF_ALL) actor->pose_need = POSES_OF_MOVERS;
    return need;
}

void need_poses(struct actor *actor, enum pose_need need) {
    actor->pose_need = need;
}

const cJSON *messages_of(const struct actor *actor) {
    return actor->messages;
}

void hang_up(struct actor *actor) {
    if (actor->connected) app_disconnect(stage.app, &actor->client);
    actor->connected = false;
    settle();
}

static struct actor *connect_as(const char *id, enum client_kind kind) {
    static const struct client_calls calls = {hear_reply, hear_event, flush, dismiss,
                                              .pose_need = pose_need};
    struct actor *actor = NULL;
    EACH(struct actor *, known, stage.actors)
        if (text_equal((*known)->id, id)) actor = *known;
    if (actor)
        hang_up(actor);
    else
        VEC_PUSH(stage.actors, actor = ARENA_NEW(&stage.arena, struct actor, 1));
    receiver_free(&actor->receiver);
    *actor = (struct actor){{&calls, kind}, arena_text(&stage.arena, id), true};
    forget(actor);
    return actor;
}

static const cJSON *submit(struct actor *actor, const struct command *command) {
    actor->reply = NULL;
    app_submit(stage.app, &actor->client, command);
    settle();
    return actor->reply;
}

struct actor *hello(const char *id) {
    struct actor *actor = connect_as(id, CLIENT_PLAYER);
    assert_ok(submit(actor, &(struct command){COMMAND_HELLO, "1", .player = id,
                                              .guest = text_starts_with(id, "guest")}));
    return actor;
}

struct actor *join(const char *id) {
    struct actor *actor = hello(id);
    assert_ok(say(actor, "'type': 'join', 'room': 'r'"));
    return actor;
}

struct actor *host(const char *id) {
    return connect_as(id, CLIENT_HOST);
}

#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *(text) = arena_vformat(&stage.arena, format, arguments);                           \
    va_end(arguments)

const cJSON *say(struct actor *actor, const char *format, ...) {
    FORMATTED(members, format);
    bool is_host = actor->client.kind == CLIENT_HOST;
    struct buffer id = {0};
    struct decoded_message request = {0};
    struct refusal refusal;
    if (!decode_message(keep(quoted_json("{'id': 1, %s}", members)),
                        is_host ? SENDER_HOST : SENDER_PLAYER, &id, &request, &refusal))
        fail_msg("%s: %s", members, refusal.message);
    if (!is_host) request.command.player = actor->id;
    const cJSON *reply = submit(actor, &request.command);
    buffer_free(&id);
    return reply;
}

void stride(struct actor *actor, double x, double z) {
    submit(actor,
           &(struct command){COMMAND_MOVE, .player = actor->id, .has_pos = true, .pos = {x, 0, z}});
}

const cJSON *press(struct actor *actor, const char *object, const char *option) {
    return say(actor, "'type': 'interact', 'object': '%s', 'option': '%s'", object, option);
}

const cJSON *pick(struct actor *actor, const char *object, const char *option, const char *params,
                  ...) {
    FORMATTED(members, params);
    return say(actor, "'type': 'interact', 'input': 'menu', %s 'option': '%s', 'params': {%s}",
               object ? arena_format(&stage.arena, "'object': '%s',", object) : "", option,
               members);
}

const cJSON *move(struct actor *actor, double x, double y, double z) {
    return say(actor, "'type': 'move', 'pos': [%g, %g, %g]", x, y, z);
}

const cJSON *transfer(struct actor *actor, const char *instance, const char *to, ...) {
    FORMATTED(members, to);
    return say(actor, "'type': 'transfer', 'instance': '%s', 'to': {%s}", instance, members);
}

const cJSON *drop(struct actor *actor, const char *instance) {
    return say(actor, "'type': 'drop', 'instance': '%s'", instance);
}

const cJSON *use_item(struct actor *actor, const char *instance) {
    return say(actor, "'type': 'use_item', 'instance': '%s'", instance);
}

const cJSON *admin(struct command command) {
    command.actor = "admin";
    return submit(connect_as("/admin", CLIENT_ADMIN), &command);
}

const cJSON *act(const char *player, const char *actions) {
    return admin((struct command){COMMAND_ACT, .player = player,
                                  .actions = keep(quoted_json("[%s]", actions))});
}

const cJSON *act_with(const char *player, const char *format, ...) {
    FORMATTED(actions, format);
    return act(player, actions);
}

const cJSON *act_on_room(const char *actions) {
    return admin((struct command){COMMAND_ACT_ON_ROOM, .room = "r",
                                  .actions = keep(quoted_json("[%s]", actions))});
}

const cJSON *act_on_store(const char *address, const char *actions) {
    return admin((struct command){COMMAND_ACT_ON_STORE, .store = address,
                                  .actions = keep(quoted_json("[%s]", actions))});
}

static bool value_fits(const cJSON *value, const cJSON *pattern) {
    if (cJSON_IsObject(pattern)) {
        JSON_EACH(member, pattern) {
            const cJSON *found = json_get(value, member->string);
            if (!(found ? value_fits(found, member) : cJSON_IsNull(member))) return false;
        }
        return cJSON_IsObject(value);
    }
    if (cJSON_IsArray(pattern) && cJSON_IsArray(value)) {
        for (value = value->child, pattern = pattern->child; value && pattern;
             value = value->next, pattern = pattern->next)
            if (!value_fits(value, pattern)) return false;
        return !value && !pattern;
    }
    if (cJSON_IsNumber(pattern) && cJSON_IsNumber(value))
        return fabs(value->valuedouble - pattern->valuedouble) < 1e-3;
    return cJSON_Compare(value, pattern, true);
}

bool fits(const cJSON *value, const char *pattern) {
    return value_fits(value, keep(quoted_json("%s", pattern)));
}

void check_fits(const cJSON *value, const char *pattern, const char *file, int line) {
    if (fits(value, pattern)) return;
    char *text = json_print(value);
    print_error("%s\ndoes not fit\n%s\n", text ? text : "nothing", pattern);
    free(text);
    _fail(file, line);
}

const cJSON *heard(const struct actor *actor, const char *format, ...) {
    FORMATTED(members, format);
    const cJSON *pattern = keep(quoted_json("{%s}", members)), *last = NULL;
    JSON_EACH(message, actor->messages)
        if (value_fits(message, pattern)) last = message;
    return last;
}

const char *heard_all(const struct actor *actor, const char *members, const char *member) {
    const cJSON *pattern = keep(quoted_json("{%s}", members));
    const char *all = "";
    JSON_EACH(message, actor->messages) {
        if (value_fits(message, pattern))
            all = arena_format(&stage.arena, "%s%s%s", all, all[0] ? " " : "",
                               json_text(message, member, "-"));
    }
    return all;
}

int heard_count(const struct actor *actor, const char *members) {
    const cJSON *pattern = keep(quoted_json("{%s}", members));
    int count = 0;
    JSON_EACH(message, actor->messages) count += value_fits(message, pattern);
    return count;
}

bool mentions(const cJSON *json, const char *text) {
    assert_non_null(json);
    char *printed = json_print(json);
    bool found = strstr(printed, text);
    free(printed);
    return found;
}

void forget(struct actor *actor) {
    actor->messages = keep(cJSON_CreateArray());
}

const char *faults(void) {
    return buffer_text(&stage.faults);
}

static const cJSON *element_with(const cJSON *list, const char *key, const char *text) {
    JSON_EACH(element, list)
        if (text_equal(json_text(element, key, NULL), text)) return element;
    return NULL;
}

const cJSON *menu_row(const struct actor *actor, const char *option) {
    return element_with(json_get(heard(actor, "'type': 'menu'"), "rows"), "option", option);
}

const cJSON *room_read(const char *id) {
    return json_get(admin((struct command){COMMAND_READ_ROOM, .room = id}), "read");
}

const cJSON *object_read(const char *id) {
    return element_with(json_get(room_read("r"), "objects"), "id", id);
}

const cJSON *player_read(const char *id) {
    return json_get(admin((struct command){COMMAND_READ_PLAYER, .player = id}), "read");
}

const cJSON *store_read(const char *address) {
    return json_get(admin((struct command){COMMAND_READ_STORE, .store = address}), "read");
}

const char *room_of(const char *player) {
    return json_text(player_read(player), "room", "none");
}

const char *body_of(const char *player) {
    const cJSON *objects = json_get(room_read(room_of(player)), "objects");
    return json_text(element_with(objects, "player", player), "id", "none");
}

int attribute_of(const char *player, const char *name) {
    return (int)json_number(json_get(player_read(player), "attributes"), name, -1);
}

int var_of(const cJSON *read, const char *name) {
    assert_non_null(read);
    return (int)json_number(json_get(read, "vars"), name, 0);
}

const cJSON *stack_of(const char *player, const char *item) {
    return element_with(json_get(player_read(player), "instances"), "item", item);
}

const char *instance_of(const char *player, const char *item) {
    return json_text(stack_of(player, item), "id", "none");
}

static int units_in(const cJSON *list, const char *item) {
    int count = 0;
    JSON_EACH(element, list) {
        if (text_equal(json_text(element, "item", NULL), item))
            count += (int)json_integer(element, "count", 0);
    }
    return count;
}

int count_of(const char *player, const char *item) {
    return units_in(json_get(player_read(player), "instances"), item);
}

const char *stored_instance(const char *address, const char *item) {
    const cJSON *instances = json_get(store_read(address), "instances");
    return json_text(element_with(instances, "item", item), "id", "none");
}

int stored_count(const char *address, const char *item) {
    const cJSON *instances = json_get(store_read(address), "instances");
    assert_non_null(instances);
    return units_in(instances, item);
}

const cJSON *ask(struct query query) {
    return fixture_ask(stage.fixture, query);
}

int total_of(const char *item) {
    return units_in(json_get(ask((struct query){QUERY_ITEM_COUNTS}), "data"), item);
}

const cJSON *seen(struct actor *actor, const char *object) {
    const cJSON *view = json_get(say(actor, "'type': 'refresh'"), "view");
    return element_with(json_get(view, "near"), "object", object);
}

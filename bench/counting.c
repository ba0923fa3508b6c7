#include "counting.h"

#include "base/log.h"
#include "protocol/encode.h"
#include "script/script.h"

/* The linters run without valgrind. */
#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION require(false, "This was built without valgrind's headers.")
#define CALLGRIND_STOP_INSTRUMENTATION
#endif

struct app *app;
static VEC(struct task *) tasks;
static struct buffer said;
static struct json_cache json_cache;
static int64_t clock_ms = 1800000000000, wake_ms;
int ticks, menus;
bool encoding = true;

void require(bool done, const char *otherwise) {
    if (done) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

static int64_t now_ms(struct runtime *runtime) {
    (void)runtime;
    return clock_ms;
}

static void post(struct runtime *runtime, struct task *task) {
    (void)runtime;
    VEC_PUSH(tasks, task);
}

static void halt(struct runtime *runtime, const char *cause) {
    (void)runtime;
    require(false, cause);
}

void settle(void) {
    while ((wake_ms = app_turn(app)) <= clock_ms || tasks.count) {
        if (!tasks.count) continue;
        struct task *task = tasks.at[--tasks.count];
        task->work(task);
        task->done(task);
    }
}

void pass_ms(int64_t ms) {
    settle();
    for (int64_t end_ms = clock_ms + ms; clock_ms < end_ms; settle())
        clock_ms = MIN(wake_ms, end_ms);
}

static void hear_reply(struct client *client, const struct command *command,
                       const struct result *result) {
    struct actor *actor = (struct actor *)client;
    require(!result->refusal.reason, result->refusal.message);
    if (command->type == COMMAND_JOIN) actor->middle = result->pos;
    if (command->type == COMMAND_DROP) text_copy(actor->dropped, GENERATED_ID_SIZE, result->object);
}

static void hear_event(struct client *client, const struct event *event, bool urgent) {
    (void)urgent;
    struct actor *actor = (struct actor *)client;
    if (event->type == EVENT_INVENTORY && event->inventory.instances.count)
        text_copy(actor->instance, GENERATED_ID_SIZE, event->inventory.instances.at->record.id);
    said.size = 0;
    menus += event->type == EVENT_MENU;
    if (event->player && encoding) encode_event(&said, event, false, &json_cache);
}

static void flush(struct client *client) {
    (void)client;
    ticks++;
}

const struct client_calls actor_calls = {hear_reply, hear_event, flush};

void submit(struct actor *actor, struct command command) {
    command.player = actor->id;
    app_submit(app, &actor->client, &command);
}

void act(struct actor *actor, const char *format, ...) {
    char text[400];
    TEXT_FORMAT_ARGUMENTS(text, format);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    cJSON *actions = json_parse(text, strlen(text), NULL);
    submit(actor, (struct command){COMMAND_ACT, .actions = actions});
    settle();
    cJSON_Delete(actions);
}

/* Callgrind writes out its counts at each call. */
__attribute__((noinline)) static void dump_counts(void) {
    __asm__ volatile("");
}

void measure(void (*counted)(void)) {
    pass_ms(20000); /* Past the upkeep of a start. */
    CALLGRIND_START_INSTRUMENTATION;
    dump_counts();
    counted();
    dump_counts();
    CALLGRIND_STOP_INSTRUMENTATION;
}

void start_app(const char *pack_path, const char *folder) {
    struct buffer pack = {0};
    require(buffer_add_file(&pack, pack_path), "The pack cannot be read.");
    log_configure(LOG_WARN, LOG_AS_TEXT);
    struct problems problems = {0};
    struct catalogue *catalogue =
        catalogue_compile(json_parse(pack.bytes, pack.size, NULL), 1,
                          &(struct compiler_config){script_check}, &problems);
    require(catalogue, "The pack has faults. `latch check` lists them.");
    char error[512];
    static struct store_options options;
    static struct runtime runtime = {now_ms, now_ms, post, post, halt};
    options.directory = folder;
    struct store *store = store_open(&options, error, sizeof error);
    require(store, error);
    struct app_config config = {store,
                                &options,
                                catalogue,
                                script_engine_create(),
                                .tick_hz = 1000 / TICK_MS,
                                .rooms_per_player = 1,
                                .idle_ms = 60000};
    app = app_create(&config, &runtime);
}

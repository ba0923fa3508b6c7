/* cost PACK NEW_FOLDER DROPPED_ITEMS
 *
 * The real app, world, store and encoder on a fake clock, for callgrind to count: see cost.mjs.
 * Each `count_` function does REPEATS of one thing for each player. */
#include "app/runtime.h"
#include "base/log.h"
#include "base/text.h"
#include "protocol/encode.h"
#include "script/script.h"

#include <stdio.h>

enum { PLAYERS = 4, REPEATS = 500, TICK_MS = 100, LAP_MOVES = 50, LAP_RADIUS_M = 3 };

static struct actor {
    struct client client;
    char id[16], instance[GENERATED_ID_SIZE], dropped[GENERATED_ID_SIZE];
    struct vec3 middle;
} actors[PLAYERS];

static struct app *app;
static VEC(struct task *) tasks;
static struct buffer said;
static struct json_cache json_cache;
static int64_t clock_ms = 1800000000000, wake_ms;
static int ticks;

static void require(bool done, const char *otherwise) {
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

static void settle(void) {
    while ((wake_ms = app_turn(app)) <= clock_ms || tasks.count) {
        if (!tasks.count) continue;
        struct task *task = tasks.at[--tasks.count];
        task->work(task);
        task->done(task);
    }
}

static void pass_ms(int64_t ms) {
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
    if (event->player) encode_event(&said, event, false, &json_cache);
}

static void flush(struct client *client) {
    (void)client;
    ticks++;
}

static void submit(struct actor *actor, struct command command) {
    command.player = actor->id;
    app_submit(app, &actor->client, &command);
}

/* A checked move, and the tick that works out and tells the view. */
static void count_views(void) {
    for (int i = 0; i < REPEATS; i++) {
        double radians = 2 * M_PI * i / LAP_MOVES;
        struct vec3 out = {sin(radians), 0, cos(radians)};
        for (struct actor *actor = actors; actor < actors + PLAYERS; actor++)
            submit(actor,
                   (struct command){COMMAND_MOVE, .has_pos = true, .has_look = true,
                                    .pos = vec3_add(actor->middle, vec3_scale(out, LAP_RADIUS_M)),
                                    .look = {out.z, 0, -out.x}});
        pass_ms(TICK_MS);
    }
}

/* A drop, the press that picks it up, their views and their commit. */
static void count_presses(void) {
    for (int i = 0; i < REPEATS; i++) {
        for (struct actor *actor = actors; actor < actors + PLAYERS; actor++) {
            submit(actor, (struct command){COMMAND_DROP, .instance = actor->instance});
            submit(actor, (struct command){COMMAND_INTERACT, .object = actor->dropped,
                                           .option = "pick_up"});
        }
        settle();
    }
}

/* An admin heaps so many items in the middle of each player's lap. */
static void heap_items(int count) {
    static const struct client_calls calls = {hear_reply, hear_event, flush};
    struct actor admin = {{&calls, CLIENT_ADMIN}};
    const struct item *item = NULL;
    EACH(const struct definition *const, definition,
         app_catalogue(app)->definitions[COLLECTION_ITEMS])
        if (!item && ((const struct item *)*definition)->stack == 1)
            item = (const void *)*definition;
    require(item, "The pack has no item that does not stack.");
    for (struct actor *actor = actors; actor < actors + PLAYERS; actor++) {
        char text[300];
        text_format(text, sizeof text,
                    "[{\"type\": \"give\", \"item\": \"%s\", \"count\": %d,"
                    " \"to\": {\"type\": \"ground\", \"pos\": [%g, 0, %g]}}]",
                    item->definition.id, count, actor->middle.x, actor->middle.z);
        cJSON *actions = json_parse(text, strlen(text), NULL);
        app_submit(app, &admin.client,
                   &(struct command){COMMAND_ACT_ON_ROOM, .room = "room", .actions = actions});
        settle();
        cJSON_Delete(actions);
    }
    app_disconnect(app, &admin.client);
}

static void count_standing(void) {
    ticks = 0;
    pass_ms(REPEATS * TICK_MS);
    require(ticks == 0, "A room ticked while everybody stood still.");
}

static void count_nobody(void) {
    pass_ms(REPEATS * TICK_MS);
}

static void join_all(void) {
    static const struct client_calls calls = {hear_reply, hear_event, flush};
    for (int i = 0; i < PLAYERS; i++) {
        actors[i].client.calls = &calls;
        text_format(actors[i].id, sizeof actors[i].id, "player_%d", i);
        submit(&actors[i], (struct command){COMMAND_HELLO});
        submit(&actors[i], (struct command){COMMAND_JOIN, .room = "room", .layout = "hall"});
        settle();
    }
}

/* Callgrind writes out its counts at each call. */
__attribute__((noinline)) static void dump_counts(void) {
    __asm__ volatile("");
}

static void measure(void (*counted)(void)) {
    pass_ms(20000); /* Past the upkeep of a start. */
    dump_counts();
    counted();
    dump_counts();
}

int main(int count, char **words) {
    struct buffer pack = {0};
    require(count == 4 && buffer_add_file(&pack, words[1]),
            "Usage: cost PACK NEW_FOLDER DROPPED_ITEMS");
    log_configure(LOG_WARN, LOG_AS_TEXT);
    struct problems problems = {0};
    struct catalogue *catalogue =
        catalogue_compile(json_parse(pack.bytes, pack.size, NULL), 1,
                          &(struct compiler_config){script_check}, &problems);
    require(catalogue, "The pack has faults. `latch check` lists them.");
    char error[512];
    struct store_options options = {.directory = words[2]};
    struct store *store = store_open(&options, error, sizeof error);
    require(store, error);
    struct app_config config = {store,
                                &options,
                                catalogue,
                                script_engine_create(),
                                .tick_hz = 1000 / TICK_MS,
                                .rooms_per_player = 1,
                                .idle_ms = 60000};
    app = app_create(&config, &(struct runtime){now_ms, now_ms, post, post, halt});

    measure(count_nobody);
    join_all();
    measure(count_standing);
    measure(count_views);
    measure(count_presses);
    heap_items((int)strtol(words[3], NULL, 10) / PLAYERS);
    measure(count_views);
    printf("%d\n", PLAYERS * REPEATS);
    return EXIT_SUCCESS;
}

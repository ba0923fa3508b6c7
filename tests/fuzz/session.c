#include "fuzz/session.h"

#include "app/runtime.h"
#include "base/log.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "protocol/content_message.h"
#include "protocol/encode.h"
#include "script/script.h"

#include <stdio.h>
#include <unistd.h>

static const char *const names[SPEAKER_COUNT] = {"ada", "bob", "host"};

static struct session {
    struct runtime runtime;
    const cJSON *pack;
    char directory[64];
    struct store_options store_options;
    struct app_config config;
    struct app *app;
    struct client clients[SPEAKER_COUNT];
    int64_t now_ms, wake_ms;
    int replies;
    VEC(struct task *) tasks;
    struct buffer lines;
    cJSON *heard; /* Newest first. */
} session;

static int64_t read_clock(struct runtime *runtime) {
    return CONTAINER_OF(runtime, struct session, runtime)->now_ms;
}

static void queue_task(struct runtime *runtime, struct task *task) {
    VEC_PUSH(CONTAINER_OF(runtime, struct session, runtime)->tasks, task);
}

static void abort_with(struct runtime *runtime, const char *cause) {
    (void)runtime;
    (void)fprintf(stderr, "%s\n", cause);
    abort();
}

static void run_until_idle(void) {
    do {
        while (session.tasks.count) {
            struct task *task = session.tasks.at[--session.tasks.count];
            task->work(task);
            task->done(task);
        }
        session.wake_ms = app_turn(session.app);
    } while (session.tasks.count || session.wake_ms <= session.now_ms);
}

void session_wait(int64_t ms) {
    int64_t end_ms = session.now_ms + ms;
    while (session.now_ms < end_ms) {
        session.now_ms = MIN(session.wake_ms, end_ms);
        run_until_idle();
    }
}

static void check_lines(void) {
    char *rest = buffer_text(&session.lines);
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        cJSON *message = json_parse(line, strlen(line), NULL);
        if (!message || strlen(line) > LINE_BYTES_MAX) abort_with(NULL, line);
        cJSON_InsertItemInArray(session.heard, 0, message);
    }
    session.lines.size = 0;
}

const cJSON *session_heard(const char *type) {
    JSON_EACH(message, session.heard)
        if (text_equal(json_text(message, "type", NULL), type)) return message;
    return NULL;
}

const char *session_body_of(const char *player) {
    JSON_EACH(message, session.heard) {
        JSON_EACH(object, json_get(message, "set"))
            if (text_equal(json_text(object, "player", NULL), player))
                return json_text(object, "id", NULL);
    }
    return NULL;
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct reply_context context = {client->kind == CLIENT_HOST, session.now_ms, command->player};
    session.replies++;
    encode_reply(&session.lines, command, result, &context);
    check_lines();
}

static void on_event(struct client *client, const struct event *event, bool urgent) {
    (void)urgent;
    encode_event(&session.lines, event, client->kind == CLIENT_HOST, NULL);
    check_lines();
}

static void on_flush(struct client *client) {
    (void)client;
}

static void submit(enum speaker speaker, struct command *command) {
    *(speaker == SPEAKER_HOST ? &command->actor : &command->player) = names[speaker];
    if (!command->player && command->type == COMMAND_PING) return; /* The game port answers it. */
    session.replies = 0;
    app_submit(session.app, &session.clients[speaker], command);
    run_until_idle();
    assert(session.replies == 1);
}

void session_say(enum speaker speaker, const cJSON *message) {
    struct buffer id = {0};
    struct decoded_message request;
    struct result refused = {0};
    enum sender sender = speaker == SPEAKER_HOST ? SENDER_HOST : SENDER_PLAYER;
    if (decode_message(message, sender, &id, &request, &refused.refusal))
        submit(speaker, &request.command);
    else
        on_reply(&session.clients[speaker], &request.command, &refused);
    buffer_free(&id);
}

static struct catalogue *compile(const cJSON *pack) {
    struct problems problems = {0};
    struct catalogue *catalogue = catalogue_compile(
        cJSON_Duplicate(pack, true), 1, &(struct compiler_config){script_check}, &problems);
    assert(!catalogue == (problems.kept.count > 0));
    problems_free(&problems);
    return catalogue;
}

static void start(struct catalogue *catalogue) {
    static const struct client_calls calls = {on_reply, on_event, on_flush};
    char error[512];
    session.config.catalogue = catalogue;
    session.config.seed++;
    session.config.store = store_open(&session.store_options, error, sizeof error);
    if (!session.config.store) abort_with(NULL, error);
    session.app = app_create(&session.config, &session.runtime);
    struct content_history history = {0};
    content_history_add(&history, catalogue, NULL);
    encode_content(&session.lines, catalogue, &history, 0);
    content_history_free(&history);
    check_lines();
    for (enum speaker speaker = 0; speaker < SPEAKER_COUNT; speaker++) {
        bool host = speaker == SPEAKER_HOST;
        session.clients[speaker] = (struct client){&calls, host ? CLIENT_HOST : CLIENT_PLAYER};
        if (!host) submit(speaker, &(struct command){COMMAND_HELLO, "0"});
    }
}

static void stop(void) {
    for (size_t i = 0; i < SPEAKER_COUNT; i++) {
        VEC_FREE(session.clients[i].players);
        VEC_FREE(session.clients[i].rooms);
    }
    app_destroy(session.app);
    store_close(session.config.store);
}

bool session_begin(const cJSON *pack) {
    struct catalogue *catalogue = compile(pack);
    if (!catalogue) return false;
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    session = (struct session){
        .runtime = {read_clock, read_clock, queue_task, queue_task, abort_with},
        .pack = pack,
        .directory = "/dev/shm/latch-fuzz-XXXXXX",
        .store_options.directory = session.directory,
        .config = {.store_options = &session.store_options,
                   .scripts = script_engine_create(),
                   .tick_hz = 10,
                   .rooms_per_player = 4,
                   .idle_ms = 2000},
        .now_ms = 1800000000000,
        .heard = cJSON_CreateArray(),
    };
    if (!mkdtemp(session.directory)) abort_with(NULL, "Cannot make a folder in /dev/shm.");
    start(catalogue);
    return true;
}

void session_restart(void) {
    stop();
    start(compile(session.pack));
}

static void remove_data(void) {
    static const char *const files[] = {"latch.db", "latch.db-wal", "latch.db-shm", "lock", ""};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[128];
        text_format(path, sizeof path, "%s/%s", session.directory, files[i]);
        (void)remove(path);
    }
}

void session_end(void) {
    struct answer audit = {0};
    store_query(&session.store_options, &(struct query){QUERY_AUDIT}, &audit);
    if (audit.refusal.reason) abort_with(NULL, audit.refusal.message);
    if (audit.rows.count) abort_with(NULL, audit.rows.at->difference.message);
    answer_free(&audit);

    stop();
    remove_data();
    script_engine_destroy(session.config.scripts);
    cJSON_Delete(session.heard);
    buffer_free(&session.lines);
    VEC_FREE(session.tasks);
}

#include "tools/bots.h"

#include "base/hash.h"
#include "base/text.h"
#include "gateway/websockets.h"
#include "tools/bot.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { ARRIVALS_PER_STEP = 50, TOKEN_S = 3600 };

struct bot_connection {
    struct bot bot;
    struct lws *wsi; /* Once it is connected. */
    struct buffer received;
};

struct run {
    const struct bots_options *options;
    struct bot_group group;
    struct bot_connection *connections;
    int started;
    bool over;

    uv_loop_t uv;
    uv_timer_t stepping, ending;
    uv_signal_t interrupt, terminate;
    struct lws_context *context;
    struct lws_vhost *vhost;
    struct buffer frame;
};

static void on_frame(struct bot_connection *connection) {
    cJSON *frame = json_parse(connection->received.bytes, connection->received.size, NULL);
    JSON_EACH(message, json_get(frame, "messages")) bot_receive(&connection->bot, message);
    cJSON_Delete(frame);
    connection->received.size = 0;
}

static int send_messages(struct run *run, struct bot_connection *connection) {
    struct buffer *frame = &run->frame, *out = &connection->bot.out;
    if (!out->size) return 0;
    frame->size = 0;
    buffer_reserve(frame, LWS_PRE);
    frame->size = LWS_PRE;
    buffer_format(frame, "{\"messages\":[%s]}", buffer_text(out));
    out->size = 0;
    unsigned char *payload = (unsigned char *)frame->bytes + LWS_PRE;
    return lws_write(connection->wsi, payload, frame->size - LWS_PRE, LWS_WRITE_TEXT) < 0 ? -1 : 0;
}

static void connection_lost(struct run *run, struct bot_connection *connection, const char *what) {
    char why[160];
    text_format(why, sizeof why, "%s %s port %d.", what, run->options->host, run->options->port);
    if (!run->over) bot_fail(&connection->bot, why);
    connection->wsi = NULL;
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    struct bot_connection *connection = user;
    if (!connection) return 0;
    struct run *run = CONTAINER_OF(connection->bot.group, struct run, group);
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED: connection->wsi = wsi; break;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        buffer_add(&connection->received, in, size);
        if (lws_is_final_fragment(wsi)) on_frame(connection);
        break;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return connection->bot.failed ? -1 : send_messages(run, connection);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        connection_lost(run, connection, "Cannot connect to");
        break;
    case LWS_CALLBACK_CLIENT_CLOSED:
        connection_lost(run, connection, "Lost the connection to");
        break;
    default: break;
    }
    return 0;
}

static void start_bot(struct run *run, int number) {
    const struct bots_options *options = run->options;
    struct bot_connection *connection = &run->connections[number];
    connection->bot =
        (struct bot){.group = &run->group, .random = hash_integer(options->seed, number)};

    struct token_claims claims = {.expires_s = time(NULL) + TOKEN_S};
    text_format(claims.subject, sizeof claims.subject, "bot-%s-%d", options->room, number + 1);
    text_format(claims.name, sizeof claims.name, "Bot %d", number + 1);
    char *token = options->secrets.current ? token_sign(&options->secrets, &claims) : NULL;
    bot_begin(&connection->bot, claims.name, token);
    free(token);

    struct lws_client_connect_info info = {
        .context = run->context,
        .vhost = run->vhost,
        .address = options->host,
        .host = options->host,
        .port = options->port,
        .path = "/",
        .userdata = connection,
    };
    if (!lws_client_connect_via_info(&info)) connection_lost(run, connection, "Cannot connect to");
}

static void finish(struct run *run) {
    if (run->over) return;
    run->over = true;
    void *handles[] = {&run->stepping, &run->ending, &run->interrupt, &run->terminate};
    for (size_t i = 0; i < COUNT_OF(handles); i++) uv_close(handles[i], NULL);
    lws_context_destroy(run->context);
}

static void on_time(uv_timer_t *timer) {
    finish(timer->loop->data);
}

static void on_signal(uv_signal_t *signal, int number) {
    (void)number;
    finish(signal->loop->data);
}

static void on_step(uv_timer_t *timer) {
    struct run *run = timer->loop->data;
    for (int i = 0; i < ARRIVALS_PER_STEP && run->started < run->options->count; i++)
        start_bot(run, run->started++);
    int failed = 0;
    for (int i = 0; i < run->started; i++) {
        struct bot_connection *connection = &run->connections[i];
        failed += connection->bot.failed;
        if (!connection->wsi) continue;
        bot_step(&connection->bot);
        if (connection->bot.out.size || connection->bot.failed)
            lws_callback_on_writable(connection->wsi);
    }
    if (failed == run->options->count) finish(run);
}

static bool report(const struct run *run) {
    const struct bot_group *group = &run->group;
    int played = 0;
    for (int i = 0; i < run->started; i++)
        played += run->connections[i].bot.joined && !run->connections[i].bot.failed;
    printf("%d of %d bots played in %s: %" PRIu64 " moves, %" PRIu64 " corrections, %" PRIu64
           " presses, %" PRIu64 " uses completed, %" PRIu64 " refusals, %" PRIu64
           " purchases, %" PRIu64 " trades\n",
           played, run->options->count, group->room, group->moves, group->corrections,
           group->presses, group->completed, group->refusals, group->purchases, group->trades);
    if (*group->failure) fprintf(stderr, "%s\n", group->failure);
    return played == run->options->count;
}

static void play(struct run *run) {
    uv_timer_init(&run->uv, &run->stepping);
    uv_timer_init(&run->uv, &run->ending);
    uv_signal_init(&run->uv, &run->interrupt);
    uv_signal_init(&run->uv, &run->terminate);
    uv_update_time(&run->uv);
    uv_timer_start(&run->stepping, on_step, 0, BOT_STEP_MS);
    if (run->options->duration_ms)
        uv_timer_start(&run->ending, on_time, (uint64_t)run->options->duration_ms, 0);
    uv_signal_start(&run->interrupt, on_signal, SIGINT);
    uv_signal_start(&run->terminate, on_signal, SIGTERM);
    uv_run(&run->uv, UV_RUN_DEFAULT);
}

bool bots_run(const struct bots_options *options) {
    static const struct lws_protocols protocols[] = {{.name = "bot", .callback = on_socket}, {0}};
    struct run run = {
        .options = options,
        .group = {.room = options->room, .layout = options->layout},
        .connections = mem_alloc(sizeof(struct bot_connection) * (size_t)options->count),
    };
    websockets_fit_descriptors(options->count);
    uv_loop_init(&run.uv);
    run.uv.data = &run;
    run.vhost = websockets_start(&run.uv, CONTEXT_PORT_NO_LISTEN, protocols, NULL, &run.context);
    if (run.vhost)
        play(&run);
    else
        text_copy(run.group.failure, sizeof run.group.failure, websockets_missing);
    bool played = report(&run);

    if (run.context) lws_context_destroy(run.context);
    uv_loop_close(&run.uv);
    for (int i = 0; i < run.started; i++) {
        bot_free(&run.connections[i].bot);
        buffer_free(&run.connections[i].received);
    }
    bot_group_free(&run.group);
    buffer_free(&run.frame);
    free(run.connections);
    return played;
}

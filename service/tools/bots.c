#include "tools/bots.h"

#include "base/buffer.h"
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
    struct buffer
        unsent; /* Each frame is a struct frame_head, room for libwebsockets, and its bytes. */
    size_t unsent_from;
    bool closed; /* By the client. */
};

struct frame_head {
    size_t size;
    bool binary;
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
};

static struct run *run_of(const struct bot_connection *connection) {
    return CONTAINER_OF(connection->bot.group, struct run, group);
}

static int64_t now_ms(const struct run *run) {
    return (int64_t)uv_now(&run->uv);
}

static void on_frame(struct bot_connection *connection, bool binary) {
    struct buffer *frame = &connection->received;
    int64_t now = now_ms(run_of(connection));
    if (binary)
        latch_receive_binary(connection->bot.client, now, frame->bytes, frame->size);
    else
        latch_receive_text(connection->bot.client, now, frame->bytes, frame->size);
    frame->size = 0;
}

/* libwebsockets takes one frame each time that the socket is writable. */
static int write_frame(struct bot_connection *connection) {
    struct buffer *unsent = &connection->unsent;
    if (!unsent->size) return 0;
    struct frame_head head;
    memcpy(&head, unsent->bytes + connection->unsent_from, sizeof head);
    size_t start = connection->unsent_from + sizeof head + LWS_PRE;
    int written = lws_write(connection->wsi, (unsigned char *)unsent->bytes + start, head.size,
                            head.binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT);
    connection->unsent_from = start + head.size;
    if (connection->unsent_from == unsent->size)
        connection->unsent_from = unsent->size = 0;
    else
        lws_callback_on_writable(connection->wsi);
    return written < 0 ? -1 : 0;
}

static void connection_lost(struct bot_connection *connection, const char *what) {
    const struct run *run = run_of(connection);
    char why[160];
    text_format(why, sizeof why, "%s %s port %d.", what, run->options->host, run->options->port);
    if (!run->over) bot_fail(&connection->bot, why);
    latch_socket_lost(connection->bot.client, why);
    connection->wsi = NULL;
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    struct bot_connection *connection = user;
    if (!connection) return 0;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        connection->wsi = wsi;
        latch_socket_opened(connection->bot.client);
        break;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        buffer_add(&connection->received, in, size);
        if (lws_is_final_fragment(wsi)) on_frame(connection, lws_frame_is_binary(wsi));
        break;
    case LWS_CALLBACK_CLIENT_WRITEABLE: return connection->closed ? -1 : write_frame(connection);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        connection_lost(connection, "Cannot connect to");
        break;
    case LWS_CALLBACK_CLIENT_CLOSED: connection_lost(connection, "Lost the connection to"); break;
    default: break;
    }
    return 0;
}

/* A bot has one socket in its life, to the host and port of the options. */
static void open_socket(void *user, const char *url) {
    (void)url;
    const struct run *run = run_of(user);
    struct lws_client_connect_info info = {
        .context = run->context,
        .vhost = run->vhost,
        .address = run->options->host,
        .host = run->options->host,
        .port = run->options->port,
        .path = "/",
        .userdata = user,
    };
    if (((struct bot_connection *)user)->closed || !lws_client_connect_via_info(&info))
        connection_lost(user, "Cannot connect to");
}

/* It goes at the next step, so that a bot answers at a person's pace. */
static void queue_frame(void *user, const char *bytes, size_t size, bool binary) {
    static const char room_for_header[LWS_PRE];
    struct bot_connection *connection = user;
    buffer_add(&connection->unsent, &(struct frame_head){size, binary}, sizeof(struct frame_head));
    buffer_add(&connection->unsent, room_for_header, sizeof room_for_header);
    buffer_add(&connection->unsent, bytes, size);
}

static void close_socket(void *user) {
    struct bot_connection *connection = user;
    connection->closed = true;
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
    char url[160];
    text_format(url, sizeof url, "ws://%s:%d", options->host, options->port);
    bot_begin(&connection->bot, (struct latch_options){.url = url,
                                                       .token = token,
                                                       .guest = claims.name,
                                                       .socket = {open_socket, queue_frame,
                                                                  close_socket, connection}});
    free(token);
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
        bot_step(&connection->bot, now_ms(run));
        if (connection->wsi && (connection->unsent.size || connection->closed))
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
        buffer_free(&run.connections[i].unsent);
    }
    bot_group_free(&run.group);
    free(run.connections);
    return played;
}

#include "tools/bots.h"

#include "base/hash.h"
#include "base/text.h"
#include "gateway/websockets.h"
#include "tools/bot.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { ARRIVALS_PER_STEP = 50, TOKEN_S = 3600 };

struct seat {
    struct bot bot;
    struct lws *wsi; /* Once it is connected. */
    struct buffer heard;
};

struct run {
    const struct bots_options *options;
    struct troupe troupe;
    struct seat *seats;
    int seated;
    bool over;

    uv_loop_t uv;
    uv_timer_t stepping, ending;
    uv_signal_t interrupt, terminate;
    struct lws_context *context;
    struct lws_vhost *vhost;
    struct buffer frame;
};

static void hear_frame(struct seat *seat) {
    cJSON *frame = json_parse(seat->heard.bytes, seat->heard.size, NULL);
    JSON_EACH(message, json_get(frame, "messages")) bot_hear(&seat->bot, message);
    cJSON_Delete(frame);
    seat->heard.size = 0;
}

static int send_messages(struct run *run, struct seat *seat) {
    struct buffer *frame = &run->frame, *out = &seat->bot.out;
    if (!out->size) return 0;
    frame->size = 0;
    buffer_reserve(frame, LWS_PRE);
    frame->size = LWS_PRE;
    buffer_format(frame, "{\"messages\":[%s]}", buffer_text(out));
    out->size = 0;
    unsigned char *payload = (unsigned char *)frame->bytes + LWS_PRE;
    return lws_write(seat->wsi, payload, frame->size - LWS_PRE, LWS_WRITE_TEXT) < 0 ? -1 : 0;
}

static void lose(struct run *run, struct seat *seat, const char *what) {
    char why[160];
    text_format(why, sizeof why, "%s %s port %d.", what, run->options->host, run->options->port);
    if (!run->over) bot_fail(&seat->bot, why);
    seat->wsi = NULL;
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    struct seat *seat = user;
    if (!seat) return 0;
    struct run *run = CONTAINER_OF(seat->bot.troupe, struct run, troupe);
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED: seat->wsi = wsi; break;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        buffer_add(&seat->heard, in, size);
        if (lws_is_final_fragment(wsi)) hear_frame(seat);
        break;
    case LWS_CALLBACK_CLIENT_WRITEABLE: return seat->bot.failed ? -1 : send_messages(run, seat);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: lose(run, seat, "Cannot connect to"); break;
    case LWS_CALLBACK_CLIENT_CLOSED: lose(run, seat, "Lost the connection to"); break;
    default: break;
    }
    return 0;
}

static void take_seat(struct run *run, int number) {
    const struct bots_options *options = run->options;
    struct seat *seat = &run->seats[number];
    seat->bot = (struct bot){.troupe = &run->troupe, .random = hash_integer(options->seed, number)};

    struct token_claims claims = {.expires_s = time(NULL) + TOKEN_S};
    text_format(claims.subject, sizeof claims.subject, "bot-%s-%d", options->room, number + 1);
    text_format(claims.name, sizeof claims.name, "Bot %d", number + 1);
    char *token = options->secrets.current ? token_sign(&options->secrets, &claims) : NULL;
    bot_begin(&seat->bot, claims.name, token);
    free(token);

    struct lws_client_connect_info info = {
        .context = run->context,
        .vhost = run->vhost,
        .address = options->host,
        .host = options->host,
        .port = options->port,
        .path = "/",
        .userdata = seat,
    };
    if (!lws_client_connect_via_info(&info)) lose(run, seat, "Cannot connect to");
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
    for (int i = 0; i < ARRIVALS_PER_STEP && run->seated < run->options->count; i++)
        take_seat(run, run->seated++);
    int failed = 0;
    for (struct seat *seat = run->seats; seat < run->seats + run->seated; seat++) {
        failed += seat->bot.failed;
        if (!seat->wsi) continue;
        bot_step(&seat->bot);
        if (seat->bot.out.size || seat->bot.failed) lws_callback_on_writable(seat->wsi);
    }
    if (failed == run->options->count) finish(run);
}

static int report(const struct run *run) {
    const struct troupe *troupe = &run->troupe;
    int played = 0;
    for (int i = 0; i < run->seated; i++)
        played += run->seats[i].bot.joined && !run->seats[i].bot.failed;
    printf("%d of %d bots played in %s: %" PRIu64 " moves, %" PRIu64 " corrections, %" PRIu64
           " presses, %" PRIu64 " uses completed, %" PRIu64 " refusals\n",
           played, run->options->count, troupe->room, troupe->moves, troupe->corrections,
           troupe->presses, troupe->completed, troupe->refusals);
    if (*troupe->failure) fprintf(stderr, "%s\n", troupe->failure);
    return played == run->options->count ? 0 : 1;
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

int bots_run(const struct bots_options *options) {
    static const struct lws_protocols protocols[] = {{.name = "bot", .callback = on_socket}, {0}};
    struct run run = {
        .options = options,
        .troupe = {.room = options->room, .layout = options->layout},
        .seats = mem_alloc(sizeof(struct seat) * (size_t)options->count),
    };
    websockets_fit_descriptors(options->count);
    uv_loop_init(&run.uv);
    run.uv.data = &run;
    run.vhost = websockets_start(&run.uv, CONTEXT_PORT_NO_LISTEN, protocols, NULL, &run.context);
    if (run.vhost)
        play(&run);
    else
        text_copy(run.troupe.failure, sizeof run.troupe.failure, websockets_missing);
    int status = report(&run);

    if (run.context) lws_context_destroy(run.context);
    uv_loop_close(&run.uv);
    for (int i = 0; i < run.seated; i++) {
        bot_free(&run.seats[i].bot);
        buffer_free(&run.seats[i].heard);
    }
    troupe_free(&run.troupe);
    buffer_free(&run.frame);
    free(run.seats);
    return status;
}

/* A struct latch_socket on libwebsockets. */
#include "driver.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

enum { SERVE_US = 2000 };

struct frame {
    struct frame *next;
    size_t size;
    bool binary;
    unsigned char bytes[]; /* After LWS_PRE of room. */
};

/* It is freed once both the client and libwebsockets have let go of it. */
struct websocket {
    struct endpoint *endpoint; /* NULL once the client has closed it. */
    struct lws *wsi;           /* While it is open. */
    bool ended;                /* libwebsockets has done with it. */
    struct frame *unsent, **last;
    char *received;
    size_t received_size;
};

static struct lws_context *context;

static void drop_first(struct websocket *socket) {
    struct frame *frame = socket->unsent;
    socket->unsent = frame->next;
    if (!frame->next) socket->last = &socket->unsent;
    free(frame);
}

static void free_if_unused(struct websocket *socket) {
    if (socket->endpoint || !socket->ended) return;
    while (socket->unsent) drop_first(socket);
    free(socket->received);
    free(socket);
}

static void receive(struct websocket *socket, const void *bytes, size_t size) {
    socket->received = realloc(socket->received, socket->received_size + size + 1);
    if (size) memcpy(socket->received + socket->received_size, bytes, size);
    socket->received_size += size;
    if (!lws_is_final_fragment(socket->wsi)) return;
    struct latch_client *client = socket->endpoint->client;
    if (lws_frame_is_binary(socket->wsi))
        latch_receive_binary(client, now_ms(), socket->received, socket->received_size);
    else
        latch_receive_text(client, now_ms(), socket->received, socket->received_size);
    socket->received_size = 0;
}

static int write_next(struct websocket *socket) {
    struct frame *frame = socket->unsent;
    if (!frame) return socket->endpoint ? 0 : -1;
    int written = lws_write(socket->wsi, frame->bytes + LWS_PRE, frame->size,
                            frame->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT);
    drop_first(socket);
    lws_callback_on_writable(socket->wsi);
    return written < 0 ? -1 : 0;
}

static void end(struct websocket *socket, const char *why) {
    socket->wsi = NULL;
    socket->ended = true;
    if (socket->endpoint) latch_socket_lost(socket->endpoint->client, why);
    free_if_unused(socket);
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    (void)user;
    struct websocket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!socket) return 0;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->wsi = wsi;
        if (socket->endpoint) latch_socket_opened(socket->endpoint->client);
        lws_callback_on_writable(wsi);
        break;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        if (socket->endpoint) receive(socket, in, size);
        break;
    case LWS_CALLBACK_CLIENT_WRITEABLE: return write_next(socket);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(wsi, NULL);
        end(socket, reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR ? in : NULL);
        break;
    default: break;
    }
    return 0;
}

static void open_socket(void *user, const char *url) {
    struct endpoint *endpoint = user;
    struct websocket *socket = calloc(1, sizeof *socket);
    *socket = (struct websocket){.endpoint = endpoint, .last = &socket->unsent};
    endpoint->socket = socket;
    struct lws_client_connect_info info = {.context = context, .opaque_user_data = socket};
    char *parts = strdup(url);
    const char *scheme;
    bool parsed = lws_parse_uri(parts, &scheme, &info.address, &info.port, &info.path) == 0;
    info.host = info.address;
    if (!parsed || !lws_client_connect_via_info(&info)) end(socket, "no connection could be begun");
    free(parts);
}

static void send_frame(void *user, const char *bytes, size_t size, bool binary) {
    struct websocket *socket = ((struct endpoint *)user)->socket;
    struct frame *frame = malloc(sizeof *frame + LWS_PRE + size);
    *frame = (struct frame){.size = size, .binary = binary};
    memcpy(frame->bytes + LWS_PRE, bytes, size);
    *socket->last = frame;
    socket->last = &frame->next;
    if (socket->wsi) lws_callback_on_writable(socket->wsi);
}

static void close_socket(void *user) {
    struct websocket *socket = ((struct endpoint *)user)->socket;
    socket->endpoint = NULL;
    if (socket->wsi) lws_callback_on_writable(socket->wsi);
    free_if_unused(socket);
}

struct latch_socket socket_for(struct endpoint *endpoint) {
    return (struct latch_socket){open_socket, send_frame, close_socket, endpoint};
}

void sockets_start(void) {
    static const struct lws_protocols protocols[] = {{.name = "latch", .callback = on_socket}, {0}};
    lws_set_log_level(0, NULL);
    context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN, .protocols = protocols, .fd_limit_per_thread = 1024});
}

static void wake(lws_sorted_usec_list_t *timer) {
    (void)timer;
    lws_cancel_service(context);
}

void sockets_serve(void) {
    static lws_sorted_usec_list_t timer;
    lws_sul_schedule(context, 0, &timer, wake, SERVE_US);
    lws_service(context, 0);
}

void sockets_stop(void) {
    lws_context_destroy(context);
}

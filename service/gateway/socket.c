#include "gateway/connection.h"
#include "gateway/websockets.h"

enum {
    READ_BYTES = 1024, /* Held by every connection, and the most that one gets read in a turn. */
    FRAME_HEADER_BYTES = 16,
};

static const enum lws_close_status close_codes[CLOSING_COUNT] = {
    [CLOSING_REPLACED] = LWS_CLOSE_STATUS_NORMAL,
    [CLOSING_KICKED] = LWS_CLOSE_STATUS_NORMAL,
    [CLOSING_SHUTDOWN] = LWS_CLOSE_STATUS_GOINGAWAY,
    [CLOSING_TOO_SLOW] = LWS_CLOSE_STATUS_POLICY_VIOLATION,
    [CLOSING_TOO_LARGE] = LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
    [CLOSING_RATE_LIMITED] = LWS_CLOSE_STATUS_POLICY_VIOLATION,
    [CLOSING_OVERLOADED] = LWS_CLOSE_STATUS_UNEXPECTED_CONDITION,
    [CLOSING_HELLO_TIMEOUT] = LWS_CLOSE_STATUS_POLICY_VIOLATION,
    [CLOSING_SILENT] = LWS_CLOSE_STATUS_POLICY_VIOLATION,
};

static bool admit_forwarded(struct connection *connection) {
    int size = lws_hdr_total_length(connection->wsi, WSI_TOKEN_X_FORWARDED_FOR) + 1;
    char *header = mem_alloc((size_t)size);
    lws_hdr_copy(connection->wsi, header, size, WSI_TOKEN_X_FORWARDED_FOR);
    connection->address =
        proxies_client(&connection->gateway->proxies, connection->address, header);
    free(header);
    return peer_admit(connection);
}

static void note_received(struct connection *connection) {
    connection->received_ms = gateway_now_ms(connection->gateway);
    connection->pinged = false;
}

static void stop_writing(struct connection *connection) {
    connection->stage = STAGE_ENDED;
    connection->deadline_ms = gateway_now_ms(connection->gateway) + CLOSE_REPLY_MS;
}

/* On a frame that breaks the protocol the library sends a close frame itself, with no callback. */
static bool library_is_closing(const struct connection *connection) {
    return lws_get_close_length(connection->wsi) > 0;
}

static void end(struct connection *connection) {
    inbox_run(&connection->gateway->inbox); /* What it said last still counts. */
    stop_writing(connection);
    connection_detach(connection);
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    (void)user;
    struct connection *connection = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!connection && reason == LWS_CALLBACK_ESTABLISHED) {
        struct gateway *gateway = lws_context_user(lws_get_context(wsi));
        health_note_established(&gateway->health);
    }
    if (!connection || connection->wsi != wsi) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP: handshake_refuse_http(connection); return -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return handshake_check(connection, in) ? 0 : -1;
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return connection->peer || admit_forwarded(connection) ? 0 : -1;
    case LWS_CALLBACK_ESTABLISHED:
        if (connection->stage == STAGE_HANDSHAKE) connection->stage = STAGE_OPEN;
        break;
    case LWS_CALLBACK_RECEIVE:
        note_received(connection);
        input_receive(connection, in, size, lws_remaining_packet_payload(wsi),
                      lws_is_final_fragment(wsi));
        break;
    case LWS_CALLBACK_RECEIVE_PONG: note_received(connection); break;
    case LWS_CALLBACK_SERVER_WRITEABLE: output_make_ready(connection); break;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED: end(connection); break;
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(wsi, NULL);
        connection_free(connection);
        break;
    default: break;
    }
    return 0;
}

#define PROTOCOL(text)                                                                             \
    {                                                                                              \
        .name = (text), .callback = on_socket, .rx_buffer_size = READ_BYTES,                       \
        .tx_packet_size = FRAME_BYTES_MAX + FRAME_HEADER_BYTES                                     \
    }

/* None is needed, but one that is offered must be known. Unreal games tend to offer a scheme. */
const struct lws_protocols socket_protocols[] = {
    PROTOCOL("latch"), PROTOCOL("ws"), PROTOCOL("wss"), {0}};

bool sockets_start(struct gateway *gateway) {
    gateway->options.limits.connections =
        websockets_fit_descriptors(gateway->options.limits.connections);
    gateway->vhost = websockets_start(gateway->uv, CONTEXT_PORT_NO_LISTEN_SERVER, socket_protocols,
                                      gateway, &gateway->context);
    return gateway->vhost != NULL;
}

void socket_adopt(struct connection *connection) {
    connection->wsi = lws_adopt_socket_vhost(connection->gateway->vhost, connection->descriptor);
    if (connection->wsi)
        lws_set_opaque_user_data(connection->wsi, connection);
    else
        connection_free(connection);
}

bool socket_choked(struct connection *connection) {
    if (library_is_closing(connection)) {
        if (connection->stage != STAGE_ENDED) stop_writing(connection);
        return true;
    }
    if (!lws_partial_buffered(connection->wsi)) return false;
    lws_callback_on_writable(connection->wsi);
    return true;
}

/* Writing at once, and not from the WRITEABLE callback, saves four system calls a frame. It is safe
 * because nothing is written while the library still holds part of a frame, or after a close. */
static void write_frame(struct connection *connection, void *padded, size_t size,
                        enum lws_write_protocol kind) {
    if (lws_write(connection->wsi, (unsigned char *)padded + LWS_PRE, size - LWS_PRE, kind) < 0)
        socket_abort(connection);
}

void socket_send(struct connection *connection, struct buffer *frame) {
    write_frame(connection, frame->bytes, frame->size, LWS_WRITE_TEXT);
}

void socket_ping(struct connection *connection) {
    if (socket_choked(connection)) return;
    char ping[LWS_PRE + 1] = {[LWS_PRE] = '?'}; /* An empty pong would not be reported. */
    connection->pinged = true;
    write_frame(connection, ping, sizeof ping, LWS_WRITE_PING);
}

/* On libuv, a close from the WRITEABLE callback or an asynchronous one loses the close frame. */
void socket_close(struct connection *connection) {
    const char *reason = closing_names[connection->closing];
    end(connection);
    if (library_is_closing(connection)) return;
    lws_close_reason(connection->wsi, close_codes[connection->closing], (unsigned char *)reason,
                     strlen(reason));
    lws_set_timeout(connection->wsi, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_SYNC);
}

/* The library then sees the end of the stream, whatever state it is in. */
void socket_abort(struct connection *connection) {
    connection->stage = STAGE_ENDED;
    shutdown(connection->descriptor, SHUT_RDWR);
}

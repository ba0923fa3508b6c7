/* What libwebsockets reports of each connection, from its handshake to its end. */
#include "gateway/internal.h"
#include "gateway/websockets.h"

enum {
    READ_BYTES = 1024, /* Held by every connection, and the most that one gets read in a turn. */
    FRAME_HEADER_BYTES = 16,
};

static lws_callback_function on_socket;

#define PROTOCOL(text)                                                                             \
    {                                                                                              \
        .name = (text), .callback = on_socket, .rx_buffer_size = READ_BYTES,                       \
        .tx_packet_size = FRAME_BYTES_MAX + FRAME_HEADER_BYTES                                     \
    }

/* None is needed, but one that is offered must be known. Unreal games tend to offer a scheme. */
static const struct lws_protocols protocols[] = {
    PROTOCOL("latch"), PROTOCOL("ws"), PROTOCOL("wss"), {0}};

static bool admit_forwarded(struct connection *connection) {
    int size = lws_hdr_total_length(connection->wsi, WSI_TOKEN_X_FORWARDED_FOR) + 1;
    char *header = mem_alloc((size_t)size);
    lws_hdr_copy(connection->wsi, header, size, WSI_TOKEN_X_FORWARDED_FOR);
    connection->address =
        proxies_client(&connection->gateway->proxies, connection->address, header);
    free(header);
    return address_admit(connection);
}

static void note_received(struct connection *connection) {
    connection->received_ms = gateway_now_ms(connection->gateway);
    connection->pinged = false;
}

static void end(struct connection *connection) {
    inbox_run(&connection->gateway->inbox); /* What it said last still counts. */
    socket_stop_writing(connection);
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
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return handshake_check(connection, in, protocols) ? 0 : -1;
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return connection->from || admit_forwarded(connection) ? 0 : -1;
    case LWS_CALLBACK_ESTABLISHED:
        if (connection->stage == STAGE_HANDSHAKE) connection->stage = STAGE_OPEN;
        break;
    case LWS_CALLBACK_RECEIVE:
        note_received(connection);
        frames_receive(connection, in, size, lws_remaining_packet_payload(wsi),
                       lws_is_final_fragment(wsi));
        break;
    case LWS_CALLBACK_RECEIVE_PONG: note_received(connection); break;
    case LWS_CALLBACK_SERVER_WRITEABLE: connection_make_ready(connection); break;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED: end(connection); break;
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(wsi, NULL);
        inbox_run(&connection->gateway->inbox); /* It may hold frames of this connection. */
        connection_free(connection);
        break;
    default: break;
    }
    return 0;
}

bool socket_events_start(struct gateway *gateway) {
    gateway->options.limits.connections =
        websockets_fit_descriptors(gateway->options.limits.connections);
    gateway->vhost = websockets_start(gateway->uv, CONTEXT_PORT_NO_LISTEN_SERVER, protocols,
                                      gateway, &gateway->context);
    return gateway->vhost != NULL;
}

void socket_events_adopt(struct connection *connection) {
    connection->wsi = lws_adopt_socket_vhost(connection->gateway->vhost, connection->descriptor);
    if (connection->wsi)
        lws_set_opaque_user_data(connection->wsi, connection);
    else
        connection_free(connection);
}

/* On libuv, a close from the WRITEABLE callback or an asynchronous one loses the close frame. */
void socket_events_close(struct connection *connection) {
    const char *reason = closing_names[connection->closing];
    end(connection);
    if (socket_is_closing(connection)) return;
    lws_close_reason(connection->wsi, closing_specs[connection->closing].status,
                     (unsigned char *)reason, strlen(reason));
    lws_set_timeout(connection->wsi, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_SYNC);
}

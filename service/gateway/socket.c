/* Writing to a connection's WebSocket. */
#include "gateway/internal.h"

void socket_stop_writing(struct connection *connection) {
    connection->stage = STAGE_ENDED;
    connection->deadline_ms = gateway_now_ms(connection->gateway) + CLOSE_REPLY_MS;
}

/* On a frame that breaks the protocol the library sends a close frame itself, with no callback. */
bool socket_is_closing(const struct connection *connection) {
    return lws_get_close_length(connection->wsi) > 0;
}

bool socket_choked(struct connection *connection) {
    if (socket_is_closing(connection)) {
        if (connection->stage != STAGE_ENDED) socket_stop_writing(connection);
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

void socket_send(struct connection *connection, struct buffer *frame, bool binary) {
    write_frame(connection, frame->bytes, frame->size, binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT);
}

void socket_ping(struct connection *connection) {
    if (socket_choked(connection)) return;
    char ping[LWS_PRE + 1] = {[LWS_PRE] = '?'}; /* An empty pong would not be reported. */
    connection->pinged = true;
    write_frame(connection, ping, sizeof ping, LWS_WRITE_PING);
}

/* The library then sees the end of the stream, whatever state it is in. */
void socket_abort(struct connection *connection) {
    connection->stage = STAGE_ENDED;
    shutdown(connection->descriptor, SHUT_RDWR);
}

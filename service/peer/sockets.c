/* A TCP connection's life, and writing frames to it. */
#include "peer/internal.h"

#include <endian.h>

struct peer_socket *peer_socket_create(struct peers *peers) {
    struct peer_socket *socket = mem_alloc(sizeof *socket);
    socket->peers = peers;
    uv_tcp_init(peers->uv, &socket->tcp);
    uv_tcp_nodelay(&socket->tcp, true);
    VEC_PUSH(peers->unlinked, socket);
    return socket;
}

void peer_frame_add(struct buffer *out, struct peer_frame frame) {
    uint32_t size = htole32((uint32_t)frame.size);
    buffer_add(out, &size, sizeof size);
    buffer_add_byte(out, (char)frame.kind);
    buffer_add(out, frame.bytes, frame.size);
}

struct pending_write {
    uv_write_t request;
    char bytes[];
};

static void written(uv_write_t *request, int status) {
    (void)status;
    free(CONTAINER_OF(request, struct pending_write, request));
}

/* Only what the kernel will not take at once is copied. */
void peer_socket_write(struct peer_socket *socket, const struct buffer *frames) {
    uv_stream_t *stream = (uv_stream_t *)&socket->tcp;
    int taken = uv_try_write(stream, &(uv_buf_t){frames->bytes, frames->size}, 1);
    size_t start = taken > 0 ? (size_t)taken : 0, left = frames->size - start;
    if (!left) return;
    struct pending_write *pending = mem_resize(NULL, sizeof *pending + left);
    memcpy(pending->bytes, frames->bytes + start, left);
    if (uv_write(&pending->request, stream, &(uv_buf_t){pending->bytes, left}, 1, written))
        free(pending);
}

void peer_socket_write_frame(struct peer_socket *socket, struct peer_frame frame) {
    struct buffer out = {0};
    peer_frame_add(&out, frame);
    peer_socket_write(socket, &out);
    buffer_free(&out);
}

void peer_socket_unlist(struct peer_socket *socket) {
    struct peers *peers = socket->peers;
    size_t kept = 0;
    EACH(struct peer_socket *, other, peers->unlinked)
        if (*other != socket) peers->unlinked.at[kept++] = *other;
    peers->unlinked.count = kept;
    EACH(struct link *, link, peers->links)
        if ((*link)->dialling == socket) (*link)->dialling = NULL;
}

static void closed(uv_handle_t *handle) {
    struct peer_socket *socket = CONTAINER_OF(handle, struct peer_socket, tcp);
    buffer_free(&socket->in);
    buffer_free(&socket->greeting);
    buffer_free(&socket->challenge);
    free(socket);
}

void peer_socket_close(struct peer_socket *socket) {
    if (socket->stage == SOCKET_CLOSED) return;
    socket->stage = SOCKET_CLOSED;
    peer_socket_unlist(socket);
    uv_close((uv_handle_t *)&socket->tcp, closed);
}

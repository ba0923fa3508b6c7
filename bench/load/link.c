#include "load.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { READ_BYTES = 256 * 1024, EVENTS_PER_PASS = 64 };
enum opcode { OPCODE_TEXT = 1, OPCODE_BINARY, OPCODE_CLOSE = 8, OPCODE_PING, OPCODE_PONG };

static int poller = -1;

int connect_to_server(void) {
    static size_t connections;
    int port = settings.ports.at[connections++ % settings.ports.count];
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0)
        fail("Cannot connect: %s.", strerror(errno));
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return descriptor;
}

void send_all(int descriptor, const void *bytes, size_t size) {
    if (send(descriptor, bytes, size, MSG_NOSIGNAL) != (ssize_t)size)
        fail("Cannot send: %s.", strerror(errno));
}

static void send_frame(struct link *link, enum opcode opcode, const char *bytes, size_t size) {
    static const char mask[] = {0x12, 0x34, 0x56, 0x78};
    static struct buffer frame;
    if (size > UINT16_MAX) fail("A frame of %zu bytes is too long.", size);
    frame.size = 0;
    buffer_add_byte(&frame, 0x80 | opcode);
    buffer_add_byte(&frame, 0x80 | MIN(size, 126));
    if (size >= 126) buffer_add(&frame, &(uint16_t){htons(size)}, 2);
    buffer_add(&frame, mask, sizeof mask);
    char *masked = buffer_reserve(&frame, size);
    for (size_t i = 0; i < size; i++) masked[i] = bytes[i] ^ mask[i % sizeof mask];
    send_all(link->descriptor, frame.bytes, frame.size + size);
}

void link_send(struct link *link, bool binary, const void *bytes, size_t size) {
    send_frame(link, binary ? OPCODE_BINARY : OPCODE_TEXT, bytes, size);
}

static void cut(struct link *link) {
    close(link->descriptor);
    link->descriptor = -1;
    heard_cut(link);
}

/* Returns how many bytes its whole frames took. No server here fragments a message. */
static size_t take_frames(struct link *link, const char *bytes, size_t size) {
    size_t taken = 0;
    while (size - taken >= 2) {
        const unsigned char *head = (const unsigned char *)bytes + taken;
        size_t head_size = head[1] < 126 ? 2 : head[1] == 126 ? 4 : 10;
        size_t body_size = head_size == 2 ? head[1] : 0;
        if (size - taken < head_size) break;
        for (size_t i = 2; i < head_size; i++) body_size = body_size << 8 | head[i];
        if (size - taken - head_size < body_size) break;

        const char *body = bytes + taken + head_size;
        enum opcode opcode = head[0] & 0xF;
        if (opcode == OPCODE_CLOSE) {
            cut(link);
            return size;
        }
        if (opcode == OPCODE_PING)
            send_frame(link, OPCODE_PONG, body, body_size);
        else if (link->awaited || link->watches)
            settings.dialect->hear(link, body, body_size);
        taken += head_size + body_size;
    }
    return taken;
}

static void receive(struct link *link) {
    static char bytes[READ_BYTES];
    ssize_t size = recv(link->descriptor, bytes, sizeof bytes, 0);
    if (size <= 0) {
        cut(link);
        return;
    }
    score.bytes += size;

    struct buffer *input = &link->input;
    size_t taken = input->size ? 0 : take_frames(link, bytes, size);
    buffer_add(input, bytes + taken, size - taken);
    taken = take_frames(link, input->bytes, input->size);
    input->size -= taken;
    if (taken) memmove(input->bytes, input->bytes + taken, input->size);
}

bool links_listen(int timeout_ms) {
    struct epoll_event events[EVENTS_PER_PASS];
    int count = epoll_wait(poller, events, EVENTS_PER_PASS, timeout_ms);
    for (int i = 0; i < count; i++) receive(events[i].data.ptr);
    return count > 0;
}

void link_open(struct link *link, const char *path) {
    char text[1024];
    link->descriptor = connect_to_server();
    text_format(text, sizeof text,
                "GET %s HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                path);
    send_all(link->descriptor, text, strlen(text));

    /* Only the headers are taken, since a frame may be right behind them. */
    ssize_t size = recv(link->descriptor, text, sizeof text, MSG_PEEK);
    const char *end = size > 0 ? memmem(text, size, "\r\n\r\n", 4) : NULL;
    if (!end || !text_starts_with(text, "HTTP/1.1 101")) fail("The handshake was refused.");
    recv(link->descriptor, text, end + 4 - text, 0);

    if (poller < 0) poller = epoll_create1(0);
    epoll_ctl(poller, EPOLL_CTL_ADD, link->descriptor,
              &(struct epoll_event){EPOLLIN, {.ptr = link}});
}

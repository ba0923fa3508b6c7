/* The floor: a bare epoll server that moves the frames of the benchmark and does nothing else. It
 * reads each move, answers each request at once, and at each tick writes every player their room's
 * poses, padded to FRAME_BYTES from the environment. It checks and saves nothing.
 *
 * It is only for the load generator, whose frames are small and whole, and whose handshake is
 * always the same. */
#include "base/listen.h"
#include "base/text.h"
#include "load/load.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>

enum { PLAYERS_MAX = 16000, FRAME_BYTES_MAX = 8192, EVENTS_PER_PASS = 1024, HEAD_BYTES = 4 };
enum { FRAME_TEXT = 0x81, FRAME_BINARY = 0x82, RECORD_MESSAGE = 2, RECORD_POSES = 3 };

/* In the order that they connect, which is that of their seats. */
static struct client {
    int descriptor;
    bool upgraded, moved;
    int32_t x_cm, z_cm;
} clients[PLAYERS_MAX];
static int client_count;
static size_t frame_bytes;
static struct buffer out;

static void add_uint(uint32_t value) {
    for (; value >= 0x80; value >>= 7) buffer_add_byte(&out, (char)(value | 0x80));
    buffer_add_byte(&out, (char)value);
}

static void add_int(int32_t value) {
    add_uint(value < 0 ? -2 * value - 1 : 2 * value);
}

static void begin_frame(void) {
    out.size = 0;
    buffer_add(&out, (char[HEAD_BYTES]){0}, HEAD_BYTES);
}

static void send_frame(const struct client *client, int kind) {
    size_t size = out.size - HEAD_BYTES;
    memcpy(out.bytes, (unsigned char[]){kind, 126, size >> 8, size & 0xFF}, HEAD_BYTES);
    send(client->descriptor, out.bytes, out.size, MSG_NOSIGNAL);
}

static void answer(const struct client *client, const char *request) {
    const char *id = strstr(request, "\"id\":");
    begin_frame();
    if (!id) {
        static const char lists[] = "\1\x1B{\"phrases\":[],\"reasons\":[]}";
        buffer_add_text(&out, lists);
        send_frame(client, FRAME_BINARY);
        return;
    }
    int number = (int)(client - clients), plot = number % ROOM_PLAYERS;
    if (strstr(request, "\"join\"")) buffer_add_text(&out, "{\"instances\":[{\"id\":\"wire\"}]}");
    buffer_format(
        &out, "{\"type\":\"reply\",\"id\":%d,\"ok\":true,\"object\":\"wire\",\"pos\":[%d,0,%d]}",
        number, plot % PLOTS_ACROSS * PLOT_M + PLOT_M / 2,
        plot / PLOTS_ACROSS * PLOT_M + PLOT_M / 2);
    send_frame(client, FRAME_TEXT);
}

static void take_move(struct client *client, const char *move) {
    double pos[3];
    memcpy(pos, move + 1, sizeof pos);
    client->x_cm = (int32_t)lround(pos[0] * 100);
    client->z_cm = (int32_t)lround(pos[2] * 100);
    client->moved = true;
}

static void receive(struct client *client) {
    static const char upgrade[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    static unsigned char bytes[1 << 16];
    static char body[1 << 16];
    ssize_t size = recv(client->descriptor, bytes, sizeof bytes, 0);
    if (size <= 0) exit(EXIT_SUCCESS);
    if (!client->upgraded) {
        client->upgraded = send(client->descriptor, upgrade, strlen(upgrade), MSG_NOSIGNAL) > 0;
        return;
    }
    for (const unsigned char *head = bytes; head < bytes + size;) {
        bool is_long = (head[1] & 0x7F) == 126;
        size_t length = is_long ? head[2] << 8 | head[3] : head[1] & 0x7F;
        const unsigned char *mask = head + (is_long ? 4 : 2), *masked = mask + 4;
        for (size_t i = 0; i < length; i++) body[i] = (char)(masked[i] ^ mask[i % 4]);
        body[length] = '\0';
        if (head[0] == FRAME_BINARY) take_move(client, body);
        if (head[0] == FRAME_TEXT) answer(client, body);
        head = masked + length;
    }
}

static void tick(struct client room[ROOM_PLAYERS]) {
    uint32_t movers = 0;
    for (int i = 0; i < ROOM_PLAYERS; i++) movers += room[i].moved;
    if (!movers) return;
    begin_frame();
    buffer_add(&out, (char[]){RECORD_POSES, 0, (char)movers}, 3);
    struct client last = {0};
    for (int i = 0; i < ROOM_PLAYERS; i++) {
        if (!room[i].moved) continue;
        add_uint(2 * i);
        add_int(room[i].x_cm - last.x_cm);
        add_int(room[i].z_cm - last.z_cm);
        buffer_add(&out, &(uint16_t){90}, 2);
        room[i].moved = false;
        last = room[i];
    }
    if (out.size + 3 < frame_bytes) {
        size_t padding = frame_bytes - out.size - 3;
        buffer_add_byte(&out, RECORD_MESSAGE);
        add_uint(padding);
        memset(buffer_reserve(&out, padding), ' ', padding);
        out.size += padding;
    }
    for (int i = 0; i < ROOM_PLAYERS; i++) send_frame(&room[i], FRAME_BINARY);
}

static void accept_client(int listener, int poller) {
    int descriptor = accept(listener, NULL, NULL);
    if (descriptor < 0 || client_count == PLAYERS_MAX) exit(EXIT_FAILURE);
    struct client *client = &clients[client_count++];
    client->descriptor = descriptor;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    epoll_ctl(poller, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){EPOLLIN, {.ptr = client}});
}

static int64_t clock_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int main(void) {
    const char *wanted = getenv("FRAME_BYTES");
    frame_bytes = MIN(wanted ? strtoul(wanted, NULL, 10) : 0, FRAME_BYTES_MAX);
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);

    char error[256];
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    int port, listener = listen_at((struct sockaddr *)&address, "game", &port, error, sizeof error);
    if (listener < 0) {
        fprintf(stderr, "%s\n", error);
        return EXIT_FAILURE;
    }
    int poller = epoll_create1(0);
    epoll_ctl(poller, EPOLL_CTL_ADD, listener, &(struct epoll_event){EPOLLIN});
    printf("listening game=127.0.0.1:%d\n", port);
    fflush(stdout);

    /* The rooms' ticks are spread over the milliseconds. */
    for (int64_t beat_ms = clock_ms();;) {
        static struct epoll_event events[EVENTS_PER_PASS];
        int count = epoll_wait(poller, events, EVENTS_PER_PASS, 1);
        for (int i = 0; i < count; i++) {
            if (events[i].data.ptr)
                receive(events[i].data.ptr);
            else
                accept_client(listener, poller);
        }
        for (int64_t until_ms = clock_ms(); beat_ms < until_ms; beat_ms++)
            for (int64_t room = beat_ms % MOVE_EVERY_MS; room < client_count / ROOM_PLAYERS;
                 room += MOVE_EVERY_MS)
                tick(&clients[room * ROOM_PLAYERS]);
    }
}

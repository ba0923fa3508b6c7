// A C++ program on the installed library. It prints the first frame that a client sends.

// As windows.h has them.
#define near
#define far
#define small char
#define interface struct
#define min(a, b) 0
#define max(a, b) 0
#include <latch.h>
#undef min
#undef max

#include <cstdio>

int main() {
    latch_client *client = nullptr;
    latch_options options = {};
    options.url = "ws://127.0.0.1:7420";
    options.guest = "Ada";
    options.socket.user = &client;
    options.socket.open = [](void *user, const char *) {
        latch_socket_opened(*static_cast<latch_client **>(user));
    };
    options.socket.send = [](void *, const char *bytes, size_t size, bool) {
        std::fwrite(bytes, 1, size, stdout);
    };
    options.socket.close = [](void *) {};
    client = latch_create(&options, nullptr);

    latch_join_request join = {};
    join.room = "station";
    latch_join(latch_own_player(client), &join);
    latch_tick(client, 0);
    latch_destroy(client);
}

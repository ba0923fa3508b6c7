/* Whether the game port works. The library can fail every socket that it is given while the port
 * still accepts, so a handshake is put through it now and then. That goes over a socket pair, and
 * so counts against no limit. */
#include "gateway/internal.h"

/* In sweeps and not in time, so that a stalled loop is not taken for a failure. */
enum { SWEEPS_PER_TRIAL = 8 };

static void set_failing(struct health *health, bool failing) {
    if (failing && !health->failing)
        log_line(LOG_ERROR, "game_port_failed", "The game port cannot open a WebSocket");
    if (!failing && health->failing)
        log_line(LOG_INFO, "game_port_recovered", "The game port opens WebSockets again");
    health->failing = failing;
}

void health_stop(struct health *health) {
    if (health->trying) close(health->client);
    health->trying = false;
}

void health_note_established(struct health *health) {
    set_failing(health, false);
    health_stop(health);
}

static bool begin_trial(struct gateway *gateway) {
    static const char handshake[] =
        "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0) return false;
    gateway->health.trying = true;
    gateway->health.client = ends[0];
    send(ends[0], handshake, strlen(handshake), MSG_NOSIGNAL);
    return lws_adopt_socket_vhost(gateway->vhost, ends[1]);
}

void health_sweep(struct gateway *gateway) {
    struct health *health = &gateway->health;
    if (health->sweeps++ % SWEEPS_PER_TRIAL) return;
    bool unanswered = health->trying;
    health_stop(health);
    if (!begin_trial(gateway) || unanswered) set_failing(health, true);
}

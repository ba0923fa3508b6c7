/* The limits on each network address: its connections, and the guests that it may make. */
#include "gateway/internal.h"

void peer_refuse(struct connection *connection, const char *status, const char *sentence) {
    struct gateway *gateway = connection->gateway;
    gateway->stats.connections_refused++;
    handshake_refuse(connection->descriptor, status, sentence);
    if (!log_allowed(&gateway->log_limit, "connection_refused", gateway_now_ms(gateway))) return;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    log_line(LOG_WARN, "connection_refused", "From %s: %s", key, sentence);
}

bool peer_admit(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    struct peer *peer = map_get(&gateway->peers, key);
    if (!peer) {
        peer = mem_alloc(sizeof *peer);
        memcpy(peer->key, key, sizeof key);
        map_put(&gateway->peers, peer->key, peer);
    }
    if (peer->connections >= gateway->options.limits.connections_per_address) {
        peer_refuse(connection, "429 Too Many Requests", "This address has too many connections.");
        return false;
    }
    peer->connections++;
    connection->peer = peer;
    return true;
}

static struct rate guest_rate(const struct gateway *gateway) {
    double per_minute = (double)gateway->options.limits.guests_per_minute;
    return (struct rate){per_minute / 60, per_minute};
}

bool peer_spend_guest(struct connection *connection) {
    const struct gateway *gateway = connection->gateway;
    return allowance_spend(&connection->peer->guests, guest_rate(gateway), 1,
                           gateway_now_ms(gateway));
}

void peers_sweep(struct gateway *gateway) {
    VEC(struct peer *) idle = {0};
    MAP_EACH(struct peer, peer, &gateway->peers) {
        if (!peer->connections &&
            allowance_spent(&peer->guests, guest_rate(gateway), gateway_now_ms(gateway)) == 0)
            VEC_PUSH(idle, peer);
    }
    EACH(struct peer *, peer, idle) free(map_remove(&gateway->peers, (*peer)->key));
    VEC_FREE(idle);
}

/* The limits on each network address: its connections, and the guests that it may make. */
#include "gateway/internal.h"

void address_refuse(struct connection *connection, const char *status, const char *sentence) {
    struct gateway *gateway = connection->gateway;
    gateway->stats.connections_refused++;
    handshake_refuse(connection->descriptor, status, sentence);
    if (!log_allowed(&gateway->log_limit, "connection_refused", gateway_now_ms(gateway))) return;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    log_line(LOG_WARN, "connection_refused", "From %s: %s", key, sentence);
}

bool address_admit(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    struct address_usage *usage = map_get(&gateway->addresses, key);
    if (!usage) {
        usage = mem_alloc(sizeof *usage);
        memcpy(usage->key, key, sizeof key);
        map_put(&gateway->addresses, usage->key, usage);
    }
    if (usage->connections >= gateway->options.limits.connections_per_address) {
        address_refuse(connection, "429 Too Many Requests",
                       "This address has too many connections.");
        return false;
    }
    usage->connections++;
    connection->from = usage;
    return true;
}

static struct rate guest_rate(const struct gateway *gateway) {
    double per_minute = (double)gateway->options.limits.guests_per_minute;
    return (struct rate){per_minute / 60, per_minute};
}

bool address_spend_guest(struct connection *connection) {
    const struct gateway *gateway = connection->gateway;
    return allowance_spend(&connection->from->guests, guest_rate(gateway), 1,
                           gateway_now_ms(gateway));
}

void addresses_sweep(struct gateway *gateway) {
    VEC(struct address_usage *) idle = {0};
    MAP_EACH(struct address_usage, usage, &gateway->addresses) {
        if (!usage->connections &&
            allowance_spent(&usage->guests, guest_rate(gateway), gateway_now_ms(gateway)) == 0)
            VEC_PUSH(idle, usage);
    }
    EACH(struct address_usage *, usage, idle) free(map_remove(&gateway->addresses, (*usage)->key));
    VEC_FREE(idle);
}

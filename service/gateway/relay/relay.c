/* Starts and stops the relay, and hands what comes over the links to the front or the owner. */
#include "base/hash.h"
#include "gateway/relay/internal.h"

#include <inttypes.h>

/* For output that waits while this node loads newer content. */
enum { HELD_MS_MAX = 8000, HELD_BYTES_MAX = 256 * 1024 * 1024 };

/* A host is closed whole: it has no way to be told that some of its players are lost. */
static void close_routed(struct remote *remote) {
    buffer_free(&remote->held);
    EACH(struct route *, route, remote->routes)
        if (*route)
            connection_close_saying(
                (*route)->connection, CLOSING_SHUTDOWN,
                "Another server, which held this client's room, was lost. Connect again.");
}

static void received(struct peer_listener *listener, int64_t node, const char *bytes, size_t size) {
    struct relay *relay = CONTAINER_OF(listener, struct relay, listener);
    struct gateway *gateway = relay->gateway;
    struct remote *remote = remote_of(relay, node);
    struct bytes rest = {bytes, size};
    uint64_t revision;
    if (!number_read(&rest, &revision)) return;
    bool ahead = (int64_t)revision > app_catalogue(gateway->app)->revision;
    for (struct relay_record record; record_read(&rest, &record);) {
        if (record.kind < RELAY_TEXT) {
            channels_take(remote, record);
        } else if (!ahead && !remote->held.size) {
            deliveries_take(remote, record);
        } else {
            if (!remote->held.size) remote->held_since_ms = gateway_now_ms(gateway);
            if (remote->held_for_revision < (int64_t)revision) app_renew(gateway->app);
            remote->held_for_revision = (int64_t)revision;
            record_add(&remote->held, record);
        }
    }
    if (remote->held.size > HELD_BYTES_MAX) close_routed(remote);
}

static void lost(struct peer_listener *listener, int64_t node) {
    struct remote *remote = remote_find(CONTAINER_OF(listener, struct relay, listener), node);
    if (!remote) return;
    channels_free(remote);
    close_routed(remote);
    /* At once, so that nothing about these routes is sent over a new link. */
    EACH(struct route *, route, remote->routes)
        if (*route) routes_free((*route)->connection);
    remote->out.size = 0;
}

static void deliver_held(struct remote *remote) {
    struct buffer held = remote->held;
    remote->held = (struct buffer){0};
    struct bytes rest = bytes_in(&held);
    for (struct relay_record record; record_read(&rest, &record);) deliveries_take(remote, record);
    buffer_free(&held);
}

void relay_resume(struct relay *relay) {
    int64_t revision = app_catalogue(relay->gateway->app)->revision;
    for (size_t i = 0; i < relay->remotes.count; i++) {
        struct remote *remote = relay->remotes.at[i];
        if (remote->held.size && remote->held_for_revision <= revision) deliver_held(remote);
    }
    lanes_resume(relay);
}

void relay_flush(struct relay *relay) {
    EACH(struct remote *, remote, relay->remotes) remote_flush(*remote);
}

static void remote_free(struct remote *remote) {
    buffer_free(&remote->out);
    buffer_free(&remote->held);
    VEC_FREE(remote->routes);
    VEC_FREE(remote->channels);
    VEC_FREE(remote->gaps);
    free(remote);
}

void relay_sweep(struct relay *relay) {
    struct gateway *gateway = relay->gateway;
    bool isolated = app_health(gateway->app) == NODE_ISOLATED;
    struct connection *connection;
    TAILQ_FOREACH(connection, &gateway->all, in_all) {
        if (isolated) connection_close(connection, CLOSING_SHUTDOWN);
        lanes_sweep(connection);
    }
    for (size_t i = relay->remotes.count; i-- > 0;) {
        struct remote *remote = relay->remotes.at[i];
        channels_sweep(remote, isolated || gateway->stopped);
        if (remote->held.size && gateway_now_ms(gateway) - remote->held_since_ms > HELD_MS_MAX)
            close_routed(remote);
        /* Routes and channels are made only over a link, and are lost with it. */
        if (peers_linked(relay->peers, remote->node)) continue;
        VEC_SWAP_REMOVE(relay->remotes, i);
        remote_free(remote);
    }
}

static void digest_wire(struct relay *relay) {
    struct compact_encoder *encoder = &relay->gateway->compact;
    compact_encode_table(encoder);
    text_format(relay->wire_digest, sizeof relay->wire_digest, "%" PRIx64,
                hash_text(0, buffer_text(&encoder->json)));
    encoder->records.size = encoder->ends.count = 0;
}

struct relay *relay_start(struct gateway *gateway, struct peers *peers) {
    struct relay *relay = mem_alloc(sizeof *relay);
    *relay = (struct relay){
        .gateway = gateway,
        .peers = peers,
        .listener = {received, lost},
        .front_calls = lanes_calls(),
        .channel_calls = channel_calls(),
        .saving = TAILQ_HEAD_INITIALIZER(relay->saving),
        .retrying = TAILQ_HEAD_INITIALIZER(relay->retrying),
    };
    digest_wire(relay);
    gateway->client_calls = &relay->front_calls;
    peers_listen(peers, PEER_GAME, &relay->listener);
    return relay;
}

void relay_stop(struct relay *relay) {
    relay_flush(relay);
    peers_listen(relay->peers, PEER_GAME, NULL);
    EACH(struct remote *, remote, relay->remotes) remote_free(*remote);
    VEC_FREE(relay->remotes);
    buffer_free(&relay->scratch);
    buffer_free(&relay->id_text);
    free(relay);
}

/* The records for each other node, which are gathered into one message a turn. */
#include "gateway/relay/internal.h"

enum { GATHERED_BYTES_MAX = 256 * 1024 };

struct remote *remote_find(const struct relay *relay, int64_t node) {
    EACH(struct remote *, remote, relay->remotes)
        if ((*remote)->node == node) return *remote;
    return NULL;
}

struct remote *remote_of(struct relay *relay, int64_t node) {
    struct remote *remote = remote_find(relay, node);
    if (remote) return remote;
    remote = mem_alloc(sizeof *remote);
    *remote = (struct remote){relay, node};
    VEC_PUSH(relay->remotes, remote);
    return remote;
}

void remote_flush(struct remote *remote) {
    if (!remote->out.size) return;
    peers_send(remote->relay->peers, remote->node, PEER_GAME, remote->out.bytes, remote->out.size);
    remote->out.size = 0;
    if (remote->out.capacity > 4 * GATHERED_BYTES_MAX) buffer_free(&remote->out);
}

void remote_send(struct remote *remote, struct relay_record record) {
    int64_t revision = app_catalogue(remote->relay->gateway->app)->revision;
    if (remote->out.size > GATHERED_BYTES_MAX || remote->out_revision != revision)
        remote_flush(remote);
    remote->out_revision = revision;
    if (!remote->out.size) number_add(&remote->out, (uint64_t)revision);
    record_add(&remote->out, record);
}

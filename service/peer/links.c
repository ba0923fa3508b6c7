/* What is queued for each other node, and telling the listeners when that is lost. */
#include "base/hash.h"
#include "peer/internal.h"

#include <inttypes.h>

enum { KEPT_BYTES_MAX = 1024 * 1024 }; /* Of an empty queue's storage. */

struct link *peer_link_find(const struct peers *peers, int64_t node) {
    EACH(struct link *, link, peers->links)
        if ((*link)->node == node) return *link;
    return NULL;
}

struct link *peer_link_to(struct peers *peers, int64_t node) {
    struct link *link = peer_link_find(peers, node);
    if (link) return link;
    link = mem_alloc(sizeof *link);
    link->node = node;
    VEC_PUSH(peers->links, link);
    if (!app_find_node(peers->app, node)) app_refresh_nodes(peers->app);
    return link;
}

void peer_link_flush(struct link *link) {
    if (!link->socket || !link->out.size) return;
    peer_socket_write(link->socket, &link->out);
    link->out.size = 0;
    if (link->out.capacity > KEPT_BYTES_MAX) buffer_free(&link->out);
}

void peer_link_adopt(struct link *link, struct peer_socket *socket) {
    if (link->socket) peer_link_cut(socket->peers, link, "It has made a new link.");
    peer_socket_unlist(socket);
    socket->stage = SOCKET_LINKED;
    socket->quiet_sweeps = socket->peers->unheard_sweeps = 0;
    link->socket = socket;
    link->waited_sweeps = link->rest_sweeps = 0;
    link->logged = 0;
    log_line(LOG_INFO, "peer_linked", "node=%" PRId64 " address=%s", link->node, socket->address);
}

void peer_link_cut(struct peers *peers, struct link *link, const char *cause) {
    const struct node_record *node = app_find_node(peers->app, link->node);
    if (link->logged != hash_text(0, cause))
        log_line(node && !node->draining ? LOG_WARN : LOG_INFO,
                 link->socket ? "peer_lost" : "peer_unreachable", "node=%" PRId64 " address=%s: %s",
                 link->node, node ? node->peer : "-", cause);
    link->logged = hash_text(0, cause);

    bool anything_lost = link->socket || link->out.size || link->overflowed;
    if (link->socket) peer_socket_close(link->socket);
    link->socket = NULL;
    buffer_free(&link->out);
    link->overflowed = false;
    link->waited_sweeps = 0;
    for (size_t topic = 0; anything_lost && topic < PEER_TOPIC_COUNT; topic++) {
        struct peer_listener *listener = peers->listeners[topic];
        if (listener) listener->lost(listener, link->node);
    }
}

void peer_link_fail_socket(struct peer_socket *socket, const char *cause) {
    struct link *link = peer_link_find(socket->peers, socket->node);
    /* When both ends dial, one of the two sockets is closed for not being chosen. */
    bool was_needed =
        link && (link->socket == socket ||
                 (link->dialling == socket && !link->socket && socket->stage != AWAITS_CHOICE));
    peer_socket_close(socket);
    if (was_needed) peer_link_cut(socket->peers, link, cause);
}

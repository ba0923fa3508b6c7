#include "peer/internal.h"

#include <assert.h>
#include <unistd.h>

enum {
    QUEUED_BYTES_MAX = 256 * 1024 * 1024,
    DEAD_REMEMBERED = 1024,
    /* Longer than it takes to learn that the others have died, if they all do at once. */
    CUT_OFF_SWEEPS = (NODE_EXPIRY_MS + 3 * NODE_RENEW_MS) / SWEEP_MS,
};

void peers_listen(struct peers *peers, enum peer_topic topic, struct peer_listener *listener) {
    peers->listeners[topic] = listener;
}

static size_t queued_bytes(const struct link *link) {
    return link->out.size +
           (link->socket ? uv_stream_get_write_queue_size((uv_stream_t *)&link->socket->tcp) : 0);
}

void peers_send(struct peers *peers, int64_t node, enum peer_topic topic, const void *bytes,
                size_t size) {
    assert(size <= PEER_MESSAGE_BYTES_MAX);
    struct link *link = peer_link_to(peers, node);
    link->overflowed |= queued_bytes(link) + size > QUEUED_BYTES_MAX;
    if (!link->overflowed)
        peer_frame_add(&link->out, (struct peer_frame){FRAME_TOPIC + topic, bytes, size});
}

size_t peers_queued_bytes(const struct peers *peers, int64_t node) {
    const struct link *link = peer_link_find(peers, node);
    return link ? queued_bytes(link) : 0;
}

bool peers_linked(const struct peers *peers, int64_t node) {
    const struct link *link = peer_link_find(peers, node);
    return link && link->socket;
}

static void link_free(struct link *link) {
    if (link->socket) peer_socket_close(link->socket);
    if (link->dialling) peer_socket_close(link->dialling);
    buffer_free(&link->out);
    free(link);
}

/* Ids are never used twice, so a node that has left the list has been marked dead. */
static void bury(struct peers *peers, struct link *link) {
    if (peers->dead.count == DEAD_REMEMBERED) peers->dead.count = 0;
    VEC_PUSH(peers->dead, link->node);
    if (link->socket) peer_socket_write_frame(link->socket, (struct peer_frame){FRAME_DEAD});
    link->listed = false;
    peer_link_cut(peers, link, "It has left the cluster.");
}

static void sweep_link(struct peers *peers, struct link *link) {
    if (link->rest_sweeps) link->rest_sweeps--;
    if (link->listed && !app_find_node(peers->app, link->node))
        bury(peers, link);
    else if (link->overflowed)
        peer_link_cut(peers, link, "Too much was waiting for it to read.");
    else if (link->socket && ++link->socket->quiet_sweeps > SILENCE_SWEEPS)
        peer_link_cut(peers, link, "Nothing was heard from it for 5 s.");
    else if (!link->socket && link->out.size && ++link->waited_sweeps > SILENCE_SWEEPS)
        peer_link_cut(peers, link, "It did not answer within 5 s.");
    else if (link->socket && peers->sweeps % HEARTBEAT_SWEEPS == 0)
        peer_frame_add(&link->out, (struct peer_frame){FRAME_HEARTBEAT});
}

static void follow_nodes(struct peers *peers) {
    connecting_listen(peers);
    node_list nodes = app_nodes(peers->app);
    EACH(const struct node_record, node, nodes)
        if (node->id != app_node(peers->app)) peer_link_to(peers, node->id)->listed = true;
}

/* With only one other node, there is no telling which of the two is at fault. */
static void check_reach(struct peers *peers) {
    size_t live = 0;
    node_list nodes = app_nodes(peers->app);
    EACH(const struct node_record, node, nodes)
        live += node->id != app_node(peers->app) && !node->expired && !node->draining;
    peers->unheard_sweeps = live >= 2 ? MIN(peers->unheard_sweeps + 1, CUT_OFF_SWEEPS) : 0;
    bool cut_off = peers->unheard_sweeps == CUT_OFF_SWEEPS;
    if (cut_off == peers->cut_off) return;
    peers->cut_off = cut_off;
    if (cut_off)
        log_line(LOG_ERROR, "cut_off", "This node reaches none of %zu others, so it drains", live);
    else
        log_line(LOG_INFO, "cut_off_ended", "This node is no longer alone in being cut off");
    peers->options.cut_off(peers->options.context, cut_off);
}

static void sweep(uv_timer_t *timer) {
    struct peers *peers = CONTAINER_OF(timer, struct peers, sweeping);
    peers->sweeps++;
    for (size_t i = peers->unlinked.count; i-- > 0;)
        if (++peers->unlinked.at[i]->quiet_sweeps > SILENCE_SWEEPS)
            peer_link_fail_socket(peers->unlinked.at[i], "It did not answer within 5 s.");
    follow_nodes(peers);
    /* Backwards, since a listener that is told of a loss may add links. */
    for (size_t i = peers->links.count; i-- > 0;) {
        struct link *link = peers->links.at[i];
        sweep_link(peers, link);
        connecting_dial(peers, link);
        if (link->listed || link->socket || link->out.size || link->overflowed) continue;
        VEC_SWAP_REMOVE(peers->links, i);
        link_free(link);
    }
    check_reach(peers);
}

static void dial_newcomers(uv_timer_t *timer) {
    struct peers *peers = CONTAINER_OF(timer, struct peers, meeting);
    follow_nodes(peers);
    for (size_t i = 0; i < peers->links.count; i++) connecting_dial(peers, peers->links.at[i]);
}

/* By a timer, since a dial that fails calls the listeners, and this is a callback of the app's. */
static void cluster_changed(struct observer *observer) {
    uv_timer_start(&CONTAINER_OF(observer, struct peers, observer)->meeting, dial_newcomers, 0, 0);
}

static void turn_ended(struct observer *observer) {
    EACH(struct link *, link, CONTAINER_OF(observer, struct peers, observer)->links)
        peer_link_flush(*link);
}

static void send_for_app(struct messenger *messenger, int64_t node, const char *text, size_t size) {
    peers_send(CONTAINER_OF(messenger, struct peers, messenger), node, PEER_APP, text, size);
}

static void received_for_app(struct peer_listener *listener, int64_t node, const char *bytes,
                             size_t size) {
    app_take_message(CONTAINER_OF(listener, struct peers, app_listener)->app, node, bytes, size);
}

/* The app's messages only ask, and it asks again. */
static void lost_for_app(struct peer_listener *listener, int64_t node) {
    (void)listener, (void)node;
}

struct peers *peers_open(const struct peers_options *options, char *error, size_t error_size) {
    int port, descriptor = listen_at((const struct sockaddr *)&options->address, "peer", &port,
                                     error, error_size);
    if (descriptor < 0) return NULL;
    struct peers *peers = mem_alloc(sizeof *peers);
    *peers = (struct peers){
        .options = *options,
        .descriptor = descriptor,
        .observer = {.turn_ended = turn_ended, .cluster_changed = cluster_changed},
        .messenger = {send_for_app},
        .app_listener = {received_for_app, lost_for_app},
        .listeners[PEER_APP] = &peers->app_listener,
    };
    const struct sockaddr *advertised = (const struct sockaddr *)&options->advertised;
    char host[LISTEN_HOST_SIZE];
    listen_host(advertised, host);
    text_format(peers->address, sizeof peers->address, "%s:%d", host,
                listen_port(advertised) ? listen_port(advertised) : port);
    return peers;
}

const char *peers_address(const struct peers *peers) {
    return peers->address;
}

void peers_start(struct peers *peers, uv_loop_t *uv, struct app *app) {
    peers->uv = uv;
    peers->app = app;
    uv_tcp_init(uv, &peers->accepting);
    uv_timer_init(uv, &peers->meeting);
    uv_timer_init(uv, &peers->sweeping);
    uv_timer_start(&peers->sweeping, sweep, 0, SWEEP_MS);
    app_observe(app, &peers->observer);
    app_set_messenger(app, &peers->messenger);
}

void peers_stop(struct peers *peers) {
    app_set_messenger(peers->app, NULL);
    app_unobserve(peers->app, &peers->observer);
    uv_close((uv_handle_t *)&peers->accepting, NULL);
    uv_close((uv_handle_t *)&peers->sweeping, NULL);
    uv_close((uv_handle_t *)&peers->meeting, NULL);
    while (peers->links.count) {
        struct link *link = peers->links.at[--peers->links.count];
        peer_link_flush(link);
        link_free(link);
    }
    while (peers->unlinked.count) peer_socket_close(peers->unlinked.at[0]);
}

void peers_free(struct peers *peers) {
    if (!peers) return;
    if (peers->descriptor >= 0) close(peers->descriptor);
    VEC_FREE(peers->links);
    VEC_FREE(peers->unlinked);
    VEC_FREE(peers->dead);
    free(peers);
}

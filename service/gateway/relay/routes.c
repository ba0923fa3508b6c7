/* A front's tables of lanes and routes. A route lasts as long as a lane leads along it. */
#include "gateway/relay/internal.h"

#include <assert.h>

/* With a room's number, a slot makes a handle that is below 2^31. */
enum { SLOT_MAX = INT32_MAX / (ROOM_NUMBER_MAX + 1) };

struct route *route_of_channel(const struct remote *remote, uint64_t channel) {
    struct route *route =
        (uint32_t)channel < remote->routes.count ? remote->routes.at[(uint32_t)channel] : NULL;
    return route && route->channel == channel ? route : NULL;
}

void route_send(const struct route *route, enum relay_kind kind, struct bytes body) {
    remote_send(route->remote, (struct relay_record){kind, route->channel, body});
}

void route_introduce(const struct route *route) {
    const struct connection *connection = route->connection;
    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    write_text(&writer, "identity", connection->identity);
    write_bool(&writer, "host", connection->sender == SENDER_HOST);
    write_integer(&writer, "first_handle", (int64_t)route->slot * (ROOM_NUMBER_MAX + 1));
    if (connection->compact) write_text(&writer, "compact", route->remote->relay->wire_digest);
    write_object_end(&writer);
    route_send(route, RELAY_OPEN, bytes_in(&text));
    buffer_free(&text);
}

/* They go round, so that a handle does not soon mean another room. Slot 0 is the front's. */
static uint32_t next_slot(struct routing *routing) {
    for (size_t tries = 0; tries < SLOT_MAX; tries++) {
        routing->last_slot = routing->last_slot % SLOT_MAX + 1;
        bool used = false;
        EACH(struct route *, route, routing->routes) used |= (*route)->slot == routing->last_slot;
        if (!used) break;
    }
    return routing->last_slot;
}

static struct route *route_to(struct connection *connection, int64_t node) {
    struct routing *routing = connection->routing;
    EACH(struct route *, route, routing->routes)
        if ((*route)->remote->node == node) return *route;

    struct remote *remote = remote_of(connection->gateway->relay, node);
    uint32_t place =
        remote->gaps.count ? remote->gaps.at[--remote->gaps.count] : (uint32_t)remote->routes.count;
    if (place == remote->routes.count) VEC_PUSH(remote->routes, NULL);
    struct route *route = remote->routes.at[place] = mem_alloc(sizeof *route);
    *route =
        (struct route){connection, remote, (uint64_t)++remote->relay->routes_made << 32 | place,
                       .slot = connection->sender == SENDER_HOST ? next_slot(routing) : 0};
    VEC_PUSH(routing->routes, route);
    connection->gateway->stats.routes++;
    connection->told_behind = false;
    route_introduce(route);
    return route;
}

static void route_leave(struct route *route) {
    if (--route->lanes) return;
    route_send(route, RELAY_CLOSE, (struct bytes){0});
    route->remote->routes.at[(uint32_t)route->channel] = NULL;
    VEC_PUSH(route->remote->gaps, (uint32_t)route->channel);
    VEC_DISCARD(route->connection->routing->routes, route);
    route->connection->gateway->stats.routes--;
    free(route);
}

void routes_tell_behind(struct connection *connection, bool behind) {
    connection->told_behind = behind;
    EACH(struct route *, route, connection->routing->routes)
        route_send(*route, RELAY_BEHIND, (struct bytes){&(char){(char)behind}, 1});
}

struct lane *lane_find(const struct connection *connection, const char *subject) {
    return connection->routing ? map_get(&connection->routing->lanes, subject) : NULL;
}

struct lane *lane_create(struct connection *connection, const char *subject) {
    if (!connection->routing) connection->routing = mem_alloc(sizeof *connection->routing);
    struct lane *lane = MEM_WITH_TEXT(struct lane, subject, subject);
    lane->connection = connection;
    map_put(&connection->routing->lanes, lane->subject, lane);
    return lane;
}

static void lane_leave_stage(struct lane *lane) {
    struct relay *relay = lane->connection->gateway->relay;
    if (lane->stage == LANE_SAVING) TAILQ_REMOVE(&relay->saving, lane, in_waiting);
    if (lane->stage == LANE_RETRYING) TAILQ_REMOVE(&relay->retrying, lane, in_waiting);
    if (lane->route) route_leave(lane->route);
    lane->route = NULL;
}

void lane_enter(struct lane *lane, enum lane_stage stage, int64_t node) {
    assert(stage != LANE_RETURNING);
    struct relay *relay = lane->connection->gateway->relay;
    lane_leave_stage(lane);
    lane->stage = stage;
    if (stage == LANE_SAVING) TAILQ_INSERT_TAIL(&relay->saving, lane, in_waiting);
    if (stage == LANE_RETRYING) TAILQ_INSERT_TAIL(&relay->retrying, lane, in_waiting);
    if (stage != LANE_OPEN) return;
    lane->route = route_to(lane->connection, node);
    lane->route->lanes++;
    lane->used_ms = gateway_now_ms(relay->gateway);
}

void lane_queue(struct lane *lane, struct buffer *queue, struct bytes passed) {
    size_t before = queue->size;
    queue_add(queue, passed);
    lane->connection->routing->waiting_bytes += queue->size - before;
    lane->connection->gateway->relay->waiting_bytes += queue->size - before;
}

struct buffer lane_take_queue(struct lane *lane) {
    struct buffer queue = lane->returned;
    buffer_add(&queue, lane->held.bytes, lane->held.size);
    buffer_free(&lane->held);
    lane->returned = (struct buffer){0};
    lane->connection->routing->waiting_bytes -= queue.size;
    lane->connection->gateway->relay->waiting_bytes -= queue.size;
    return queue;
}

static void lane_destroy(struct lane *lane) {
    struct buffer queue = lane_take_queue(lane);
    buffer_free(&queue);
    lane_leave_stage(lane);
    free(lane);
}

void lane_free(struct lane *lane) {
    map_remove(&lane->connection->routing->lanes, lane->subject);
    lane_destroy(lane);
}

void routes_free(struct connection *connection) {
    struct routing *routing = connection->routing;
    if (!routing) return;
    MAP_EACH(struct lane, lane, &routing->lanes) lane_destroy(lane);
    assert(!routing->routes.count);
    map_free(&routing->lanes);
    VEC_FREE(routing->routes);
    free(routing);
    connection->routing = NULL;
    connection->told_behind = false;
}

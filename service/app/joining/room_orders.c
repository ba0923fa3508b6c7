/* Making a room: on which node, and within whose quota. */
#include "app/internal.h"

/* A room is made by the node that holds its group, so this one's lease may have to go there. */
static bool holds_group_for(struct app *app, struct room_handle *room,
                            const struct room_order *order, struct refusal *refusal) {
    if (!app->node.id ||
        !world_may_make_room(app->world, room->in_world, order, &(struct refusal){0}))
        return true;
    const struct command_queue *group =
        leases_take(app, LEASE_GROUP, world_group_for_order(app->world, room->in_world, order));
    if (group && group->residence == RESIDENCE_LOADED) return true;
    if (group && leases_may_release(app)) {
        leases_release(app, &room->queue, group->holder);
        leases_note_elsewhere(app, &room->queue, group->holder);
    }
    app->node.waits_to_move = true;
    return refuse(refusal, REASON_LOADING, "The room's group is being looked for.");
}

bool room_order_make(struct app *app, struct room_handle *room, struct room_order order,
                     struct refusal *refusal) {
    if (!holds_group_for(app, room, &order, refusal)) return false;
    order.seed = hash_integer(hash_text(app->config.seed, room->id), ++app->rooms_made);
    return world_make_room(app->world, room->in_world, &order, refusal);
}

static bool count_owned_rooms(struct store *store, struct round_read *read) {
    return store_count_owned_rooms(store, read->subject, &read->count);
}

/* A host is trusted, and has no quota. */
struct room_order room_order_for_join(const struct player_handle *player,
                                      const struct client *client, const struct command *command) {
    return (struct room_order){command->layout, command->group,
                               client->kind == CLIENT_PLAYER ? player->id : NULL, player->id,
                               client->kind == CLIENT_HOST ? ROOM_FOR_HOST : ROOM_FOR_JOIN};
}

bool room_order_check_quota(struct app *app, struct player_handle *player,
                            const struct room_order *order, struct refusal *refusal) {
    if (!order->owner) return true;
    const struct round_read *owned =
        queue_await_read(player, (struct needed_read){count_owned_rooms, player->id});
    if (owned) world_may_own_room(app->world, owned->count, refusal);
    return owned;
}

bool room_order_make_on_demand(struct app *app, struct player_handle *player,
                               struct room_handle *room, struct room_order order,
                               struct refusal *refusal) {
    if (!holds_group_for(app, room, &order, refusal)) return true;
    if (!room_order_check_quota(app, player, &order, refusal)) return false;
    if (!refusal->reason) room_order_make(app, room, order, refusal);
    return true;
}

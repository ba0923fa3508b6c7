/* Joining a room that another node holds. The player goes to that node, and their join follows. A
 * refusal must change nothing, so one who is in a room first has a place kept for them. */
#include "app/internal.h"

/* Does what the room's node cannot, for a room that is to be made there. False if it has to wait.
 */
static bool check_making_elsewhere(struct app *app, struct player_handle *player,
                                   struct room_handle *room, struct room_order order,
                                   struct refusal *refusal) {
    struct place_request *request = player->place_request;
    if (request->may_make_room) return true;
    if (!room_order_check_quota(app, player, &order, refusal)) return false;
    if (refusal->reason || !world_may_make_room(app->world, room->in_world, &order, refusal))
        return true;
    request->may_make_room =
        !world_group_room(app->world, world_group_for_order(app->world, room->in_world, &order), 0);
    if (request->may_make_room) return true;
    /* Its group is here, so it is the room's lease that has to move. */
    request->question.until_ms = 0;
    if (!room->queue.asked && !room->queue.reading) {
        leases_note_elsewhere(app, &room->queue, request->question.node);
        leases_ask_holder(app, &room->queue);
    }
    return false;
}

bool far_joins_join(struct app *app, struct player_handle *player, const struct client *client,
                    struct room_handle *room, const struct command *command,
                    struct refusal *refusal) {
    struct place_request *request = far_rooms_place_request(app, player, room);
    if (!request && world_player_status(player->in_world).room) {
        far_rooms_request_place(app, player, room, command->invited || client->kind == CLIENT_HOST);
        return false;
    }
    if (request && (request->room_exists || !command->layout))
        *refusal = request->refusal;
    else if (request &&
             !check_making_elsewhere(app, player, room,
                                     room_order_for_join(player, client, command), refusal))
        return false;
    if (request && refusal->reason)
        request->question.until_ms = 0;
    else
        moves_player(app, player, request ? request->question.node : room->queue.holder, refusal);
    return true;
}

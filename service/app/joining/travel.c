/* Taking a player to the room that a teleport has sent them to. */
#include "app/internal.h"

static bool find_destination(struct store *store, struct round_read *read) {
    return store_find_room(store, read->subject, read->detail, &read->records);
}

static void arrive(struct app *app, struct player_handle *player, struct room_handle *room,
                   bool from_another_node) {
    room->queue.used_ms = app->now_ms;
    struct player_link *links[] = {&player->own, &player->host};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i]->travelling) link_subscribe(app, player, links[i], room, links[i]->poses);
    world_finish_join(app->world, player->in_world, ARRIVAL_TRAVEL,
                      player->own.room || player->host.room);
    if (from_another_node) world_await_attachment(app->world, player->in_world);
}

/* The group's copy of the layout, or a handle for a new one. NULL if that has to wait. */
static struct room_handle *find_in_group(struct app *app, struct player_handle *player,
                                         struct room_order *order) {
    struct needed_read destinations = {find_destination, order->group, order->layout};
    const struct round_read *search = queue_take_read(player, destinations);
    if (search && search->records.list.count) {
        /* Once it is loaded, the world counts it among the group's. */
        struct room_handle *saved = residency_room(app, search->records.list.at->room.id);
        if (!residency_load_owner(app, NULL, saved->id, NULL)) return NULL;
        if (saved->queue.residence == RESIDENCE_UNLOADABLE) return saved;
    }
    struct destination_status destination = world_destination(player->in_world);
    if (!destination.occupied && !search) {
        player->needed = destinations;
        return NULL;
    }
    if (destination.room) return residency_room(app, destination.room);
    char id[GENERATED_ID_SIZE];
    id_generate(&app->ids, id);
    order->id_is_new = true;
    struct room_handle *room = residency_room(app, id);
    leases_make(app, &room->queue);
    return room;
}

/* A room that a teleport names is made in a group of its own. */
bool travel_finish(struct app *app, struct player_handle *player) {
    for (;;) {
        struct player_status status = world_player_status(player->in_world);
        if (!status.travel_layout) return true;
        struct room_order order = {status.travel_layout, .actor = player->id,
                                   .purpose = ROOM_FOR_TRAVEL};
        if (!status.travel_room)
            order.group = world_room_status(((struct room_handle *)status.room)->in_world).group;
        struct refusal refusal = {0};
        struct room_handle *room = status.travel_room ? residency_room(app, status.travel_room)
                                                      : find_in_group(app, player, &order);
        if (!room) return false;
        bool known_far = room->question.answered && room->question.until_ms > app->now_ms;
        if (!known_far && !residency_load_room(app, room)) return false;
        if (app->node.id && !room->queue.leased)
            return moves_player(app, player, known_far ? room->question.node : room->queue.holder,
                                &refusal);
        if (room->queue.residence == RESIDENCE_UNLOADABLE) residency_refuse_unloadable(&refusal);

        if (!refusal.reason &&
            (world_room_status(room->in_world).exists ||
             room_order_make(app, room, order, &refusal)) &&
            world_enter(app->world, player->in_world, room->in_world, ARRIVAL_TRAVEL, &refusal))
            arrive(app, player, room, !status.room);
        if (queue_waits_for_load(app, &player->queue, &refusal)) return false;
        if (refusal.reason) world_give_up_travel(app->world, player->in_world, refusal.message);
    }
}

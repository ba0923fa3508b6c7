/* Moving players, groups and stores to other nodes. What moves is saved, and its leases are
 * offered, in one round. Its handle stays, with nothing loaded, so that the commands which wait in
 * its queue are sent after it in order. */
#include "app/internal.h"

/* Made before the player is forgotten, and passed on before any of their commands. */
static void send_link_after(struct app *app, struct player_handle *player, struct player_link *link,
                            struct command attachment, int64_t to) {
    struct client *client = link->client;
    if (!client) return;
    attachment.player = player->id;
    attachment.room = link->room ? link->room->id : attachment.room;
    attachment.joined = link->room || link->travelling;
    attachment.poses = link->poses;
    attachment.linked_ms = link->linked_ms;
    link_detach(app, player, link);
    assert(client->calls->elsewhere);
    client->calls->elsewhere(client, &attachment, to);
}

static void send_links_after(struct app *app, struct player_handle *player,
                             struct command attachment, int64_t to) {
    send_link_after(app, player, &player->own, attachment, to);
    send_link_after(app, player, &player->host, attachment, to);
}

static void forget_player(struct app *app, struct player_handle *player, int64_t to) {
    world_remove_player(app->world, player->in_world);
    player->in_world = world_add_player(app->world, player->id, player);
    residency_forget_caches(player);
    leases_release(app, &player->queue, to);
}

static void tell_of_player(struct app *app, struct round_read *read) {
    struct writer message = {&(struct buffer){0}};
    write_object(&message, NULL);
    write_text(&message, "type", "player");
    write_text(&message, "id", read->subject);
    write_integer(&message, "rooms_ms", read->debts.rooms_ms);
    write_integer(&message, "invitations_ms", read->debts.invitations_ms);
    write_integer(&message, "scripts_ms", read->debts.scripts_ms);
    write_integer(&message, "travels", read->debts.travels);
    write_integer(&message, "travelling_ms", read->debts.travelling_ms);
    node_send(app, read->node, &message);
}

bool moves_player(struct app *app, struct player_handle *player, int64_t to,
                  struct refusal *refusal) {
    if (!leases_may_release(app) || erasure_holds(app, &player->queue)) {
        app->node.waits_to_move = true;
        return refuse(refusal, REASON_LOADING, "The player is about to move to another node.");
    }
    struct command attachment = world_attachment(player->in_world);
    const struct room_handle *room = world_player_status(player->in_world).room;
    attachment.room = room ? room->id : NULL;
    if (!world_depart(app->world, player->in_world, refusal)) return false;
    leases_release(app, &player->queue, to);
    rounds_read(app,
                (struct round_read){NULL, tell_of_player, player->id, .node = to,
                                    .debts = world_player_debts(app->world, player->in_world)});
    send_links_after(app, player, attachment, to);
    forget_player(app, player, to);
    leases_note_elsewhere(app, &player->queue, to);
    return true;
}

/* Uses end, as they do at a restart. That may run wiring for anybody in the room, so it comes
 * before anybody is forgotten. */
static void take_offline(struct app *app, struct room_handle *room, int64_t to) {
    size_t count = world_room_status(room->in_world).player_count;
    struct command *attachments = mem_alloc((count + 1) * sizeof *attachments);
    for (size_t i = 0; i < count; i++) {
        struct player_handle *player = world_room_member(room->in_world, i);
        attachments[i] = world_attachment(player->in_world);
    }
    for (size_t i = 0; i < count; i++) {
        struct player_handle *player = world_room_member(room->in_world, i);
        if (!player->own.room && !player->host.room) continue;
        world_lose_connection(app->world, player->in_world, true, true);
        world_await_attachment(app->world, player->in_world);
    }
    for (size_t i = 0; i < count; i++) {
        struct player_handle *player = world_room_member(room->in_world, i);
        /* That wiring may have teleported them. */
        struct command latest = world_attachment(player->in_world);
        attachments[i].epoch = latest.epoch;
        attachments[i].resume = latest.resume;
        world_save_player(app->world, player->in_world);
        leases_release(app, &player->queue, to);
        send_links_after(app, player, attachments[i], to);
    }
    free(attachments);
}

static void move_room(struct app *app, struct room_handle *room, int64_t to) {
    take_offline(app, room, to);
    while (room->overseers.count) links_dismiss(app, room->overseers.at->client, DISMISSAL_MOVED);
    assert(!room->sockets.count);
    pointer_vec players = {0};
    for (size_t i = world_room_status(room->in_world).player_count; i-- > 0;)
        VEC_PUSH(players, world_room_member(room->in_world, i));
    world_remove_room(app->world, room->in_world);
    room->in_world = world_add_room(app->world, room->id, room);
    EACH(void *, player, players) forget_player(app, *player, to);
    VEC_FREE(players);
    leases_release(app, &room->queue, to);
}

static void move_group_of(struct app *app, struct room_handle *room, int64_t to) {
    struct command_queue *group =
        leases_handle(app, LEASE_GROUP, world_room_status(room->in_world).group);
    while ((room = world_group_room(app->world, group->id, 0))) move_room(app, room, to);
    world_forget_group(app->world, group->id);
    leases_release(app, group, to);
}

bool moves_give(struct app *app, struct command_queue *queue, int64_t to) {
    assert(queue->leased && leases_may_release(app));
    if (erasure_holds(app, queue)) return false;
    struct player_handle *player = CONTAINER_OF(queue, struct player_handle, queue);
    struct store_handle *store = CONTAINER_OF(queue, struct store_handle, queue);
    struct room_handle *room =
        queue->kind == LEASE_ROOM     ? CONTAINER_OF(queue, struct room_handle, queue)
        : queue->kind == LEASE_PLAYER ? world_player_status(player->in_world).room
                                      : NULL;
    if (room && world_room_status(room->in_world).exists) {
        move_group_of(app, room, to);
    } else if (queue->kind == LEASE_PLAYER) {
        return moves_player(app, player, to, &(struct refusal){0});
    } else {
        if (queue->kind == LEASE_STORE) {
            world_make_copy(app->world, store->in_world);
            store->copy_hash = 0;
        }
        leases_release(app, queue, to);
    }
    return true;
}

/* Players arriving: at the server, in a room, and in another room. */
#include "app/internal.h"

enum {
    JOINING_MS_PER_TURN = 2,
    LARGE_JOIN_RECORDS = 2000, /* Every reply waits for these, so other joins do not add to them. */
};

static bool token_fits(const struct player_handle *player, const struct command *command,
                       struct refusal *refusal) {
    struct player_status status = world_player_status(player->in_world);
    if (command->guest && status.login)
        return refuse(refusal, REASON_UNAUTHORIZED,
                      "This guest has signed in since. Send the token of their login.");
    /* No guest that Latch makes can have such an id, but a backend may sign guests of its own. */
    if (command->provider_subject &&
        (status.guest || (status.login && !text_equal(status.login, command->provider_subject))))
        return refuse(refusal, REASON_UNAUTHORIZED,
                      "The token's subject is the id of a guest, or of one who has signed in.");
    return true;
}

bool joining_hello(struct app *app, struct player_handle *player, struct client *client,
                   const struct command *command, struct refusal *refusal) {
    /* A banned guest is linked first, and refused under their own id: so the ban follows them. */
    if (token_fits(player, command, refusal) && app_welcomes(app, player->id, refusal) &&
        command->guest_to_link && !linked_join_guest(app, player, command->guest_to_link, refusal))
        return false;
    if (refusal->reason || player->queue.residence == RESIDENCE_ELSEWHERE) return true;
    if (player->own.client && player->own.client != client)
        links_dismiss(app, player->own.client, DISMISSAL_REPLACED);
    link_attach(player, &player->own, client, app->now_ms);
    world_log_in(app->world, player->in_world, command->name, command->guest);
    return true;
}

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

bool joining_make_room(struct app *app, struct room_handle *room, struct room_order order,
                       struct refusal *refusal) {
    if (!holds_group_for(app, room, &order, refusal)) return false;
    order.seed = hash_integer(hash_text(app->config.seed, room->id), ++app->rooms_made);
    return world_make_room(app->world, room->in_world, &order, refusal);
}

static bool count_owned_rooms(struct store *store, struct round_read *read) {
    return store_count_owned_rooms(store, read->subject, &read->count);
}

/* A host is trusted, and has no quota. */
static struct room_order order_for_join(const struct player_handle *player,
                                        const struct client *client,
                                        const struct command *command) {
    return (struct room_order){command->layout, command->group,
                               client->kind == CLIENT_PLAYER ? player->id : NULL, player->id,
                               client->kind == CLIENT_HOST ? ROOM_FOR_HOST : ROOM_FOR_JOIN};
}

/* False if it has to wait. */
static bool check_quota(struct app *app, struct player_handle *player,
                        const struct room_order *order, struct refusal *refusal) {
    if (!order->owner) return true;
    const struct round_read *owned =
        queue_await_read(player, (struct needed_read){count_owned_rooms, player->id});
    if (owned) world_may_own_room(app->world, owned->count, refusal);
    return owned;
}

/* False if it has to wait. */
static bool make_on_demand(struct app *app, struct player_handle *player, struct room_handle *room,
                           struct room_order order, struct refusal *refusal) {
    if (!holds_group_for(app, room, &order, refusal)) return true;
    if (!check_quota(app, player, &order, refusal)) return false;
    if (!refusal->reason) joining_make_room(app, room, order, refusal);
    return true;
}

static void enter(struct app *app, struct player_handle *player, struct client *client,
                  struct room_handle *room, const struct command *command, struct result *result) {
    enum arrival arrival = world_player_status(player->in_world).room == room ? ARRIVAL_REJOIN
                           : command->invited || client->kind == CLIENT_HOST  ? ARRIVAL_INVITED
                                                                              : ARRIVAL_JOIN;
    if (!world_admits(app->world, room->in_world, player->in_world, arrival, &result->refusal))
        return;
    if (command->name) world_log_in(app->world, player->in_world, command->name, false);
    if (!world_enter(app->world, player->in_world, room->in_world, arrival, &result->refusal))
        return;

    struct player_link *link = client->kind == CLIENT_HOST ? &player->host : &player->own;
    if (link->client && link->client != client) link_displace(app, player, link);
    link_attach(player, link, client, app->now_ms);
    link_subscribe(app, player, link, room, !command->has_poses || command->poses);
    world_finish_join(app->world, player->in_world, arrival, true);
    joining_fill_result(player, result);
}

void joining_attach(struct app *app, struct player_handle *player, struct client *client,
                    const struct command *command, struct refusal *refusal) {
    bool own = client->kind != CLIENT_HOST;
    struct player_link *link = own ? &player->own : &player->host;
    struct player_status status = world_player_status(player->in_world);
    bool is_taken = link->client && link->client != client;
    bool is_late = is_taken && link->linked_ms >= command->linked_ms;
    if (own && is_late) refuse(refusal, REASON_LOGIN_IN_USE, "There has been a newer login.");
    if (own && !status.exists)
        refuse(refusal, REASON_UNKNOWN_PLAYER, "The player has been erased.");
    if (own && (refusal->reason || !app_welcomes(app, player->id, refusal))) return;

    bool joins = command->joined && status.room && !is_late;
    if (command->joined && !joins && command->room)
        links_tell_left(app, client, player->id, command->room,
                        is_late ? LEAVE_HOST_REPLACED : LEAVE_KICKED);
    if (!own && !joins) return;
    if (is_taken && own) links_dismiss(app, link->client, DISMISSAL_REPLACED);
    if (is_taken && !own) link_displace(app, player, link);
    link_attach(player, link, client, command->linked_ms);
    world_attach(app->world, player->in_world, command);
    if (!joins) return;
    link_subscribe(app, player, link, status.room, command->poses);
    world_finish_join(app->world, player->in_world, ARRIVAL_REJOIN, true);
    if (!command->resume) world_tell_position(app->world, player->in_world);
}

void joining_fill_result(const struct player_handle *player, struct result *result) {
    struct player_status status = world_player_status(player->in_world);
    const struct room_handle *room = status.room;
    if (!room) return;
    text_copy(result->room_id, sizeof result->room_id, room->id);
    result->pos = status.pos;
    result->epoch = status.epoch;
}

/* A join costs as much as a hundred moves, and hundreds come at once when a match starts or a
 * server comes back. So each turn of the loop takes only a few, and play goes on between them. */
static bool must_yield(struct app *app) {
    if (app->saved < app->large_join_round) return true;
    app->resume_wanted |= app->joining_ms >= JOINING_MS_PER_TURN;
    return app->joining_ms >= JOINING_MS_PER_TURN;
}

/* Does what the room's node cannot, for a room that is to be made there. False if it has to wait.
 */
static bool check_making_elsewhere(struct app *app, struct player_handle *player,
                                   struct room_handle *room, struct room_order order,
                                   struct refusal *refusal) {
    struct place_request *request = player->place_request;
    if (request->may_make_room) return true;
    if (!check_quota(app, player, &order, refusal)) return false;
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

/* The player goes to the room's node, and their join follows. A refusal must change nothing, so one
 * who is in a room first has a place kept for them. False if it has to wait. */
static bool join_elsewhere(struct app *app, struct player_handle *player,
                           const struct client *client, struct room_handle *room,
                           const struct command *command, struct refusal *refusal) {
    struct place_request *request = far_rooms_place_request(app, player, room);
    if (!request && world_player_status(player->in_world).room) {
        far_rooms_request_place(app, player, room, command->invited || client->kind == CLIENT_HOST);
        return false;
    }
    if (request && (request->room_exists || !command->layout))
        *refusal = request->refusal;
    else if (request && !check_making_elsewhere(app, player, room,
                                                order_for_join(player, client, command), refusal))
        return false;
    if (request && refusal->reason)
        request->question.until_ms = 0;
    else
        moves_player(app, player, request ? request->question.node : room->queue.holder, refusal);
    return true;
}

bool joining_join(struct app *app, struct player_handle *player, struct client *client,
                  const struct command *command, struct result *result) {
    if (!app_welcomes(app, player->id, &result->refusal)) return true;
    struct room_handle *room = residency_room(app, command->room);
    const struct place_request *request = far_rooms_place_request(app, player, room);
    if (request ? !request->question.answered : !residency_load_room(app, room)) return false;
    if (command->resume) room = world_room_to_resume(player->in_world, room->in_world);
    if (app->node.id && !room->queue.leased)
        return join_elsewhere(app, player, client, room, command, &result->refusal);
    if (room->queue.residence == RESIDENCE_UNLOADABLE) {
        residency_refuse_unloadable(&result->refusal);
        return true;
    }
    bool makes_room = command->layout && !world_room_status(room->in_world).exists;
    /* The count of a maker's rooms, which the store has just given, is good only at once. */
    if (!(makes_room && player->answer) && must_yield(app)) return false;

    int64_t start_ms = app_now_ms(app);
    size_t records = app->filling->records.list.count;
    if (makes_room && !make_on_demand(app, player, room, order_for_join(player, client, command),
                                      &result->refusal))
        return false;
    if (!result->refusal.reason) enter(app, player, client, room, command, result);
    app->joining_ms += app_now_ms(app) - start_ms;
    if (app->filling->records.list.count - records > LARGE_JOIN_RECORDS)
        app->large_join_round = app_pending_round(app);
    return true;
}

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
bool joining_finish_travel(struct app *app, struct player_handle *player) {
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
             joining_make_room(app, room, order, &refusal)) &&
            world_enter(app->world, player->in_world, room->in_world, ARRIVAL_TRAVEL, &refusal))
            arrive(app, player, room, !status.room);
        if (queue_waits_for_load(app, &player->queue, &refusal)) return false;
        if (refusal.reason) world_give_up_travel(app->world, player->in_world, refusal.message);
    }
}

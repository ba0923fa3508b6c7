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
    if (refusal->reason) return true;
    if (player->own.client && player->own.client != client)
        links_dismiss(app, player->own.client, DISMISSAL_REPLACED);
    link_attach(player, &player->own, client);
    world_log_in(app->world, player->in_world, command->name, command->guest);
    return true;
}

bool joining_make_room(struct app *app, struct room_handle *room, struct room_order order,
                       struct refusal *refusal) {
    order.seed = hash_integer(hash_text(app->config.seed, room->id), ++app->rooms_made);
    return world_make_room(app->world, room->in_world, &order, refusal);
}

static bool count_owned_rooms(struct store *store, struct round_read *read) {
    return store_count_owned_rooms(store, read->subject, &read->count);
}

/* False if it has to wait. A host is trusted, and has no quota. */
static bool make_on_demand(struct app *app, struct player_handle *player,
                           const struct client *client, struct room_handle *room,
                           const struct command *command, struct refusal *refusal) {
    struct room_order order = {command->layout, command->group, .actor = player->id,
                               .purpose =
                                   client->kind == CLIENT_HOST ? ROOM_FOR_HOST : ROOM_FOR_JOIN};
    if (client->kind == CLIENT_PLAYER) {
        const struct round_read *owned =
            queue_await_read(player, (struct needed_read){count_owned_rooms, player->id});
        if (!owned) return false;
        if (!world_may_own_room(app->world, owned->count, refusal)) return true;
        order.owner = player->id;
    }
    joining_make_room(app, room, order, refusal);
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
    link_attach(player, link, client);
    link_subscribe(app, player, link, room, !command->has_poses || command->poses);
    world_finish_join(app->world, player->in_world, arrival, true);
    joining_fill_result(player, result);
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

bool joining_join(struct app *app, struct player_handle *player, struct client *client,
                  const struct command *command, struct result *result) {
    if (!app_welcomes(app, player->id, &result->refusal)) return true;
    struct room_handle *room = residency_room(app, command->room);
    if (!residency_load_room(app, room)) return false;
    if (command->resume) room = world_room_to_resume(player->in_world, room->in_world);
    if (room->queue.residence == RESIDENCE_UNLOADABLE) {
        residency_refuse_unloadable(&result->refusal);
        return true;
    }
    bool makes_room = command->layout && !world_room_status(room->in_world).exists;
    /* The count of a maker's rooms, which the store has just given, is good only at once. */
    if (!(makes_room && player->answer) && must_yield(app)) return false;

    int64_t start_ms = app_now_ms(app);
    size_t records = app->filling->records.list.count;
    if (makes_room && !make_on_demand(app, player, client, room, command, &result->refusal))
        return false;
    if (!result->refusal.reason) enter(app, player, client, room, command, result);
    app->joining_ms += app_now_ms(app) - start_ms;
    if (app->filling->records.list.count - records > LARGE_JOIN_RECORDS)
        app->large_join_round = app_pending_round(app);
    return true;
}

static bool load_destination(struct store *store, struct round_read *read) {
    struct records found = {0};
    bool ok = store_find_room(store, read->subject, read->detail, &found) &&
              (!found.list.count || store_load_room(store, found.list.at->room.id, &read->records));
    records_free(&found);
    return ok;
}

static void arrive(struct app *app, struct player_handle *player, struct room_handle *room) {
    room->queue.used_ms = app->now_ms;
    struct player_link *links[] = {&player->own, &player->host};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i]->travelling) link_subscribe(app, player, links[i], room, links[i]->poses);
    world_finish_join(app->world, player->in_world, ARRIVAL_TRAVEL,
                      player->own.room || player->host.room);
}

/* The group's copy of the layout, or a handle for a new one. NULL if that has to wait. */
static struct room_handle *find_in_group(struct app *app, struct player_handle *player,
                                         struct room_order *order, struct refusal *refusal) {
    struct needed_read destinations = {load_destination, order->group, order->layout};
    const struct round_read *search = queue_take_read(player, destinations);
    if (search && !residency_admit(app, &search->records)) residency_refuse_unloadable(refusal);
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
    room->queue.residence = RESIDENCE_LOADED;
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
        struct room_handle *room = status.travel_room
                                       ? residency_room(app, status.travel_room)
                                       : find_in_group(app, player, &order, &refusal);
        if (!room || !residency_load_room(app, room)) return false;
        if (room->queue.residence == RESIDENCE_UNLOADABLE) residency_refuse_unloadable(&refusal);

        if (!refusal.reason &&
            (world_room_status(room->in_world).exists ||
             joining_make_room(app, room, order, &refusal)) &&
            world_enter(app->world, player->in_world, room->in_world, ARRIVAL_TRAVEL, &refusal))
            arrive(app, player, room);
        if (queue_waits_for_load(&player->queue, &refusal)) return false;
        if (refusal.reason) world_give_up_travel(app->world, player->in_world, refusal.message);
    }
}

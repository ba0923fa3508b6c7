#include "app/joining.h"

#include "app/hearers.h"
#include "app/lanes.h"
#include "app/residency.h"
#include "base/hash.h"
#include "base/text.h"

void seat_greet(struct app *app, struct seat *seat, struct client *client,
                const struct command *command) {
    if (seat->own.client && seat->own.client != client)
        client_dismiss(app, seat->own.client, "replaced");
    link_attach(seat, &seat->own, client);
    world_greet(app->world, seat->player, command->name, command->guest);
}

bool venue_make(struct app *app, struct venue *venue, struct room_order order,
                struct refusal *refusal) {
    order.seed = hash_integer(hash_text(app->config.seed, venue->id), ++app->rooms_made);
    return world_make_room(app->world, venue->room, &order, refusal);
}

static bool count_owned_rooms(struct store *store, struct read *read) {
    return store_count_owned_rooms(store, read->subject, &read->count);
}

/* False if it has to wait. A host is trusted, and has no quota. */
static bool make_on_demand(struct app *app, struct seat *seat, const struct client *client,
                           struct venue *venue, const struct command *command,
                           struct refusal *refusal) {
    struct room_order order = {command->layout, command->group, .actor = seat->id,
                               .purpose = ROOM_FOR_JOIN};
    if (client->kind == CLIENT_PLAYER) {
        const struct read *owned = seat_take_answer(seat, count_owned_rooms);
        if (!owned) {
            seat_ask(app, seat, (struct read){count_owned_rooms, .subject = seat->id});
            return false;
        }
        if (owned->count >= app->config.rooms_per_player) {
            refuse(refusal, REASON_LIMIT_REACHED,
                   "You already have %d rooms. They go when they have been empty for a while.",
                   owned->count);
            refusal_add_number(refusal, "limit", app->config.rooms_per_player);
            return true;
        }
        order.owner = seat->id;
    }
    venue_make(app, venue, order, refusal);
    return true;
}

/* Only within a group, so that a token for one room leads nowhere that a teleport did not. */
static struct venue *resumed(const struct seat *seat, struct venue *asked) {
    struct venue *present = world_player_status(seat->player).room;
    if (!present) return asked;
    struct room_status status = world_room_status(present->room);
    bool related = text_equal(status.group_name, asked->id) ||
                   text_equal(status.group, world_room_status(asked->room).group);
    return related ? present : asked;
}

static void enter(struct app *app, struct seat *seat, struct client *client, struct venue *venue,
                  const struct command *command, struct result *result) {
    enum arrival arrival =
        world_player_status(seat->player).room == venue ? ARRIVAL_REJOIN : ARRIVAL_JOIN;
    if (!world_admits(venue->room, seat->player, arrival, &result->refusal)) return;
    if (command->name) world_greet(app->world, seat->player, command->name, false);
    world_enter(app->world, seat->player, venue->room, arrival, &result->refusal);

    struct link *link = client->kind == CLIENT_HOST ? &seat->host : &seat->own;
    if (link->client && link->client != client) link_displace(app, seat, link);
    link_attach(seat, link, client);
    link_subscribe(app, link, venue, !command->no_poses);
    world_welcome(app->world, seat->player, arrival, true);
    join_result(seat, result);
}

void join_result(const struct seat *seat, struct result *result) {
    struct player_status status = world_player_status(seat->player);
    const struct venue *venue = status.room;
    if (!venue) return;
    text_copy(result->room_id, sizeof result->room_id, venue->id);
    result->pos = status.pos;
    result->epoch = status.epoch;
}

bool seat_join(struct app *app, struct seat *seat, struct client *client,
               const struct command *command, struct result *result) {
    struct venue *venue = venue_for(app, command->room);
    if (!venue_ready(app, venue)) return false;
    if (command->resume) venue = resumed(seat, venue);
    if (venue->lane.residence == UNLOADABLE) {
        refuse_unloadable(&result->refusal);
        return true;
    }
    if (command->layout && !world_room_status(venue->room).exists &&
        !make_on_demand(app, seat, client, venue, command, &result->refusal))
        return false;
    if (!result->refusal.reason) enter(app, seat, client, venue, command, result);
    return true;
}

static bool load_destination(struct store *store, struct read *read) {
    struct records found = {0};
    bool ok = store_find_room(store, read->subject, read->detail, &found) &&
              (!found.list.count || store_load_room(store, found.list.at->room.id, &read->records));
    records_free(&found);
    return ok;
}

static struct venue *new_copy(struct app *app, struct seat *seat, const char *group,
                              const char *layout, struct refusal *refusal) {
    char id[MINTED_ID_SIZE];
    app_mint_id(app, id);
    struct venue *venue = venue_for(app, id);
    venue->lane.residence = RESIDENT;
    struct room_order order = {layout, group, .actor = seat->id, .purpose = ROOM_FOR_TRAVEL};
    return venue_make(app, venue, order, refusal) ? venue : NULL;
}

static void arrive(struct app *app, struct seat *seat, struct venue *venue) {
    venue->lane.used_ms = app->now_ms;
    struct link *links[] = {&seat->own, &seat->host};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i]->travelling) link_subscribe(app, links[i], venue, links[i]->poses);
    world_welcome(app->world, seat->player, ARRIVAL_TRAVEL, seat->own.venue || seat->host.venue);
}

bool travel_finish(struct app *app, struct seat *seat) {
    for (;;) {
        struct player_status status = world_player_status(seat->player);
        const char *layout = status.travel_layout;
        if (!layout) return true;
        const char *group = world_room_status(((struct venue *)status.room)->room).group;

        const struct read *search = seat_take_answer(seat, load_destination);
        if (search && !(text_equal(search->subject, group) && text_equal(search->detail, layout)))
            search = NULL;
        struct refusal refusal = {0};
        if (search && !residency_admit(app, &search->records)) refuse_unloadable(&refusal);
        struct destination_status destination = world_destination(seat->player);
        if (!destination.occupied && !search) {
            seat_ask(app, seat,
                     (struct read){load_destination, .subject = group, .detail = layout});
            return false;
        }
        struct venue *venue = destination.room ? venue_for(app, destination.room) : NULL;
        if (venue && !venue_ready(app, venue)) return false;
        if (venue && venue->lane.residence == UNLOADABLE) refuse_unloadable(&refusal);
        if (!refusal.reason && (venue || (venue = new_copy(app, seat, group, layout, &refusal))) &&
            world_enter(app->world, seat->player, venue->room, ARRIVAL_TRAVEL, &refusal))
            arrive(app, seat, venue);
        else
            world_halt_travel(app->world, seat->player, refusal.message);
    }
}

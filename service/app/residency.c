#include "app/residency.h"

#include "app/receipts.h"
#include "app/rounds.h"

#include <string.h>

struct seat *seat_for(struct app *app, const char *id) {
    struct seat *seat = map_get(&app->seats, id);
    if (seat) return seat;
    size_t size = strlen(id) + 1;
    seat = mem_alloc(sizeof *seat + size);
    memcpy(seat->id, id, size);
    seat->lane.used_ms = app->now_ms;
    seat->player = world_add_player(app->world, id, seat);
    map_put(&app->seats, seat->id, seat);
    return seat;
}

struct venue *venue_for(struct app *app, const char *id) {
    struct venue *venue = map_get(&app->venues, id);
    if (venue) return venue;
    size_t size = strlen(id) + 1;
    venue = mem_alloc(sizeof *venue + size);
    memcpy(venue->id, id, size);
    venue->lane = (struct lane){.for_room = true, .used_ms = app->now_ms};
    venue->room = world_add_room(app->world, id, venue);
    map_put(&app->venues, venue->id, venue);
    return venue;
}

bool residency_admit(struct app *app, const struct records *records) {
    const struct record *first = records->list.at;
    if (!records->list.count) return true;
    struct lane *lane = first->kind == RECORD_ROOM ? &venue_for(app, first->room.id)->lane
                                                   : &seat_for(app, first->player.id)->lane;
    if (lane->residence == RESIDENT) return true;
    struct refusal refusal;
    if (!world_can_load(app->world, records, &refusal)) {
        log_line(LOG_ERROR, "load_failed", "%s", refusal.message);
        return false;
    }
    lane->residence = RESIDENT;
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_PLAYER)
            seat_for(app, record->player.id)->lane.residence = RESIDENT;
    }
    world_load(app->world, records);
    return true;
}

static bool load_player(struct store *store, struct read *read) {
    return store_load_player(store, read->subject, &read->records);
}

static bool load_room(struct store *store, struct read *read) {
    return store_load_room(store, read->subject, &read->records);
}

static void loaded(struct app *app, struct read *read) {
    struct lane *lane = read->context;
    lane->reading = false;
    if (lane->residence != ABSENT) return;
    if (!read->records.list.count)
        lane->residence = RESIDENT;
    else if (!residency_admit(app, &read->records))
        lane->residence = UNLOADABLE;
}

static bool ready(struct app *app, struct lane *lane, const char *id) {
    if (lane->residence != ABSENT) return true;
    if (!lane->reading)
        rounds_read(app, (struct read){lane->for_room ? load_room : load_player, loaded, id,
                                       .context = lane});
    lane->reading = true;
    return false;
}

bool seat_ready(struct app *app, struct seat *seat) {
    return ready(app, &seat->lane, seat->id);
}

bool venue_ready(struct app *app, struct venue *venue) {
    venue->lane.used_ms = app->now_ms;
    return ready(app, &venue->lane, venue->id);
}

void refuse_unloadable(struct refusal *refusal) {
    refuse(refusal, REASON_INTERNAL, "What is saved does not fit the content. The log says why.");
}

static bool lane_idle(const struct lane *lane, int64_t since_ms) {
    return !lane->first && !lane->stalled && !lane->reading && lane->used_ms <= since_ms;
}

static bool seat_idle(const struct seat *seat, int64_t since_ms) {
    return !seat->own.client && !seat->host.client && lane_idle(&seat->lane, since_ms);
}

static bool venue_idle(const struct app *app, const struct venue *venue, int64_t since_ms) {
    if (venue->hearers.count || !lane_idle(&venue->lane, since_ms)) return false;
    for (size_t i = world_room_status(venue->room).player_count; i-- > 0;)
        if (!seat_idle(world_room_member(venue->room, i), since_ms)) return false;
    return world_room_due_ms(venue->room) > app->horizon_ms;
}

static void seat_free(struct seat *seat) {
    receipts_forget(seat);
    free(seat);
}

static void venue_free(struct venue *venue) {
    VEC_FREE(venue->hearers);
    free(venue);
}

void residency_unload_idle(struct app *app) {
    int64_t since_ms = app->now_ms - app->config.idle_ms;
    VEC(struct venue *) venues = {0};
    VEC(struct seat *) seats = {0};
    MAP_EACH(struct seat, seat, &app->seats) {
        if (seat_idle(seat, since_ms) && !world_player_status(seat->player).room)
            VEC_PUSH(seats, seat);
    }
    MAP_EACH(struct venue, venue, &app->venues)
        if (venue_idle(app, venue, since_ms)) VEC_PUSH(venues, venue);

    EACH(struct venue *, at, venues) {
        struct venue *venue = *at;
        for (size_t i = world_room_status(venue->room).player_count; i-- > 0;)
            VEC_PUSH(seats, world_room_member(venue->room, i));
        world_remove_room(app->world, venue->room);
        venue_free(map_remove(&app->venues, venue->id));
    }
    EACH(struct seat *, seat, seats) {
        world_remove_player(app->world, (*seat)->player);
        seat_free(map_remove(&app->seats, (*seat)->id));
    }
    VEC_FREE(venues);
    VEC_FREE(seats);
}

void residency_free(struct app *app) {
    MAP_EACH(struct venue, venue, &app->venues) venue_free(venue);
    MAP_EACH(struct seat, seat, &app->seats) seat_free(seat);
    map_free(&app->venues);
    map_free(&app->seats);
}

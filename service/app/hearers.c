#include "app/hearers.h"

#include "app/lanes.h"
#include "app/receipts.h"
#include "app/rounds.h"
#include "base/prefetch.h"
#include "base/text.h"

static struct app *app_of(struct world_listener *listener) {
    return CONTAINER_OF(listener, struct app, listener);
}

static struct hearer *hearer_find(const struct venue *venue, const struct client *client) {
    EACH(struct hearer, hearer, venue->hearers)
        if (hearer->client == client) return hearer;
    return NULL;
}

/* Returns whether the client is new to the room. */
static bool hearer_add(struct venue *venue, struct client *client, bool poses) {
    struct hearer *hearer = hearer_find(venue, client);
    if (!hearer) {
        VEC_PUSH(venue->hearers, (struct hearer){client, 1, poses});
        return true;
    }
    hearer->links++;
    hearer->pose_links += poses;
    return false;
}

static void hearer_remove(struct app *app, struct venue *venue, const struct client *client,
                          bool poses) {
    struct hearer *hearer = hearer_find(venue, client);
    venue->lane.used_ms = app->now_ms;
    hearer->pose_links -= poses;
    if (--hearer->links) return;
    /* What it has been told and not yet sent would otherwise wait for a tick that never comes. */
    if (!client->dismissed) client->calls->flush(hearer->client);
    VEC_SWAP_REMOVE(venue->hearers, (size_t)(hearer - venue->hearers.at));
}

static void hear_snapshot(void *context, const struct event *event) {
    struct client *client = context;
    client->calls->event(client, event, true);
}

void link_attach(struct seat *seat, struct link *link, struct client *client) {
    if (link->client == client) return;
    *link = (struct link){.client = client};
    VEC_PUSH(client->players, seat);
}

static void link_unsubscribe(struct app *app, struct link *link) {
    if (link->venue) hearer_remove(app, link->venue, link->client, link->poses);
    link->venue = NULL;
}

static void link_detach(struct app *app, struct seat *seat, struct link *link) {
    link_unsubscribe(app, link);
    VEC_DISCARD(link->client->players, (void *)seat);
    *link = (struct link){0};
    seat->lane.used_ms = app->now_ms;
}

void link_subscribe(struct app *app, struct link *link, struct venue *venue, bool poses) {
    bool is_new = hearer_add(venue, link->client, poses);
    link_unsubscribe(app, link);
    *link = (struct link){link->client, venue, poses};
    if (is_new || link->client->kind != CLIENT_HOST)
        world_snapshot(app->world, venue->room, hear_snapshot, link->client);
}

void link_lose(struct app *app, struct seat *seat, struct link *link) {
    bool joined = link->venue != NULL;
    link_detach(app, seat, link);
    if (joined)
        world_lose_connection(app->world, seat->player, seat->claimant == link,
                              !seat->own.venue && !seat->host.venue);
}

void link_displace(struct app *app, struct seat *seat, struct link *link) {
    struct event event = {.type = EVENT_LEFT, .player = seat->id, .left.cause = "replaced"};
    if (link->venue) {
        event.serial = world_new_serial(app->world);
        event.room = link->venue->id;
        link->client->calls->event(link->client, &event, true);
    }
    link_lose(app, seat, link);
}

void venue_watch(struct app *app, struct venue *venue, struct client *client) {
    hearer_add(venue, client, true);
    VEC_PUSH(client->rooms, venue);
    world_snapshot(app->world, venue->room, hear_snapshot, client);
}

void app_disconnect(struct app *app, struct client *client) {
    client->dismissed = true;
    app->turn_wanted = true;
    world_set_clock(app->world, app_now_ms(app)); /* The loop may have slept until this. */
    lanes_drop(app, client);
    EACH(void *, venue, client->rooms) hearer_remove(app, *venue, client, true);
    while (client->players.count) {
        struct seat *seat = client->players.at[client->players.count - 1];
        link_lose(app, seat, client->kind == CLIENT_HOST ? &seat->host : &seat->own);
    }
    VEC_FREE(client->rooms);
    VEC_FREE(client->players);
}

void client_dismiss(struct app *app, struct client *client, const char *reason) {
    app_disconnect(app, client);
    client->calls->dismiss(client, reason);
}

bool app_player_online(const struct app *app, const char *player) {
    const struct seat *seat = map_get(&app->seats, player);
    return seat && (seat->own.client || seat->host.client);
}

static void deliver(struct client *client, const struct event *event, bool urgent) {
    if (!client->dismissed) client->calls->event(client, event, urgent);
}

static void follow_use(struct app *app, struct seat *seat, const struct event *event) {
    const struct use_info *use = &event->use;
    app->stats.uses_started += use->phase == PHASE_STARTED;
    app->stats.uses_completed += use->phase == PHASE_FINISHED && use->committed;
    app->stats.uses_cancelled += use->phase == PHASE_FINISHED && !use->committed;
    /* Its player has watched a ring fill, and would notice it hang. */
    if (use->phase == PHASE_COMMITTED && use->commit_ms) rounds_hurry(app);
    receipts_follow_use(app, seat, use);
    app_tell_observers(app, event);
}

static void tell_room(struct venue *venue, const struct seat *about, const struct event *event) {
    EACH(struct hearer, hearer, venue->hearers) {
        struct client *client = hearer->client;
        deliver(client, event,
                about && (client == about->own.client || client == about->host.client));
    }
}

/* A host holds a player only while they are in a room, or on their way to one. */
static void tell_link(struct app *app, struct seat *seat, struct link *link,
                      const struct event *event) {
    if (!link->client || (event->room && !link->venue)) return;
    deliver(link->client, event, true);
    if (event->type != EVENT_LEFT) return;
    link_unsubscribe(app, link);
    link->travelling = text_equal(event->left.cause, "travel");
    if (link == &seat->host && !link->travelling) link_detach(app, seat, link);
}

static void report_fault(struct app *app, const struct event *event) {
    app->stats.faults++;
    if (log_allowed(&app->fault_log, "content_fault", app->now_ms))
        log_line(LOG_WARN, "content_fault", "room=%s object=%s option=%s script=%s line=%d: %s",
                 event->room ? event->room : "-", event->fault.object ? event->fault.object : "-",
                 event->fault.option ? event->fault.option : "-",
                 event->fault.script ? event->fault.script : "-", event->fault.line,
                 event->fault.message);
    app_tell_observers(app, event);
}

static void tell(struct world_listener *listener, enum audience audience, void *room, void *player,
                 const struct event *event) {
    struct app *app = app_of(listener);
    struct venue *venue = room;
    struct seat *seat = player;
    switch (audience) {
    case AUDIENCE_ROOM:
        if (event->type == EVENT_USE) follow_use(app, seat, event);
        tell_room(venue, seat, event);
        break;
    case AUDIENCE_PLAYER:
        tell_link(app, seat, &seat->own, event);
        tell_link(app, seat, &seat->host, event);
        break;
    case AUDIENCE_OWN_SOCKET:
        if (seat->own.venue && seat->own.poses) deliver(seat->own.client, event, false);
        break;
    case AUDIENCE_OVERSEERS:
        EACH(struct hearer, hearer, venue->hearers) {
            if (hearer->client->kind != CLIENT_PLAYER && hearer->pose_links)
                deliver(hearer->client, event, false);
        }
        break;
    case AUDIENCE_OBSERVERS: report_fault(app, event); break;
    }
}

static void save(struct world_listener *listener, const struct record *record) {
    app_save(app_of(listener), record);
}

static void ticking(struct world_listener *listener, void *room) {
    (void)listener;
    const struct venue *venue = room;
    EACH(const struct hearer, hearer, venue->hearers) prefetch(hearer->client, CLIENT_HOT_BYTES);
    for (size_t i = 0, count = world_room_status(venue->room).player_count; i < count; i++)
        prefetch(world_room_member(venue->room, i), offsetof(struct seat, claimant));
}

static void ticked(struct world_listener *listener, void *room) {
    (void)listener;
    struct venue *venue = room;
    EACH(struct hearer, hearer, venue->hearers) hearer->client->calls->flush(hearer->client);
}

/* Its players have left, so only watchers still hear it, and those hold no player. */
static void room_ended(struct world_listener *listener, void *room) {
    struct venue *venue = room;
    while (venue->hearers.count)
        client_dismiss(app_of(listener), venue->hearers.at->client, "deleted");
}

static void travel_begun(struct world_listener *listener, void *player) {
    struct app *app = app_of(listener);
    lane_stall(app, &((struct seat *)player)->lane);
    app->resume_wanted = true;
}

struct world_listener hearers_listener(void) {
    return (struct world_listener){save, tell, ticking, ticked, room_ended, travel_begun};
}

/* Where the world's output goes: its records to the filling round, and its events to the clients
 * that subscribe to the room or speak for the player. */
#include "app/internal.h"

static struct app *app_of(struct world_listener *listener) {
    return CONTAINER_OF(listener, struct app, listener);
}

static void deliver(struct client *client, const struct event *event, bool urgent) {
    if (!client->dismissed && client_may_hear(client, event))
        client->calls->event(client, event, urgent);
}

static void follow_use(struct app *app, struct player_handle *player, const struct event *event) {
    const struct use_info *use = &event->use;
    app->stats.uses_started += use->phase == PHASE_STARTED;
    app->stats.uses_completed += use->phase == PHASE_FINISHED && use->committed;
    app->stats.uses_cancelled += use->phase == PHASE_FINISHED && !use->committed;
    /* Its player has watched a progress bar fill, and would notice it hang. */
    if (use->phase == PHASE_COMMITTED && use->commit_ms) rounds_hurry(app);
    receipts_follow_use(app, player, use);
    observers_emit(app, event);
}

static void deliver_to_each(subscriber_vec subscribers, const struct player_handle *about,
                            const struct event *event) {
    EACH(struct subscriber, subscriber, subscribers) {
        struct client *client = subscriber->client;
        if (event->type != EVENT_POSES || subscriber->pose_links)
            deliver(client, event,
                    about && (client == about->own.client || client == about->host.client));
    }
}

/* A host holds a player only while they are in a room, or on their way to one. */
static void deliver_to_link(struct app *app, struct player_handle *player, struct player_link *link,
                            const struct event *event) {
    if (!link->client || (event->room && !link->room)) return;
    deliver(link->client, event, true);
    if (event->type != EVENT_LEFT) return;
    link_unsubscribe(app, link);
    link->travelling = event->left.cause == LEAVE_TRAVEL;
    if (link == &player->host && !link->travelling) link_detach(app, player, link);
}

static void report_fault(struct app *app, const struct event *event) {
    app->stats.faults++;
    if (log_allowed(&app->fault_log, "content_fault", app->now_ms))
        log_line(LOG_WARN, "content_fault", "room=%s object=%s option=%s script=%s line=%d: %s",
                 event->room ? event->room : "-", event->fault.object ? event->fault.object : "-",
                 event->fault.option ? event->fault.option : "-",
                 event->fault.script ? event->fault.script : "-", event->fault.line,
                 event->fault.message);
    observers_emit(app, event);
}

static void emit(struct world_listener *listener, enum audience audience, void *room_handle,
                 void *player_handle, const struct event *event) {
    struct app *app = app_of(listener);
    struct room_handle *room = room_handle;
    struct player_handle *player = player_handle;
    switch (audience) {
    case AUDIENCE_ROOM:
    case AUDIENCE_AT_ANY_RANGE:
        if (event->type == EVENT_USE) follow_use(app, player, event);
        deliver_to_each(room->overseers, player, event);
        if (audience == AUDIENCE_ROOM)
            deliver_to_each(room->sockets, player, event);
        else if (player && player->own.room == room)
            deliver(player->own.client, event, true);
        break;
    case AUDIENCE_PLAYER:
        deliver_to_link(app, player, &player->own, event);
        deliver_to_link(app, player, &player->host, event);
        break;
    case AUDIENCE_OWN_SOCKET:
        if (room && player->own.room == room) deliver(player->own.client, event, false);
        break;
    case AUDIENCE_OBSERVERS: report_fault(app, event); break;
    }
}

static bool resend(struct world_listener *listener, void *player_handle, uint64_t serial) {
    (void)listener;
    const struct player_link *own = &((struct player_handle *)player_handle)->own;
    return !own->room || client_resend(own->client, serial);
}

static enum pose_need pose_need(struct world_listener *listener, void *player_handle) {
    (void)listener;
    const struct player_link *own = &((struct player_handle *)player_handle)->own;
    if (!own->room || !own->poses) return POSES_UNWANTED;
    return own->client->calls->pose_need ? own->client->calls->pose_need(own->client)
                                         : POSES_OF_MOVERS;
}

static void save(struct world_listener *listener, const struct record *record) {
    app_save(app_of(listener), record);
}

static void ticked(struct world_listener *listener, void *room_handle) {
    (void)listener;
    struct room_handle *room = room_handle;
    EACH(struct subscriber, socket, room->sockets) socket->client->calls->flush(socket->client);
    EACH(struct subscriber, other, room->overseers) other->client->calls->flush(other->client);
}

/* Its players have left, so only watchers still subscribe, and those hold no player. */
static void room_ended(struct world_listener *listener, void *room_handle) {
    struct room_handle *room = room_handle;
    while (room->overseers.count)
        links_dismiss(app_of(listener), room->overseers.at->client, DISMISSAL_ROOM_DELETED);
}

static void travel_begun(struct world_listener *listener, void *player_handle) {
    struct app *app = app_of(listener);
    queue_stall(app, &((struct player_handle *)player_handle)->queue);
    app->resume_wanted = true;
}

static bool store_wanted(struct world_listener *listener, const char *address) {
    struct app *app = app_of(listener);
    bool is_new = !map_get(&app->stores, address);
    struct store_handle *store = residency_store(app, address);
    store->queue.used_ms = app->now_ms;
    residency_load_store(app, store);
    return is_new;
}

static void stores_wanted_together(struct world_listener *listener, const char *address,
                                   const char *other) {
    bool is_lesser = strcmp(address, other) < 0;
    struct store_handle *lesser = residency_store(app_of(listener), is_lesser ? address : other);
    free(lesser->needed_with);
    lesser->needed_with = mem_text(is_lesser ? other : address);
}

static void store_made(struct world_listener *listener, const char *address,
                       struct shared_store *in_world) {
    struct store_handle *store = residency_store(app_of(listener), address);
    leases_make(app_of(listener), &store->queue);
    store->in_world = in_world;
}

static bool require_room(struct world_listener *listener, const char *id) {
    struct app *app = app_of(listener);
    struct room_handle *room = map_get(&app->rooms, id);
    enum far_room far = room ? far_rooms_status(app, room) : FAR_ROOM_UNASKED;
    return far == FAR_ROOM_UNASKED ? residency_require_room(app, id) : far == FAR_ROOM_KNOWN;
}

const struct world_listener subscribers_listener = {.save = save,
                                                    .emit = emit,
                                                    .resend = resend,
                                                    .pose_need = pose_need,
                                                    .ticked = ticked,
                                                    .room_ended = room_ended,
                                                    .travel_begun = travel_begun,
                                                    .store_wanted = store_wanted,
                                                    .stores_wanted_together =
                                                        stores_wanted_together,
                                                    .store_made = store_made,
                                                    .require_room = require_room};

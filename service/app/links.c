/* Which clients speak for which players, and so which rooms they subscribe to. A player has two
 * links: one for their own connection, and one for a host. */
#include "app/internal.h"

#include <time.h>

const char *const dismissal_names[] = {"replaced", "kicked", "deleted", "banned", "moved"};

static subscriber_vec *subscribers_like(struct room_handle *room, const struct client *client) {
    return client->kind == CLIENT_PLAYER ? &room->sockets : &room->overseers;
}

static struct subscriber *subscriber_find(struct room_handle *room, const struct client *client) {
    const subscriber_vec *subscribers = subscribers_like(room, client);
    EACH(struct subscriber, subscriber, *subscribers)
        if (subscriber->client == client) return subscriber;
    return NULL;
}

/* Returns whether the client is new to the room. */
static bool subscriber_add(struct room_handle *room, struct client *client, bool poses) {
    struct subscriber *subscriber = subscriber_find(room, client);
    if (!subscriber) {
        subscriber_vec *subscribers = subscribers_like(room, client);
        VEC_PUSH(*subscribers, (struct subscriber){client, 1, poses});
        return true;
    }
    subscriber->links++;
    subscriber->pose_links += poses;
    return false;
}

static void subscriber_remove(struct app *app, struct room_handle *room,
                              const struct client *client, bool poses) {
    struct subscriber *subscriber = subscriber_find(room, client);
    assert(subscriber && subscriber->pose_links >= poses);
    room->queue.used_ms = app->now_ms;
    subscriber->pose_links -= poses;
    if (--subscriber->links) return;
    /* What it has been told and not yet sent would otherwise wait for a tick that never comes. */
    if (!client->dismissed) client->calls->flush(subscriber->client);
    subscriber_vec *subscribers = subscribers_like(room, client);
    VEC_SWAP_REMOVE(*subscribers, (size_t)(subscriber - subscribers->at));
}

struct newcomer {
    struct hearer hearer;
    struct client *client;
};

static void newcomer_hear(struct hearer *hearer, const struct event *event) {
    struct client *client = CONTAINER_OF(hearer, struct newcomer, hearer)->client;
    if (client_may_hear(client, event)) client->calls->event(client, event, true);
}

static bool newcomer_resend(struct hearer *hearer, uint64_t serial) {
    return client_resend(CONTAINER_OF(hearer, struct newcomer, hearer)->client, serial);
}

/* `player` is NULL for a client that hears the whole room. */
static void send_snapshot(struct app *app, struct room_handle *room, struct player *player,
                          struct client *client) {
    struct newcomer newcomer = {{newcomer_hear, newcomer_resend}, client};
    world_snapshot(app->world, room->in_world, player, &newcomer.hearer);
}

void link_attach(struct player_handle *player, struct player_link *link, struct client *client,
                 int64_t linked_ms) {
    if (link->client == client) return;
    assert(!link->client);
    *link = (struct player_link){.client = client, .linked_ms = linked_ms};
    VEC_PUSH(client->players, player);
}

void link_unsubscribe(struct app *app, struct player_link *link) {
    if (link->room) subscriber_remove(app, link->room, link->client, link->poses);
    link->room = NULL;
}

void link_detach(struct app *app, struct player_handle *player, struct player_link *link) {
    link_unsubscribe(app, link);
    VEC_DISCARD(link->client->players, (void *)player);
    *link = (struct player_link){0};
    player->queue.used_ms = app->now_ms;
}

void link_subscribe(struct app *app, struct player_handle *player, struct player_link *link,
                    struct room_handle *room, bool poses) {
    assert(link->client);
    bool is_new = subscriber_add(room, link->client, poses);
    link_unsubscribe(app, link);
    *link = (struct player_link){link->client, room, poses, .linked_ms = link->linked_ms};
    bool own = link == &player->own;
    if (is_new || own) send_snapshot(app, room, own ? player->in_world : NULL, link->client);
}

/* Frees the link, and ends any use that it began. */
static void link_lose(struct app *app, struct player_handle *player, struct player_link *link) {
    bool joined = link->room != NULL;
    link_detach(app, player, link);
    if (joined)
        world_lose_connection(app->world, player->in_world, player->last_presser == link,
                              !player->own.room && !player->host.room);
}

void links_tell_left(struct app *app, struct client *client, const char *player, const char *room,
                     enum leave_cause cause) {
    struct event event = {EVENT_LEFT, world_new_serial(app->world), room, player,
                          .left.cause = cause};
    client->calls->event(client, &event, true);
}

void link_displace(struct app *app, struct player_handle *player, struct player_link *link) {
    if (link->room)
        links_tell_left(app, link->client, player->id, link->room->id, LEAVE_HOST_REPLACED);
    link_lose(app, player, link);
}

void links_watch_room(struct app *app, struct room_handle *room, struct client *client) {
    subscriber_add(room, client, true);
    VEC_PUSH(client->rooms, room);
    send_snapshot(app, room, NULL, client);
}

void app_disconnect(struct app *app, struct client *client) {
    client->dismissed = true;
    app->turn_wanted = true;
    world_set_clock(app->world, app_now_ms(app)); /* The loop may have slept until this. */
    queues_drop(app, client);
    EACH(void *, room, client->rooms) subscriber_remove(app, *room, client, true);
    while (client->players.count) {
        struct player_handle *player = client->players.at[client->players.count - 1];
        link_lose(app, player, client->kind == CLIENT_HOST ? &player->host : &player->own);
    }
    VEC_FREE(client->rooms);
    VEC_FREE(client->players);
}

void links_dismiss(struct app *app, struct client *client, enum dismissal reason) {
    app_disconnect(app, client);
    client->calls->dismiss(client, reason);
}

bool app_player_online(const struct app *app, const char *id) {
    const struct player_handle *player = map_get(&app->players, id);
    return player && (player->own.client || player->host.client);
}

bool app_speaks_for(const struct app *app, const struct client *client, const char *id) {
    const struct player_handle *player = map_get(&app->players, id);
    return player && (player->own.client == client || player->host.client == client);
}

bool app_welcomes(const struct app *app, const char *id, struct refusal *refusal) {
    const struct player_handle *player = map_get(&app->players, id);
    struct ban ban = player ? world_player_ban(app->world, player->in_world) : (struct ban){0};
    if (!ban.reason) return true;
    if (!ban.until_ms) return refuse(refusal, REASON_BANNED, "Banned: %s", ban.reason);
    time_t until_s = ban.until_ms / 1000;
    struct tm date;
    char until[32];
    strftime(until, sizeof until, "%Y-%m-%d %H:%M UTC", gmtime_r(&until_s, &date));
    refuse(refusal, REASON_BANNED, "Banned until %s: %s", until, ban.reason);
    refusal_add_number(refusal, "until_ms", (double)ban.until_ms);
    return false;
}

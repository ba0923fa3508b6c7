/* Loading rooms, players and stores on first use, and unloading them when idle. A room and the
 * players in it come and go together. */
#include "app/internal.h"
#include "base/prefetch.h"

struct player_handle *residency_player(struct app *app, const char *id) {
    struct player_handle *player = map_get(&app->players, id);
    if (player) return player;
    player = MEM_WITH_TEXT(struct player_handle, id, id);
    player->queue =
        (struct command_queue){.kind = LEASE_PLAYER, .id = player->id, .used_ms = app->now_ms};
    player->in_world = world_add_player(app->world, id, player);
    map_put(&app->players, player->id, player);
    return player;
}

struct room_handle *residency_room(struct app *app, const char *id) {
    struct room_handle *room = map_get(&app->rooms, id);
    if (room) return room;
    room = MEM_WITH_TEXT(struct room_handle, id, id);
    room->queue =
        (struct command_queue){.kind = LEASE_ROOM, .id = room->id, .used_ms = app->now_ms};
    room->in_world = world_add_room(app->world, id, room);
    map_put(&app->rooms, room->id, room);
    return room;
}

struct store_handle *residency_store(struct app *app, const char *address) {
    struct store_handle *store = map_get(&app->stores, address);
    if (store) return store;
    store = MEM_WITH_TEXT(struct store_handle, address, address);
    store->queue =
        (struct command_queue){.kind = LEASE_STORE, .id = store->address, .used_ms = app->now_ms};
    map_put(&app->stores, store->address, store);
    return store;
}

static bool can_load(const struct app *app, const struct records *records) {
    struct refusal refusal;
    if (world_can_load(app->world, records, &refusal)) return true;
    log_line(LOG_ERROR, "load_failed", "%s", refusal.message);
    return false;
}

/* Of what store_load_room() or store_load_player() gave. False if it does not fit the content. */
static bool admit(struct app *app, const struct records *records) {
    const struct record *first = records->list.at;
    struct command_queue *queue = first->kind == RECORD_ROOM
                                      ? &residency_room(app, first->room.id)->queue
                                      : &residency_player(app, first->player.id)->queue;
    if (queue->residence == RESIDENCE_LOADED) return true;
    if (!can_load(app, records)) return false;
    queue->residence = RESIDENCE_LOADED;
    EACH(const struct record, record, records->list)
        if (record->kind == RECORD_PLAYER)
            residency_player(app, record->player.id)->queue.residence = RESIDENCE_LOADED;
    world_load(app->world, records);
    return true;
}

bool residency_read_player(struct store *store, struct round_read *read) {
    return store_load_player(store, read->subject, &read->records);
}

static bool read_player_or_link(struct store *store, struct round_read *read) {
    return residency_read_player(store, read) &&
           (read->records.list.count ||
            store_find_linked_player(store, read->subject, read->linked_player));
}

static bool read_room(struct store *store, struct round_read *read) {
    return store_load_room(store, read->subject, &read->records);
}

static void note_room_is_ours(struct app *app, struct room_handle *room) {
    room->queue.leased = true;
    room->queue.used_ms = app->now_ms;
    room->question = (struct peer_question){0};
    world_note_room_elsewhere(room->in_world, NULL);
}

/* A room's lease comes with its group's and its players'. */
static void note_leases(struct app *app, struct command_queue *queue,
                        const struct records *records) {
    queue->leased = true;
    if (queue->kind == LEASE_ROOM)
        note_room_is_ours(app, CONTAINER_OF(queue, struct room_handle, queue));
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_PLAYER)
            residency_player(app, record->player.id)->queue.leased = true;
        if (record->kind != RECORD_ROOM) continue;
        note_room_is_ours(app, residency_room(app, record->room.id));
        struct command_queue *group = leases_handle(
            app, LEASE_GROUP, record->room.group ? record->room.group : record->room.id);
        group->leased = true;
        group->residence = RESIDENCE_LOADED;
    }
}

static bool is_settled(const struct command_queue *queue) {
    return queue->residence == RESIDENCE_LOADED || queue->residence == RESIDENCE_UNLOADABLE;
}

void residency_take_in(struct app *app, struct command_queue *queue,
                       const struct round_read *read) {
    if (is_settled(queue)) return;
    if (read->lease.holder != app->node.id) {
        leases_note_elsewhere(app, queue, read->lease.holder);
        return;
    }
    if (app->node.id) note_leases(app, queue, &read->records);
    if (*read->linked_player)
        CONTAINER_OF(queue, struct player_handle, queue)->linked_player =
            mem_text(read->linked_player);
    if (!read->records.list.count)
        queue->residence = RESIDENCE_LOADED;
    else if (!admit(app, &read->records))
        queue->residence = RESIDENCE_UNLOADABLE;
}

static void loaded(struct app *app, struct round_read *read) {
    struct command_queue *queue = read->context;
    queue->reading = false;
    residency_take_in(app, queue, read);
}

static bool load(struct app *app, struct command_queue *queue, bool may_leave_to_another) {
    if (queue->residence != RESIDENCE_UNKNOWN) return true;
    if (queue->reading || queue->asked) return false;
    queue->reading = true;
    rounds_acquire(app, queue->kind, may_leave_to_another ? node_for_new_work(app) : 0,
                   (struct round_read){queue->kind == LEASE_ROOM ? read_room : read_player_or_link,
                                       loaded, queue->id, .context = queue});
    return false;
}

bool residency_load_player(struct app *app, struct player_handle *player) {
    return load(app, &player->queue, true);
}

bool residency_load_room(struct app *app, struct room_handle *room) {
    room->queue.used_ms = app->now_ms;
    return load(app, &room->queue, true);
}

void residency_wake_room(struct app *app, struct room_handle *room) {
    room->queue.used_ms = app->now_ms;
    load(app, &room->queue, false);
}

static void required_room_loaded(struct app *app, struct round_read *read) {
    residency_take_in(app, &residency_room(app, read->subject)->queue, read);
    world_resume(app->world);
}

bool residency_require_room(struct app *app, const char *id) {
    struct room_handle *room = map_get(&app->rooms, id);
    if (room) room->queue.used_ms = app->now_ms;
    if (room && is_settled(&room->queue)) return true;
    rounds_acquire(app, LEASE_ROOM, 0, (struct round_read){read_room, required_room_loaded, id});
    return false;
}

static bool read_store(struct store *store, struct round_read *read) {
    struct store_name name = store_name_of(read->subject);
    return store_load_shared_store(store, read->subject, &read->records) &&
           (!text_equal(name.kind, MAIL_KIND) ||
            store_find_linked_player(store, name.key, read->linked_player));
}

static void store_loaded(struct app *app, struct round_read *read) {
    struct store_handle *store = read->context;
    store->queue.reading = false;
    if (is_settled(&store->queue)) return; /* The world has made it meanwhile. */
    if (read->lease.holder != app->node.id) {
        leases_note_elsewhere(app, &store->queue, read->lease.holder);
        leases_ask_holder(app, &store->queue);
        return;
    }
    store->queue.leased = app->node.id;
    store->queue.used_ms = app->now_ms;
    bool loadable = can_load(app, &read->records);
    store->queue.residence = loadable ? RESIDENCE_LOADED : RESIDENCE_UNLOADABLE;
    store->in_world =
        world_load_store(app->world, store->address, loadable ? &read->records : NULL);
    if (*read->linked_player) world_forward_mail(store->in_world, read->linked_player);
    world_resume(app->world);
}

bool residency_load_store(struct app *app, struct store_handle *store) {
    if (store->queue.residence != RESIDENCE_UNKNOWN) return true;
    if (store->queue.reading || store->queue.asked) return false;
    store->queue.reading = true;
    rounds_acquire(app, LEASE_STORE, 0,
                   (struct round_read){read_store, store_loaded, store->address, .context = store});
    return false;
}

const struct command_queue *residency_load_owner(struct app *app, const char *player,
                                                 const char *room, const char *store) {
    struct command_queue *queue = player  ? &residency_player(app, player)->queue
                                  : store ? &residency_store(app, store)->queue
                                          : &residency_room(app, room)->queue;
    queue->used_ms = app->now_ms;
    if (queue->residence == RESIDENCE_ELSEWHERE && !queue->asked) leases_ask_holder(app, queue);
    if (queue->kind == LEASE_STORE)
        residency_load_store(app, residency_store(app, store));
    else
        load(app, queue, false);
    return is_settled(queue) ? queue : NULL;
}

void residency_refuse_unloadable(struct refusal *refusal) {
    refuse(refusal, REASON_INTERNAL, "What is saved does not fit the content. The log says why.");
}

static bool player_idle(const struct player_handle *player, int64_t since_ms) {
    return !player->own.client && !player->host.client && queue_is_idle(&player->queue, since_ms);
}

static bool room_idle(const struct app *app, const struct room_handle *room, int64_t since_ms) {
    if (room->sockets.count || room->overseers.count || !queue_is_idle(&room->queue, since_ms))
        return false;
    /* Some node would wake it again at once. */
    if (app->node.id && world_room_status(room->in_world).player_count) return false;
    for (size_t i = world_room_status(room->in_world).player_count; i-- > 0;)
        if (!player_idle(world_room_member(room->in_world, i), since_ms)) return false;
    return world_room_due_ms(room->in_world) > app->horizon_ms;
}

void residency_forget_caches(struct player_handle *player) {
    receipts_forget(player);
    free(player->linked_player);
    free(player->place_request);
    player->linked_player = NULL;
    player->place_request = NULL;
}

static void player_handle_free(struct player_handle *player) {
    residency_forget_caches(player);
    free(player);
}

static void room_handle_free(struct room_handle *room) {
    VEC_FREE(room->sockets);
    VEC_FREE(room->overseers);
    free(room);
}

static void store_handle_free(struct store_handle *store) {
    free(store->needed_with);
    free(store);
}

static void unload_idle_stores(struct app *app, int64_t since_ms) {
    VEC(struct store_handle *) idle = {0};
    MAP_EACH(struct store_handle, store, &app->stores)
        if (queue_is_idle(&store->queue, since_ms) &&
            (!store->in_world || world_store_is_idle(store->in_world, since_ms)))
            VEC_PUSH(idle, store);
    EACH(struct store_handle *, store, idle) {
        if ((*store)->in_world) world_remove_store(app->world, (*store)->in_world);
        leases_release(app, &(*store)->queue, 0);
        store_handle_free(map_remove(&app->stores, (*store)->address));
    }
    VEC_FREE(idle);
}

void residency_unload_idle(struct app *app) {
    assert(leases_may_release(app));
    int64_t since_ms = app->now_ms - app->config.idle_ms;
    VEC(struct room_handle *) rooms = {0};
    VEC(struct player_handle *) players = {0};
    MAP_EACH(struct player_handle, player, &app->players)
        if (player_idle(player, since_ms) && !world_player_status(player->in_world).room)
            VEC_PUSH(players, player);
    MAP_EACH(struct room_handle, room, &app->rooms)
        if (room_idle(app, room, since_ms)) VEC_PUSH(rooms, room);

    EACH(struct room_handle *, at, rooms) {
        struct room_handle *room = *at;
        for (size_t i = world_room_status(room->in_world).player_count; i-- > 0;)
            VEC_PUSH(players, world_room_member(room->in_world, i));
        world_remove_room(app->world, room->in_world);
        leases_release(app, &room->queue, 0);
        room_handle_free(map_remove(&app->rooms, room->id));
    }
    EACH(struct player_handle *, player, players) {
        assert(player_idle(*player, since_ms));
        world_remove_player(app->world, (*player)->in_world);
        leases_release(app, &(*player)->queue, 0);
        player_handle_free(map_remove(&app->players, (*player)->id));
    }
    VEC_FREE(rooms);
    VEC_FREE(players);
    unload_idle_stores(app, since_ms);
    leases_release_idle(app, since_ms);
}

void residency_free(struct app *app) {
    MAP_EACH(struct room_handle, room, &app->rooms) room_handle_free(room);
    MAP_EACH(struct player_handle, player, &app->players) player_handle_free(player);
    MAP_EACH(struct store_handle, store, &app->stores) store_handle_free(store);
    map_free(&app->stores);
    map_free(&app->rooms);
    map_free(&app->players);
}

void app_prefetch(const struct app *app, const char *const *ids, size_t count) {
    const struct player_handle *players[PREFETCH_GROUP_MAX];
    const struct player *resident[PREFETCH_GROUP_MAX];
    size_t found = 0;
    map_prefetch(&app->players, ids, count);
    for (size_t i = 0; i < count; i++) {
        players[found] = map_get(&app->players, ids[i]);
        if (players[found]) prefetch(players[found++], sizeof(struct player_handle));
    }
    for (size_t i = 0; i < found; i++) resident[i] = players[i]->in_world;
    world_prefetch(resident, found);
}

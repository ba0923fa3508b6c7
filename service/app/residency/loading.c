/* Loading rooms, players and stores on first use. A room and the players in it come together. */
#include "app/internal.h"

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
    free(map_remove(&app->rooms_required, read->subject));
    residency_take_in(app, &residency_room(app, read->subject)->queue, read);
    world_resume(app->world);
}

bool residency_require_room(struct app *app, const char *id) {
    struct room_handle *room = map_get(&app->rooms, id);
    if (room) room->queue.used_ms = app->now_ms;
    if (room && is_settled(&room->queue)) return true;
    if (map_get(&app->rooms_required, id)) return false;
    char *key = mem_text(id);
    map_put(&app->rooms_required, key, key);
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

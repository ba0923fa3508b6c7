/* Taking leases, asking for those that others hold, and giving them up. */
#include "app/internal.h"

struct command_queue *leases_find(const struct app *app, enum lease_kind kind, const char *id) {
    const struct map *maps[LEASE_KIND_COUNT] = {
        [LEASE_GROUP] = &app->node.groups, [LEASE_ROOM] = &app->rooms,
        [LEASE_PLAYER] = &app->players,    [LEASE_STORE] = &app->stores,
        [LEASE_JOB] = &app->node.jobs,
    };
    /* Every kind of handle begins with its queue. */
    return maps[kind] ? map_get(maps[kind], id) : NULL;
}

struct command_queue *leases_handle(struct app *app, enum lease_kind kind, const char *id) {
    assert(kind == LEASE_GROUP || kind == LEASE_JOB);
    struct command_queue *queue = leases_find(app, kind, id);
    if (!queue) {
        struct lease_handle *handle = MEM_WITH_TEXT(struct lease_handle, id, id);
        handle->queue = (struct command_queue){.kind = kind, .id = handle->id};
        map_put(kind == LEASE_GROUP ? &app->node.groups : &app->node.jobs, handle->id, handle);
        queue = &handle->queue;
    }
    queue->used_ms = app->now_ms;
    return queue;
}

bool leases_may_release(const struct app *app) {
    return !app->saving && !app->node.deferred.count;
}

static void save_lease(struct app *app, enum lease_kind kind, const char *id, int64_t node) {
    app_save(app, &(struct record){RECORD_LEASE, .lease = {kind, id, node}});
}

void leases_make(struct app *app, struct command_queue *queue) {
    queue->residence = RESIDENCE_LOADED;
    queue->leased = app->node.id;
    if (queue->leased) save_lease(app, queue->kind, queue->id, app->node.id);
}

void leases_note_elsewhere(struct app *app, struct command_queue *queue, int64_t holder) {
    if (queue->residence != RESIDENCE_ELSEWHERE) VEC_PUSH(app->node.elsewhere, queue);
    queue->residence = RESIDENCE_ELSEWHERE;
    queue->holder = holder;
    app->resume_wanted = true;
}

void leases_forget_holders(struct app *app) {
    EACH(struct command_queue *, queue, app->node.elsewhere)
        if ((*queue)->residence == RESIDENCE_ELSEWHERE) (*queue)->residence = RESIDENCE_UNKNOWN;
    app->node.elsewhere.count = 0;
}

void leases_release(struct app *app, struct command_queue *queue, int64_t to) {
    if (!queue->leased) return;
    assert(leases_may_release(app));
    save_lease(app, queue->kind, queue->id, to);
    queue->leased = false;
    queue->residence = RESIDENCE_UNKNOWN;
    if (to && queue->first && queue->kind != LEASE_STORE) leases_note_elsewhere(app, queue, to);
    app->resume_wanted |= queue->first != NULL;
}

static void release_if_unused(struct app *app, enum lease_kind kind, const char *id) {
    const struct command_queue *queue = leases_find(app, kind, id);
    if (!queue || !queue->leased) save_lease(app, kind, id, 0);
}

void leases_release_unused(struct app *app, const struct round_read *read) {
    assert(!app->saving);
    release_if_unused(app, read->lease.kind, read->subject);
    EACH(const struct record, record, read->records.list) {
        const struct room_record *room = &record->room;
        if (record->kind == RECORD_PLAYER) release_if_unused(app, LEASE_PLAYER, record->player.id);
        if (record->kind != RECORD_ROOM) continue;
        release_if_unused(app, LEASE_ROOM, room->id);
        release_if_unused(app, LEASE_GROUP, room->group ? room->group : room->id);
    }
}

void leases_retry_soon(struct app *app) {
    if (!app->node.retry_ms) app->node.retry_ms = app->now_ms + ASK_AGAIN_MS;
}

void leases_send(struct app *app, int64_t node, const char *type, enum lease_kind kind,
                 const char *id) {
    struct writer message = {&(struct buffer){0}};
    write_object(&message, NULL);
    write_text(&message, "type", type);
    write_text(&message, "kind", lease_kind_names[kind]);
    write_text(&message, "id", id);
    node_send(app, node, &message);
}

void leases_ask_holder(struct app *app, struct command_queue *queue) {
    assert(queue->residence == RESIDENCE_ELSEWHERE && !queue->asked);
    leases_send(app, queue->holder, "give", queue->kind, queue->id);
    queue->residence = RESIDENCE_UNKNOWN;
    queue->asked = true;
    VEC_PUSH(app->node.asked, (struct asked_for){queue, app->now_ms + ASK_AGAIN_MS});
}

void leases_stop_asking(struct app *app, struct command_queue *queue) {
    for (size_t i = app->node.asked.count; i-- > 0;)
        if (app->node.asked.at[i].queue == queue) VEC_SWAP_REMOVE(app->node.asked, i);
    queue->asked = false;
    app->node.asks_ended++;
    app->resume_wanted = true;
}

int64_t leases_retry(struct app *app) {
    struct node_state *node = &app->node;
    bool is_due = node->retry_ms && node->retry_ms <= app->now_ms;
    if (is_due) node->retry_ms = 0;
    int64_t next_ms = node->retry_ms ? node->retry_ms : NEVER_MS;
    for (size_t i = node->asked.count; i-- > 0;) {
        struct asked_for asked = node->asked.at[i];
        if (asked.until_ms > app->now_ms) {
            next_ms = MIN(next_ms, asked.until_ms);
            continue;
        }
        leases_stop_asking(app, asked.queue);
        is_due = true;
    }
    if (is_due) world_resume(app->world);
    app->resume_wanted |= is_due;
    return next_ms;
}

static void plain_lease_answered(struct app *app, struct round_read *read) {
    struct command_queue *queue = read->context;
    queue->reading = false;
    queue->leased = read->lease.holder == app->node.id;
    if (queue->leased)
        queue->residence = RESIDENCE_LOADED;
    else if (queue->residence != RESIDENCE_LOADED)
        leases_note_elsewhere(app, queue, read->lease.holder);
}

const struct command_queue *leases_take(struct app *app, enum lease_kind kind, const char *id) {
    static const struct command_queue always_ours = {.residence = RESIDENCE_LOADED};
    if (!app->node.id) return &always_ours;
    struct command_queue *queue = leases_handle(app, kind, id);
    if (queue->residence != RESIDENCE_UNKNOWN) return queue;
    if (!queue->reading && !queue->asked) {
        queue->reading = true;
        rounds_acquire(app, kind, 0,
                       (struct round_read){NULL, plain_lease_answered, id, .context = queue});
    }
    return NULL;
}

bool leases_fetch_job(struct app *app, const char *id) {
    const struct command_queue *job = leases_take(app, LEASE_JOB, id);
    if (job && job->residence == RESIDENCE_ELSEWHERE)
        leases_ask_holder(app, leases_handle(app, LEASE_JOB, id));
    return job && job->residence == RESIDENCE_LOADED;
}

static void release_idle(struct app *app, struct map *handles, int64_t since_ms) {
    pointer_vec idle = {0};
    MAP_EACH(struct lease_handle, handle, handles)
        if (queue_is_idle(&handle->queue, since_ms) &&
            !(handle->queue.kind == LEASE_GROUP && world_group_room(app->world, handle->id, 0)))
            VEC_PUSH(idle, handle);
    EACH(void *, at, idle) {
        struct lease_handle *handle = *at;
        leases_release(app, &handle->queue, 0);
        if (handle->queue.kind == LEASE_GROUP) world_forget_group(app->world, handle->id);
        free(map_remove(handles, handle->id));
    }
    VEC_FREE(idle);
}

void leases_release_idle(struct app *app, int64_t since_ms) {
    release_idle(app, &app->node.groups, since_ms);
    /* A job's work may be with the store for longer than a room stays idle. */
    if (!app->erasure)
        release_idle(app, &app->node.jobs, MIN(since_ms, app->now_ms - PEER_WAIT_MS));
}

static void acquired(struct app *app, struct round_read *read) {
    (void)app;
    read->acquired(read->context, read->lease.holder);
}

void app_acquire(struct app *app, enum lease_kind kind, const char *id,
                 void (*done)(void *context, int64_t holder), void *context) {
    rounds_acquire(app, kind, 0,
                   (struct round_read){NULL, acquired, id, .context = context, .acquired = done});
}

void app_release(struct app *app, enum lease_kind kind, const char *id) {
    if (!app->node.id) return;
    save_lease(app, kind, id, 0);
    if (!app->saving) return;
    EACH(struct round_read *, read, app->saving->reads)
        if (*read && (*read)->acquires && (*read)->lease.kind == kind &&
            text_equal((*read)->subject, id))
            (*read)->outdated = true;
}

void leases_free(struct app *app) {
    struct node_state *node = &app->node;
    MAP_EACH(struct lease_handle, group, &node->groups) free(group);
    MAP_EACH(struct lease_handle, job, &node->jobs) free(job);
    EACH(struct lease_wish, wish, node->wishes) free(wish->id);
    map_free(&node->groups);
    map_free(&node->jobs);
    VEC_FREE(node->elsewhere);
    VEC_FREE(node->asked);
    VEC_FREE(node->wishes);
}

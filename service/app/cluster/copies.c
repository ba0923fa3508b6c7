/* Keeps this node's copies of other nodes' stores up to date, for as long as a player can see one.
 */
#include "app/internal.h"

/* A prompt that is being worked out again rests on no store for a moment. */
enum { UNWATCHED_KEPT_MS = 2000 };

static bool is_copy(const struct store_handle *store) {
    return store->in_world && store->queue.residence != RESIDENCE_LOADED &&
           store->queue.residence != RESIDENCE_UNLOADABLE;
}

static bool read_copy(struct store *store, struct round_read *read) {
    return store_load_shared_store(store, read->subject, &read->records);
}

static void copy_read(struct app *app, struct round_read *read) {
    struct store_handle *store = map_get(&app->stores, read->subject);
    uint64_t hash = 1;
    EACH(const struct record, record, read->records.list) hash += record_hash(record);
    if (!store || !is_copy(store) || store->copy_hash == hash ||
        !world_can_load(app->world, &read->records, &(struct refusal){0}))
        return;
    store->copy_hash = hash;
    /* What is read without a lease could yet be undone by a failover, until a later round commits.
     */
    app_renew(app);
    world_refresh_copy(app->world, store->in_world, &read->records);
}

void copies_refresh(struct app *app) {
    MAP_EACH(struct store_handle, store, &app->stores) {
        if (!is_copy(store)) continue;
        if (world_store_is_watched(store->in_world) ||
            !world_store_is_idle(store->in_world, app->now_ms - UNWATCHED_KEPT_MS)) {
            rounds_read(app, (struct round_read){read_copy, copy_read, store->address});
        } else {
            world_remove_store(app->world, store->in_world);
            store->in_world = NULL;
        }
    }
}

/* Background work: waking rooms for their timers, unloading, and pruning. */
#include "app/internal.h"

enum { UPKEEP_EVERY_MS = 1000, LOOK_AHEAD_MS = 3000, PRUNE_EVERY_MS = 10000 };
/* An idle server that is killed forgets at most this much of the time that it ran. */
enum { SAVE_CLOCK_EVERY_MS = 10000 };
enum { ROOMS_WOKEN_AT_ONCE = 16 };

static void wake_rooms(struct app *app, struct round_read *read) {
    EACH(const struct record, record, read->records.list)
        if (!app->winding_down) residency_wake_room(app, residency_room(app, record->room.id));
}

static bool find_occupied_rooms(struct store *store, struct round_read *read) {
    return store_find_occupied_rooms(store, &read->records);
}

static bool find_due_rooms(struct store *store, struct round_read *read) {
    return store_find_due_rooms(store, read->from_ms, read->until_ms, &read->records);
}

static bool find_unleased_rooms(struct store *store, struct round_read *read) {
    return store_find_unleased_rooms(store, read->until_ms, ROOMS_WOKEN_AT_ONCE, &read->records);
}

/* A few at a time, so that the nodes share what a dead one had. */
static void wake_unleased_rooms(struct app *app, struct round_read *read) {
    if (app->node.draining || app->winding_down) return;
    wake_rooms(app, read);
    if (read->records.list.count == ROOMS_WOKEN_AT_ONCE && !app->node.deferred.count &&
        !node_for_new_work(app))
        rounds_read(app, (struct round_read){find_unleased_rooms, wake_unleased_rooms,
                                             .until_ms = read->until_ms});
}

static bool commit_clock(struct store *store, struct round_read *read) {
    (void)read;
    return store_commit(store, &(struct records){0});
}

void upkeep_save_clock(struct app *app) {
    app->clock_saved_ms = app->now_ms;
    rounds_read(app, (struct round_read){commit_clock});
}

void upkeep_start(struct app *app) {
    clock_start(app);
    app->clock_saved_ms = app->now_ms;
    if (!app->node.id) rounds_read(app, (struct round_read){find_occupied_rooms, wake_rooms});
    app->node.prunes = !app->node.id;
    erasure_start(app);
}

/* Checked again, since the guest may have come back meanwhile. */
static void erase_guest(struct app *app, struct round_read *read) {
    struct player_handle *player = residency_player(app, read->subject);
    residency_take_in(app, &player->queue, read);
    if (player->queue.residence != RESIDENCE_LOADED || player->own.client || player->queue.first)
        return;
    struct player_status status = world_player_status(player->in_world);
    if (status.exists && status.guest && !status.room && status.seen_ms < read->from_ms)
        world_erase_player(app->world, player->in_world);
}

static bool prune(struct store *store, struct round_read *read) {
    const struct retention *retention = read->context;
    read->from_ms = store_cutoff_ms(store, retention->guest_ms, read->until_ms);
    return store_prune(store, retention, read->until_ms, &read->more) &&
           (!retention->guest_ms || store_find_stale_guests(store, read->from_ms, &read->records));
}

static void pruned(struct app *app, struct round_read *read) {
    /* A backlog is worked off a little in each round, between the commits. */
    app->prune_ms = app->now_ms + (read->more                 ? 0
                                   : read->records.list.count ? UPKEEP_EVERY_MS
                                                              : PRUNE_EVERY_MS);
    EACH(const struct record, record, read->records.list) {
        /* Their mail goes with them, so it is read first. */
        char mailbox[STORE_ADDRESS_SIZE];
        text_format(mailbox, sizeof mailbox, MAIL_KIND "/%s", record->player.id);
        residency_load_store(app, residency_store(app, mailbox));
        rounds_acquire(app, LEASE_PLAYER, 0,
                       (struct round_read){residency_read_player, erase_guest, record->player.id,
                                           .from_ms = read->from_ms});
    }
}

static void prune_job_answered(void *context, int64_t holder) {
    struct app *app = context;
    app->node.prunes = holder == app->node.id;
    app->prune_ms = app->now_ms + (app->node.prunes ? 0 : PRUNE_EVERY_MS);
}

static void start_pruning(struct app *app) {
    app->prune_ms = NEVER_MS;
    if (app->node.prunes)
        rounds_read(app, (struct round_read){prune, pruned, .until_ms = app->now_ms,
                                             .context = &app->config.retention});
    else
        app_acquire(app, LEASE_JOB, "prune", prune_job_answered, app);
}

static void look_for_due_rooms(struct app *app) {
    struct round_read read = {app->node.id ? find_unleased_rooms : find_due_rooms,
                              app->node.id ? wake_unleased_rooms : wake_rooms,
                              .from_ms = app->horizon_ms, .until_ms = app->now_ms + LOOK_AHEAD_MS};
    rounds_read(app, read);
    app->horizon_ms = read.until_ms;
}

int64_t upkeep_turn(struct app *app) {
    int64_t now_ms = app->now_ms;
    if (app->saving) return NEVER_MS; /* Its return ends the sleep. */
    if (now_ms >= app->upkeep_ms) {
        app->upkeep_ms = now_ms + UPKEEP_EVERY_MS;
        look_for_due_rooms(app);
        if (!erasure_needs_all_resident(app) && leases_may_release(app)) residency_unload_idle(app);
        if (app->node.id) copies_refresh(app);
        clock_watch(app);
        if (now_ms - app->clock_saved_ms >= SAVE_CLOCK_EVERY_MS) upkeep_save_clock(app);
    }
    /* A node that died may have been erasing somebody. */
    if (app->node.lost_a_node && !app->erasure) {
        app->node.lost_a_node = false;
        erasure_start(app);
    }
    if (now_ms >= app->prune_ms) start_pruning(app);
    return MIN(app->upkeep_ms, app->prune_ms);
}

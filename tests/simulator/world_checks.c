#include "simulator/world_checks.h"

#include "app/internal.h"
#include "simulator/census.h"
#include "simulator/machine.h"
#include "simulator/run.h"

enum { EXPORT_EVERY = 200 };

static void check_invariants(struct world *world) {
    const char *problem = world_check(world);
    REQUIRE(!problem, INVARIANTS_HOLD, "%s", problem);
}

static void ignore_record(struct world_listener *listener, const struct record *record) {
    (void)listener, (void)record;
}

static void ignore_event(struct world_listener *listener, enum audience audience, void *room,
                         void *player, const struct event *event) {
    (void)listener, (void)audience, (void)room, (void)player, (void)event;
}

static void ignore_travel(struct world_listener *listener, void *player) {
    (void)listener, (void)player;
}

/* The second world has no stores or other rooms, so what needs one of those never happens. */
static bool ignore_store(struct world_listener *listener, const char *address) {
    (void)listener, (void)address;
    return true;
}

static bool lack_room(struct world_listener *listener, const char *id) {
    (void)listener, (void)id;
    return false;
}

static uint64_t hash_in_second_world(const struct app *app, const struct records *records) {
    struct world_listener listener = {ignore_record, ignore_event, .travel_begun = ignore_travel,
                                      .store_wanted = ignore_store, .require_room = lack_room};
    struct id_generator ids = app->ids;
    struct world_config config = {app_catalogue(app), app->config.scripts, &ids, 100, app->now_ms};
    struct world *world = world_create(&config, &listener);
    struct room *room = world_add_room(world, records->list.at->room.id, NULL);
    EACH(const struct record, record, records->list)
        if (record->kind == RECORD_PLAYER) world_add_player(world, record->player.id, NULL);
    world_load(world, records);
    check_invariants(world);
    uint64_t hash = world_hash_room(world, room);
    world_destroy(world);
    return hash;
}

/* A player may have walked on since they were saved. */
static uint64_t hash_but_for_players(const struct records *records) {
    uint64_t sum = records->list.count;
    EACH(const struct record, record, records->list)
        if (record->kind != RECORD_PLAYER) sum += record_hash(record);
    return sum;
}

static void compare_with_store(const struct app *app, const struct records *exported) {
    const char *id = exported->list.at->room.id;
    struct records stored = {0};
    REQUIRE(store_load_room(app->config.store, id, &stored) &&
                hash_but_for_players(&stored) == hash_but_for_players(exported),
            EXPORT_LOADS, "The export of the room %s is not what the store has.", id);
    census_add("Also", "exports compared with the store");
    records_free(&stored);
}

static void check_export(struct app *app, const struct room_handle *room) {
    struct records records = {0};
    world_export_room(app->world, room->in_world, &records);
    uint64_t hash = world_hash_room(app->world, room->in_world);
    if (app_saved_round(app) == app_pending_round(app)) compare_with_store(app, &records);
    bool load_ends_a_use = false;
    struct instance_record *instance = NULL;
    EACH(struct record, record, records.list) {
        if (record->kind == RECORD_INSTANCE) instance = &record->instance;
        load_ends_a_use |= record->kind == RECORD_TIMER && record->timer.kind == TIMER_USE;
    }
    REQUIRE(hash == hash_in_second_world(app, &records) || load_ends_a_use, EXPORT_LOADS,
            "The room %s has another hash in a second world.", room->id);
    if (instance && !load_ends_a_use) {
        instance->count++;
        REQUIRE(hash != hash_in_second_world(app, &records), EXPORT_LOADS,
                "The room %s has the same hash with one unit more.", room->id);
        census_add("Also", "rooms exported and loaded");
    }
    records_free(&records);
}

void world_checks_run(void) {
    static unsigned calls;
    struct app *app = machine_app();
    check_invariants(app->world);
    if (++calls % EXPORT_EVERY) return;
    MAP_EACH(const struct room_handle, room, &app->rooms)
        if (world_room_status(room->in_world).exists) check_export(app, room);
}

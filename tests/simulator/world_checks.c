#include "simulator/world_checks.h"

#include "app/state.h"
#include "simulator/census.h"
#include "simulator/machine.h"
#include "simulator/model.h"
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

static uint64_t hash_in_second_world(const struct app *app, const struct records *records) {
    struct world_listener listener = {ignore_record, ignore_event, .travel_begun = ignore_travel};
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

static void check_export(struct app *app, const struct room_handle *room) {
    struct records records = {0};
    world_export_room(app->world, room->in_world, &records);
    uint64_t hash = world_hash_room(app->world, room->in_world);
    bool load_ends_a_use = false;
    struct instance_record *instance = NULL;
    EACH(struct record, record, records.list) {
        /* A player may have walked on since they were saved. */
        if (record->kind != RECORD_PLAYER) model_check_loaded(record);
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

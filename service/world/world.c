/* The world itself: its clock, and the rooms and players that are resident. */
#include "world/bindings.h"
#include "world/groups.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/shares.h"

struct world *world_create(const struct world_config *config, struct world_listener *listener) {
    struct world *world = mem_alloc(sizeof *world);
    world->catalogue = config->catalogue;
    world->scripts = config->scripts;
    world->listener = listener;
    world->ids = config->ids;
    world->now_ms = config->now_ms;
    world->tick_ms = config->tick_ms;
    world->seed = config->seed;
    return world;
}

void world_set_clock(struct world *world, int64_t now_ms) {
    world->now_ms = MAX(world->now_ms, now_ms);
}

void world_advance(struct world *world, int64_t now_ms) {
    world_set_clock(world, now_ms);
    struct deadline *deadline;
    for (int rung = 0;
         rung < ALARMS_PER_PASS_MAX && (deadline = heap_pop_due(&world->alarms, world->now_ms));
         rung++) {
        journal_sweep(world);
        struct alarm *alarm = CONTAINER_OF(deadline, struct alarm, deadline);
        alarm->ring(world, alarm);
    }
}

int64_t world_next_ms(const struct world *world) {
    return heap_next_ms(&world->alarms);
}

uint64_t world_new_serial(struct world *world) {
    return ++world->serial;
}

struct room *world_add_room(struct world *world, const char *id, void *owner) {
    struct room *room = entity_new(ENTITY_ROOM, id);
    room->owner = owner;
    map_put(&world->rooms, room->id, room);
    return room;
}

struct player *world_add_player(struct world *world, const char *id, void *owner) {
    struct player *player = entity_new(ENTITY_PLAYER, id);
    player->owner = owner;
    player->name = player->id;
    player->selected = NO_SLOT;
    player->look.z = 1;
    player->prompt_budget.for_prompts = true;
    map_put(&world->players, player->id, player);
    return player;
}

static void free_instances(struct world *world, struct instance *instance) {
    for (struct instance *next; instance; instance = next) {
        next = instance->next;
        entity_free(world, &instance->entity);
    }
}

static void free_facts(struct world *world, struct fact *fact) {
    for (struct fact *next; fact; fact = next) {
        next = fact->next;
        entity_free(world, &fact->entity);
    }
}

static void free_room(struct world *world, struct room *room) {
    MAP_EACH(struct object, object, &room->objects) {
        free_instances(world, object->ground);
        free_instances(world, object->contents);
        free_facts(world, object->facts);
        entity_free(world, &object->entity);
    }
    MAP_EACH(struct timer, timer, &room->timers) entity_free(world, &timer->entity);
    free_facts(world, room->facts);
    heap_set(&world->alarms, &room->tick.deadline, NEVER_MS);
    map_free(&room->objects);
    map_free(&room->timers);
    shares_free(room);
    grid_free(&room->layout_grid);
    bvh_free(&room->spawned_tree);
    bvh_free(&room->dropped_tree);
    grid_free(&room->blocker_grid);
    VEC_FREE(room->players);
    free(room->creator);
    free(room);
}

static void free_player(struct world *world, struct player *player) {
    free_instances(world, player->carried);
    free_instances(world, player->stash);
    free_facts(world, player->facts);
    if (player->use) entity_free(world, &player->use->entity);
    VEC_FREE(player->character.effects);
    buffer_free(&player->offers);
    player_rename(player, player->id);
    free(player);
}

void world_remove_room(struct world *world, struct room *room) {
    map_remove(&world->rooms, room->id);
    group_remove_room(world, room);
    free_room(world, room);
}

void world_remove_player(struct world *world, struct player *player) {
    map_remove(&world->players, player->id);
    free_player(world, player);
}

void world_destroy(struct world *world) {
    journal_sweep(world);
    MAP_EACH(struct room, room, &world->rooms) free_room(world, room);
    MAP_EACH(struct player, player, &world->players) free_player(world, player);
    MAP_EACH(struct group, group, &world->groups) group_free(group);
    MAP_EACH(struct section, section, &world->lost_sections) free(section);
    MAP_EACH(char, name, &world->names) free(name);
    bindings_free(world);
    map_free(&world->rooms);
    map_free(&world->players);
    map_free(&world->groups);
    map_free(&world->spawned);
    map_free(&world->lost_sections);
    map_free(&world->names);
    heap_free(&world->alarms);
    VEC_FREE(world->journal.entries);
    VEC_FREE(world->journal.history);
    VEC_FREE(world->journal.notices);
    VEC_FREE(world->journal.draws);
    arena_free(&world->journal.arena);
    VEC_FREE(world->announced);
    VEC_FREE(world->touched);
    VEC_FREE(world->stirred);
    VEC_FREE(world->unsettled);
    arena_free(&world->scratch);
    VEC_FREE(world->ended);
    VEC_FREE(world->snippets);
    problems_free(&world->problems);
    VEC_FREE(world->found);
    free(world);
}

struct room_status world_room_status(const struct room *room) {
    if (!room->entity.exists) return (struct room_status){0};
    return (struct room_status){true, room->layout->definition.id, room->group->id,
                                room->group->name, room->players.count};
}

struct player_status world_player_status(const struct player *player) {
    return (struct player_status){
        .exists = player->entity.exists,
        .guest = player->guest,
        .seen_ms = player->seen_ms,
        .room = player->room ? player->room->owner : NULL,
        .travel_layout = player->travel.layout,
        .use = player->use ? player->use->id : NULL,
        .phase = player->use ? player->use->phase : PHASE_FINISHED,
        .pos = player->pos,
        .epoch = player->epoch,
    };
}

void *world_room_member(const struct room *room, size_t index) {
    return room->players.at[index]->owner;
}

int64_t world_room_due_ms(const struct room *room) {
    int64_t due_ms = NEVER_MS;
    MAP_EACH(const struct timer, timer, &room->timers) {
        if (timer->kind < TIMER_LANDING) due_ms = MIN(due_ms, timer->due_ms);
    }
    return due_ms;
}

/* Records to entities. */
#include "world/bindings.h"
#include "world/facts.h"
#include "world/groups.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/objects.h"
#include "world/reconcile.h"
#include "world/spawned.h"
#include "world/timers.h"
#include "world/unfinished_uses.h"

bool world_can_load(const struct world *world, const struct records *records,
                    struct refusal *refusal) {
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_ROOM && !catalogue_layout(world->catalogue, record->room.layout))
            return refuse(
                refusal, REASON_INTERNAL,
                "The saved room '%s' is of the layout '%s', which the content does not have.",
                record->room.id, record->room.layout);
        if (record->kind == RECORD_INSTANCE &&
            !catalogue_item(world->catalogue, record->instance.item))
            return refuse(
                refusal, REASON_INTERNAL,
                "The saved instance '%s' is of the item '%s', which the content does not have.",
                record->instance.id, record->instance.item);
    }
    return true;
}

static void load_room(struct world *world, struct room *room, const struct room_record *record) {
    room->entity.exists = true;
    room->layout = catalogue_layout(world->catalogue, record->layout);
    room->creator = mem_text(record->owner);
    room->on_demand = record->on_demand;
    room->seed = record->seed;
    room->created_ms = record->created_ms;
    group_add_room(world, record->group ? record->group : room->id, room);
}

static void load_player(struct world *world, struct room *room,
                        const struct player_record *record) {
    struct player *player = map_get(&world->players, record->id);
    const void *before = journal_save(world, &player->entity);
    player->entity.exists = true;
    if (record->name) player_rename(player, record->name);
    player->guest = record->guest;
    player->room = room;
    player->pos = player->saved_pos = record->pos;
    player->look = record->look;
    player->selected = record->selected;
    player->travel = record->travel;
    player->travel.layout = world_intern(world, record->travel.layout);
    player->travel.spawn = world_intern(world, record->travel.spawn);
    player->seen_ms = record->seen_ms;
    index_update(&player->entity, before);
}

/* What it is comes from the content, when the room is reconciled. */
static void load_object(struct world *world, struct room *room,
                        const struct object_record *record) {
    struct object *object = object_new(room, record->id, record->origin, record->added_by);
    object->presence = record->presence;
    object->state = world_intern(world, record->state);
    object->enabled = record->enabled;
    object->moved = record->moved;
    object->body.frame = frame_at(record->pos, record->yaw_deg);
    object->created_ms = record->created_ms;
    if (record->origin == ORIGIN_SPAWNED) object->spawned = spawned_hold(world, record->placed);
    journal_set_exists(world, &object->entity, true);
}

static void load_instance(struct world *world, struct room *room,
                          const struct instance_record *record) {
    const struct location *location = &record->location;
    struct instance *instance = entity_new(ENTITY_INSTANCE, record->id);
    instance->item = bound_item(world, catalogue_item(world->catalogue, record->item));
    instance->count = record->count;
    instance->charges = record->traits.charges;
    instance->activated = record->traits.activated;
    instance->spot = (struct spot){
        .type = location->type,
        .slot = location->slot,
        .player = map_get(&world->players, location->player),
        .section = location->section ? section_or_lost(world, location->section) : NULL,
        .object = room ? map_get(&room->objects, location->object) : NULL,
    };
    journal_set_exists(world, &instance->entity, true);
}

static void load_fact(struct world *world, struct room *room, const struct fact_record *record) {
    struct entity *owner = record->player   ? map_get(&world->players, record->player)
                           : !room          ? NULL
                           : record->object ? map_get(&room->objects, record->object)
                                            : &room->entity;
    if (!owner) return;
    fact_set(world, owner, record->kind, record->name, record->value);
    fact_schedule(world, (struct fact *)fact_among(*facts_of(owner), record->kind, record->name));
}

void world_load(struct world *world, const struct records *records) {
    journal_sweep(world);
    const struct record *first = records->list.at;
    struct room *room = first->kind == RECORD_ROOM ? map_get(&world->rooms, first->room.id) : NULL;
    if (room) load_room(world, room, &first->room);
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_PLAYER) load_player(world, room, &record->player);
        if (record->kind == RECORD_INSTANCE) load_instance(world, room, &record->instance);
        if (record->kind == RECORD_FACT) load_fact(world, room, &record->fact);
        if (record->kind == RECORD_OBJECT && room) load_object(world, room, &record->object);
        if (record->kind == RECORD_TIMER && room)
            timer_schedule(world, timer_set_from(world, room, &record->timer));
    }
    journal_clear(world); /* All of that is saved already. */
    if (!room) return;

    /* After a restart nobody has a timer, so each gets the whole of `rejoin_ms`. */
    EACH(struct player *, player, room->players) {
        member_await(world, *player);
        if ((*player)->travel.layout)
            world->listener->travel_begun(world->listener, (*player)->owner);
    }
    reconcile_loaded_room(world, room);
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_TIMER && record->timer.kind == TIMER_USE)
            unfinished_use_end(world, room, &record->timer);
    }
}

#include "world/saving.h"

#include "base/text.h"
#include "world/spawned.h"

static const char *section_id(const struct spot *spot) {
    return spot->section ? spot->section->id : NULL;
}

struct location spot_as_location(const struct spot *spot) {
    return (struct location){
        .type = spot->type,
        .slot = spot->type == PLACE_VOID || spot->type == PLACE_GROUND ? NO_SLOT : spot->slot,
        .player = spot->player ? spot->player->id : NULL,
        .section = section_id(spot),
        .room = spot->object ? spot->object->room->id : NULL,
        .object = spot->object ? spot->object->id : NULL,
    };
}

struct instance_record instance_as_record(const struct instance *instance) {
    return (struct instance_record){
        .id = instance->id,
        .item = instance->item->definition.id,
        .count = instance->count,
        .traits = {instance->charges, instance->activated},
        .location = spot_as_location(&instance->spot),
    };
}

/* Each of these fills in the record, and says whether it differs from the one before. */

static bool record_room(const struct room *room, struct record *record) {
    record->kind = RECORD_ROOM;
    record->room = (struct room_record){
        .id = room->id,
        .layout = room->layout->definition.id,
        .group = room->group->id,
        .owner = room->creator,
        .on_demand = room->on_demand,
        .seed = room->seed,
        .created_ms = room->created_ms,
    };
    return false;
}

static bool record_player(struct player *player, struct record *record) {
    record->kind = RECORD_PLAYER;
    record->player = (struct player_record){
        .id = player->id,
        .name = player->name,
        .guest = player->guest,
        .room = player->room ? player->room->id : NULL,
        .pos = player->pos,
        .look = player->look,
        .selected = player->selected,
        .travel = player->travel,
        .seen_ms = player->seen_ms,
    };
    player->saved_pos = player->pos;
    return true; /* Moves change it behind the journal's back. */
}

static bool record_object(const struct object *object, const struct object *before,
                          struct record *record) {
    record->kind = RECORD_OBJECT;
    record->object = (struct object_record){
        .room = object->room->id,
        .id = object->id,
        .origin = object->origin,
        .presence = object->presence,
        .placed = object->spawned ? object->spawned->json : NULL,
        .item = object->ground ? object->ground->item->definition.id : NULL,
        .state = object->state,
        .enabled = object->enabled,
        .moved = object->moved,
        .pos = object->body.frame.pos,
        .yaw_deg = object->body.frame.yaw_deg,
        .created_ms = object->created_ms,
        .added_by = object->added_by,
    };
    return object->presence != before->presence || object->state != before->state ||
           object->enabled != before->enabled || object->moved != before->moved ||
           object->created_ms != before->created_ms ||
           !vec3_equal(object->body.frame.pos, before->body.frame.pos) ||
           object->body.frame.yaw_deg != before->body.frame.yaw_deg;
}

static bool record_instance(const struct instance *instance, const struct instance *before,
                            struct record *record) {
    record->kind = RECORD_INSTANCE;
    record->instance = instance_as_record(instance);
    const struct spot *spot = &instance->spot, *was = &before->spot;
    return instance->count != before->count || instance->charges != before->charges ||
           instance->activated != before->activated || spot->type != was->type ||
           spot->slot != was->slot || spot->player != was->player || spot->object != was->object ||
           !text_equal(section_id(spot), section_id(was));
}

static bool record_fact(const struct fact *fact, const struct fact *before, struct record *record) {
    record->kind = RECORD_FACT;
    record->fact =
        (struct fact_record){.kind = fact->kind, .name = fact->name, .value = fact->value};
    if (fact->owner->kind == ENTITY_PLAYER) {
        record->fact.player = ((const struct player *)fact->owner)->id;
    } else if (fact->owner->kind == ENTITY_ROOM) {
        record->fact.room = ((const struct room *)fact->owner)->id;
    } else {
        record->fact.object = ((const struct object *)fact->owner)->id;
        record->fact.room = ((const struct object *)fact->owner)->room->id;
    }
    return fact->value != before->value;
}

static bool record_timer(const struct timer *timer, struct record *record) {
    record->kind = RECORD_TIMER;
    record->timer = (struct timer_record){
        .room = timer->room->id,
        .kind = (enum timer_kind)timer->kind,
        .name = timer_name(timer),
        .due_ms = timer->due_ms,
        .actions = timer->actions,
        .object = timer->object,
        .player = timer->player,
        .target = timer->target,
        .added_by = timer->added_by,
    };
    return false;
}

void save_entity(struct world *world, struct entity *entity, const void *before) {
    struct record record = {.deleted = !entity->exists};
    bool differs = false;
    switch (entity->kind) {
    case ENTITY_ROOM: differs = record_room((struct room *)entity, &record); break;
    case ENTITY_PLAYER: differs = record_player((struct player *)entity, &record); break;
    case ENTITY_OBJECT: differs = record_object((struct object *)entity, before, &record); break;
    case ENTITY_INSTANCE:
        differs = record_instance((struct instance *)entity, before, &record);
        break;
    case ENTITY_FACT: differs = record_fact((struct fact *)entity, before, &record); break;
    case ENTITY_TIMER:
        if (((struct timer *)entity)->kind >= TIMER_LANDING) return;
        differs = record_timer((struct timer *)entity, &record);
        break;
    default: return;
    }
    if (differs || entity->exists != ((const struct entity *)before)->exists)
        world->listener->save(world->listener, &record);
}

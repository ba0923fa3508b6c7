#include "world/stowing.h"

#include "base/text.h"
#include "world/index.h"
#include "world/objects.h"
#include "world/shares.h"
#include "world/zones.h"

const struct section *section_find(const struct catalogue *catalogue, const char *id) {
    EACH(const struct section, section, catalogue->sections)
        if (text_equal(section->id, id)) return section;
    return NULL;
}

bool section_accepts(const struct section *section, const struct item *item) {
    return !section || !section->accepts.count || text_listed(section->accepts, item->type);
}

int slots_at(const struct world *world, const struct spot *spot) {
    if (spot->type == PLACE_CARRIED) return spot->section->slots;
    if (spot->type == PLACE_STASH) return world->catalogue->stash_slots;
    return object_here(spot->object) ? spot->object->placed->interactable->slots : 0;
}

struct instance *occupant_of(const struct spot *spot) {
    struct instance *instance = *instances_at(spot);
    while (instance &&
           (instance->spot.section != spot->section || instance->spot.slot != spot->slot))
        instance = instance->next;
    return instance;
}

static bool find_ground(const struct scene *scene, const struct place *place, struct vec3 *pos) {
    if (place->has_pos) {
        *pos = place->pos;
    } else if (place->zone) {
        const struct zone *zone = zone_find(scene->room->layout, place->zone);
        if (!zone)
            return misfit(scene, REASON_BAD_REQUEST, "There is no zone '%s' in this room.",
                          place->zone);
        *pos = zone->body.frame.pos;
    } else if (!place->object && scene->player) {
        scene->world->read_position = true;
        *pos = scene->player->pos;
    } else {
        const struct object *object = scene_object(scene, place->object);
        if (!object) return no_such_object(scene, place->object);
        *pos = object->body.frame.pos;
    }
    return true;
}

bool destination_find(const struct scene *scene, const struct place *place,
                      struct destination *to) {
    *to = (struct destination){.spot = {.type = place->type, .slot = place->slot}};
    switch (place->type) {
    case PLACE_CARRIED:
        to->spot.player = scene->player;
        to->spot.section = section_find(scene->world->catalogue, place->section);
        return !place->section || to->spot.section ||
               misfit(scene, REASON_BAD_REQUEST, "There is no section '%s'.", place->section);
    case PLACE_STASH: to->spot.player = scene->player; return true;
    case PLACE_CONTAINER:
        to->spot.object = scene_object(scene, place->object);
        return to->spot.object || no_such_object(scene, place->object);
    case PLACE_GROUND: return find_ground(scene, place, &to->pos);
    default: return true;
    }
}

static void begin_stack(const struct scene *scene, struct cargo *cargo, int count,
                        struct spot spot) {
    struct instance *instance = cargo->instance;
    cargo->count -= count;
    if (!instance)
        instance_create(scene, &cargo->kind, count, spot);
    else if (count == instance->count)
        instance_move(scene, instance, spot);
    else
        instance_split(scene, instance, count, &cargo->kind, spot);
}

static void top_up(const struct scene *scene, struct cargo *cargo, struct spot shelf) {
    int slots = slots_at(scene->world, &shelf);
    /* A merge relinks the stack that it tops up, but in the same order. */
    for (struct instance *stack = *instances_at(&shelf); stack && cargo->count;
         stack = stack->next) {
        int count = MIN(cargo->count, cargo->kind.item->stack - stack->count);
        bool on_shelf = stack->spot.section == shelf.section && stack->spot.slot < slots &&
                        (shelf.slot == NO_SLOT || stack->spot.slot == shelf.slot);
        if (!on_shelf || count <= 0 || stack == cargo->instance || !is_of_kind(stack, &cargo->kind))
            continue;
        cargo->count -= count;
        if (cargo->instance)
            instance_merge(scene, cargo->instance, count, stack);
        else
            instance_merge(scene, instance_create(scene, &cargo->kind, count, stack->spot), count,
                           stack);
    }
}

/* The lowest at or above `from`. */
static int free_slot(const struct spot *shelf, int from) {
    for (const struct instance *stack = *instances_at(shelf); stack; stack = stack->next)
        if (stack->spot.section == shelf->section && stack->spot.slot == from) from++;
    return from;
}

static void fill_free_slots(const struct scene *scene, struct cargo *cargo, struct spot shelf) {
    int end = slots_at(scene->world, &shelf);
    if (shelf.slot != NO_SLOT) end = MIN(end, shelf.slot + 1);
    shelf.slot = MAX(shelf.slot, 0);
    while (cargo->count && (shelf.slot = free_slot(&shelf, shelf.slot)) < end)
        begin_stack(scene, cargo, MIN(cargo->count, cargo->kind.item->stack), shelf);
}

static void on_each_shelf(const struct scene *scene, struct cargo *cargo, struct spot spot,
                          void (*fill)(const struct scene *, struct cargo *, struct spot)) {
    if (spot.type != PLACE_CARRIED) {
        fill(scene, cargo, spot);
        return;
    }
    const struct section *wanted = spot.section;
    EACH(const struct section, section, scene->world->catalogue->sections) {
        spot.section = section;
        if ((!wanted || section == wanted) && section_accepts(section, cargo->kind.item))
            fill(scene, cargo, spot);
    }
}

struct object *lay_down(const struct scene *scene, struct cargo *cargo, struct vec3 pos) {
    if (!share_has_room(scene, STOCK_OBJECTS)) return NULL;
    struct object *object = object_for_drop(scene, cargo->kind.item, pos);
    int count = cargo->instance ? cargo->count : MIN(cargo->count, cargo->kind.item->stack);
    begin_stack(scene, cargo, count, (struct spot){PLACE_GROUND, .object = object});
    return object;
}

void stow(const struct scene *scene, struct cargo *cargo, const struct destination *to) {
    if (to->spot.type == PLACE_VOID) {
        if (cargo->instance && cargo->count) instance_destroy(scene, cargo->instance, cargo->count);
        cargo->count = 0;
    } else if (to->spot.type == PLACE_GROUND) {
        while (cargo->count && lay_down(scene, cargo, to->pos)) continue;
    } else {
        on_each_shelf(scene, cargo, to->spot, top_up);
        on_each_shelf(scene, cargo, to->spot, fill_free_slots);
    }
}

bool no_room_for(const struct scene *scene, const struct cargo *cargo,
                 const struct destination *to) {
    const struct item *item = cargo->kind.item;
    const struct section *section = to->spot.section;
    if (to->spot.type == PLACE_GROUND) return share_has_room(scene, STOCK_OBJECTS);
    if (section_accepts(section, item))
        deny(scene, REASON_NO_ROOM, "There is no room for %d × %s.", cargo->count, item->name);
    else
        deny(scene, REASON_WRONG_SECTION, "The section '%s' does not take the type '%s'.",
             section->id, item->type);
    refusal_add_text(scene->refusal, "item", item->definition.id);
    refusal_add_number(scene->refusal, "count", cargo->count);
    return false;
}

#include "world/item_actions.h"

#include "base/text.h"
#include "world/bindings.h"
#include "world/character.h"
#include "world/index.h"
#include "world/objects.h"
#include "world/space.h"
#include "world/stowing.h"
#include "world/zones.h"

/* As a source, a `pos` on the ground takes in what lies this near. */
static const double GROUND_POINT_RADIUS_M = 0.5;

typedef VEC(struct instance *) instance_vec;

bool item_matches(const struct item *item, const struct item *wanted, const char *tag) {
    return (!wanted || same_item(item, wanted)) && (!tag || tags_match(item->tags, tag));
}

static void consider(const struct action *action, struct instance *instance, instance_vec *found) {
    if (instance && item_matches(instance->item, action->item, action->tag) &&
        (!action->instance || text_equal(instance->id, action->instance)))
        VEC_PUSH(*found, instance);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(struct instance *const *)a)->id, (*(struct instance *const *)b)->id);
}

static void find_in_area(const struct scene *scene, const struct action *action,
                         const struct body *area, instance_vec *found) {
    struct world *world = scene->world;
    scene->room->read_afar |= AFAR_ITEMS;
    struct search near = search_objects(world, scene->room, body_bounds(area), true);
    for (size_t i = near.first; i < near.end; i++) {
        const struct object *object = world->found.at[i];
        if (body_distance(area, object->body.frame.pos, object->body.shape.size.y) < 1e-9)
            consider(action, object->ground, found);
    }
    search_end(world, near);
    if (found->count) qsort(found->at, found->count, sizeof *found->at, compare_ids);
}

static bool find_on_ground(const struct scene *scene, const struct action *action,
                           instance_vec *found) {
    const struct place *from = &action->from;
    const struct object *object = scene_object(scene, from->object);
    if (from->zone) {
        const struct zone *zone = zone_find(scene->room->layout, from->zone);
        if (!zone)
            return misfit(scene, REASON_BAD_REQUEST, "There is no zone '%s' in this room.",
                          from->zone);
        find_in_area(scene, action, &zone->body, found);
    } else if (from->has_pos) {
        double size_m = 2 * GROUND_POINT_RADIUS_M;
        struct body ball = {frame_at(vec3_raised(from->pos, -GROUND_POINT_RADIUS_M), 0),
                            {SHAPE_SPHERE, {size_m, size_m, size_m}}};
        find_in_area(scene, action, &ball, found);
    } else if (object) {
        consider(action, object->ground, found);
    } else if (action->instance && !from->object) {
        scene->room->read_afar |= AFAR_ITEMS;
        MAP_EACH(struct object, any, &scene->room->objects) consider(action, any->ground, found);
    } else {
        return no_such_object(scene, from->object);
    }
    return true;
}

static bool find_sources(const struct scene *scene, const struct action *action,
                         instance_vec *found) {
    if (action->from.type == PLACE_VOID) return true;
    if (action->from.type == PLACE_GROUND) return find_on_ground(scene, action, found);
    struct destination from;
    if (!destination_find(scene, &action->from, &from)) return false;
    for (struct instance *instance = *instances_at(&from.spot); instance;
         instance = instance->next) {
        if ((!from.spot.section || instance->spot.section == from.spot.section) &&
            (from.spot.slot == NO_SLOT || instance->spot.slot == from.spot.slot))
            consider(action, instance, found);
    }
    return true;
}

static bool enough_found(const struct scene *scene, const struct action *action,
                         instance_vec found) {
    if (action->instance && !found.count)
        return deny(scene, scene->requested ? REASON_NO_INSTANCE : REASON_NOT_ENOUGH,
                    "There is no instance '%s' there.", action->instance);
    int64_t have = 0;
    EACH(struct instance *, instance, found) have += (*instance)->count;
    if (have >= action->count) return true;
    const char *name = action->item ? action->item->name : action->tag ? action->tag : "item";
    deny(scene, REASON_NOT_ENOUGH, "That takes %d × %s, and there are %d.", action->count, name,
         (int)have);
    if (action->item) refusal_add_text(scene->refusal, "item", action->item->definition.id);
    refusal_add_number(scene->refusal, "count", (double)have);
    refusal_add_number(scene->refusal, "needed", action->count);
    return false;
}

static bool already_there(const struct instance *instance, const struct spot *to) {
    const struct spot *spot = &instance->spot;
    return spot->type == to->type && spot->type != PLACE_GROUND && spot->player == to->player &&
           spot->object == to->object && (!to->section || spot->section == to->section) &&
           (to->slot == NO_SLOT || spot->slot == to->slot);
}

static bool deliver(const struct scene *scene, const struct action *action, struct cargo cargo,
                    struct destination to) {
    stow(scene, &cargo, &to);
    if (cargo.count && action->has_overflow) {
        if (action->overflow.type == PLACE_GROUND && !scene->room)
            return no_room_for(scene, &cargo, &to);
        if (!destination_find(scene, &action->overflow, &to)) return false;
        /* What overflows to where it came from just stays. */
        if (cargo.instance && already_there(cargo.instance, &to.spot)) return true;
        stow(scene, &cargo, &to);
    }
    return !cargo.count || no_room_for(scene, &cargo, &to);
}

static bool carry(const struct scene *scene, const struct action *action,
                  const struct destination *to) {
    instance_vec found = {0};
    bool ok = find_sources(scene, action, &found) && enough_found(scene, action, found);
    int left = action->count;
    for (size_t i = 0; ok && i < found.count && (left || !action->count); i++) {
        struct instance *instance = found.at[i];
        struct cargo cargo = {instance, kind_of(instance),
                              action->count ? MIN(left, instance->count) : instance->count};
        if (action->count) left -= cargo.count;
        if (!already_there(instance, &to->spot)) ok = deliver(scene, action, cargo, *to);
    }
    VEC_FREE(found);
    return ok;
}

bool give_items(struct scene *scene, const struct action *action) {
    struct destination to;
    struct cargo cargo = {NULL, {action->item, action->charges}, action->count};
    return destination_find(scene, &action->to, &to) && deliver(scene, action, cargo, to);
}

bool take_items(struct scene *scene, const struct action *action) {
    return carry(scene, action, &(struct destination){.spot.type = PLACE_VOID});
}

bool move_items(struct scene *scene, const struct action *action) {
    struct destination to;
    return destination_find(scene, &action->to, &to) && carry(scene, action, &to);
}

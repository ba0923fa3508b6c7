#include "world/object_actions.h"

#include "base/text.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/shares.h"
#include "world/spawned.h"

bool set_object_state(struct scene *scene, const struct action *action) {
    struct object *object = scene_object(scene, action->object);
    return object ? object_set_state(scene, object, action->state)
                  : no_such_object(scene, action->object);
}

bool set_object_enabled(struct scene *scene, const struct action *action) {
    struct object *object = scene_object(scene, action->object);
    if (!object) return no_such_object(scene, action->object);
    if (!object_here(object)) return true;
    journal_save(scene->world, &object->entity);
    object->enabled = action->enabled;
    return true;
}

bool remove_object(struct scene *scene, const struct action *action) {
    struct object *object = scene_object(scene, action->object);
    if (!object) return no_such_object(scene, action->object);
    object_remove(scene, object, PRESENCE_GONE);
    return true;
}

bool place_object(struct scene *scene, const struct action *action) {
    struct object *object = scene_object(scene, action->object);
    if (!object) return no_such_object(scene, action->object);
    const struct frame *frame = &object->body.frame;
    if (object_here(object))
        object_move(scene->world, object,
                    frame_at(action->has_pos ? action->pos : frame->pos,
                             action->has_yaw ? action->yaw_deg : frame->yaw_deg));
    return true;
}

static bool spawn_point(const struct scene *scene, const struct placed *placed,
                        struct frame *frame) {
    *frame = placed->body.frame;
    if (placed->has_pos) return true;
    if (!scene->player && !scene->object)
        return misfit(scene, REASON_BAD_REQUEST,
                      "A spawn needs a pos when no player or object is at hand.");
    scene->world->read_position = true;
    frame->pos = scene->player ? scene->player->pos : scene->object->body.frame.pos;
    return true;
}

/* Content runs again and again, as each death makes a corpse, so its id gives way to a fresh one.
 * A request counts on the id that it chose. */
static bool choose_id(const struct scene *scene, const char *wanted, char id[ID_SIZE]) {
    if (wanted && !map_get(&scene->room->objects, wanted) &&
        !id_reserved(scene->world->ids, wanted))
        text_copy(id, ID_SIZE, wanted);
    else if (wanted && scene->requested)
        return deny(scene, REASON_BAD_REQUEST, "The id '%s' is taken in this room.", wanted);
    else
        id_generate(scene->world->ids, id);
    return true;
}

bool spawn_object(struct scene *scene, const struct action *action) {
    struct spawned *spawned = spawned_hold(scene->world, action->json);
    const struct placed *placed = spawned_placed_afresh(scene, spawned);
    struct frame frame;
    char id[ID_SIZE];
    if (!placed || !share_has_room(scene, STOCK_OBJECTS) || !choose_id(scene, placed->id, id) ||
        !spawn_point(scene, placed, &frame)) {
        spawned_release(scene->world, spawned);
        return false;
    }
    struct object *object = object_new(scene->room, id, ORIGIN_SPAWNED, scene->billed);
    object->spawned = spawned;
    object_begin(scene, object, placed, &frame);

    struct brood brood = {object, scene->brood};
    scene->brood = arena_copy(&scene->world->scratch, &brood, sizeof brood);
    if (!scene->object || scene->object == scene->spawned) scene->spawned = scene->object = object;
    return true;
}

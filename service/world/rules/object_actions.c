/* The actions on objects. */
#include "world/rules/rules.h"

bool action_set_state(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    return object ? object_set_state(context, object, action->state)
                  : context_no_object(context, action->object);
}

bool action_set_enabled(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    if (!object) return context_no_object(context, action->object);
    if (object_is_here(&object->now))
        EDIT(context->world, object, next) next->enabled = action->enabled;
    return true;
}

static bool is_movable(const struct context *context, const struct object *object) {
    return !object->bearer ||
           context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                   "An object that is a player cannot be removed or placed.");
}

bool action_remove(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    if (!object) return context_no_object(context, action->object);
    if (!is_movable(context, object)) return false;
    object_remove(context, object, PRESENCE_GONE);
    return true;
}

bool action_place(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    if (!object) return context_no_object(context, action->object);
    struct body from = object->now.body;
    if (!object_is_here(&object->now)) return true;
    struct frame frame = frame_at(action->has_pos ? action->pos : from.frame.pos,
                                  action->has_yaw ? action->yaw_deg : from.frame.yaw_deg);
    if (!is_movable(context, object) ||
        (action->pos_param && !param_read_frame(context, action->pos_param, &frame)))
        return false;
    object_move(context->world, object, frame);
    zones_note_item(context, object, &from);
    return true;
}

/* The use whose option this is part of runs its course, unless it is open. */
bool action_end_uses(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    if (!object) return context_no_object(context, action->object);
    for (struct use *use = object->uses; use; use = use->next)
        if (use != context->use || use->now.phase == PHASE_OPEN)
            EDIT(context->world, use, next) next->dismissal = "ended";
    return true;
}

bool action_show_menu(struct context *context, const struct action *action) {
    struct object *object = read_object(context, action->object);
    if (!object && action->object) return context_no_object(context, action->object);
    VEC_PUSH(context->world->journal.menus, (struct shown_menu){context->player, object});
    return true;
}

static bool spawn_point(const struct context *context, const struct placed *placed,
                        struct frame *frame) {
    *frame = placed->body.frame;
    if (placed->pos_param) return param_read_frame(context, placed->pos_param, frame);
    if (placed->has_pos) return true;
    if (!context->player && !context->object)
        return context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                       "A spawn needs a pos when no player or object is at hand.");

    frame->pos = context->player ? read_position(context) : context->object->now.body.frame.pos;
    return true;
}

/* Content runs again and again, as each death makes a corpse, so its id gives way to a fresh one.
 * A request counts on the id that it chose. */
static bool choose_id(const struct context *context, const char *wanted, char id[ID_SIZE]) {
    if (wanted && !map_get(&context->room->objects, wanted) &&
        !id_reserved(context->world->ids, wanted))
        text_copy(id, ID_SIZE, wanted);
    else if (wanted && context->from_request)
        return context_refuse(context, REASON_BAD_REQUEST, "The id '%s' is taken in this room.",
                              wanted);
    else
        id_generate(context->world->ids, id);
    return true;
}

/* A row does not know where the player will choose. */
static bool may_stand(const struct context *context, const struct action *action,
                      const struct placed *placed, struct frame frame) {
    if (placed->pos_param && context->for_row) return true;
    if (placed->pos_param && !quota_allows_building(context)) return false;
    const char *obstacle =
        action->must_fit ? read_obstacle(context, &(struct body){frame, placed->body.shape}) : NULL;
    return !obstacle ||
           context_refuse(context, REASON_BLOCKED, "%s would not fit there, because of %s.",
                          placed->name, obstacle);
}

bool action_spawn(struct context *context, const struct action *action) {
    struct spawned *spawned = definitions_hold_spawned(context->world, action->json);
    const struct placed *placed = spawned_placed_for_new(context, spawned);
    struct frame frame;
    char id[ID_SIZE];
    if (!placed || !quota_allows_adding(context, QUOTA_OBJECTS) ||
        !choose_id(context, placed->id, id) || !spawn_point(context, placed, &frame) ||
        !may_stand(context, action, placed, frame)) {
        definitions_release_spawned(context->world, spawned);
        return false;
    }
    struct object *object = object_new(context->room, id, ORIGIN_SPAWNED, context->quota_player);
    object->spawned = spawned;
    if (!object_begin(context, object, placed, &frame)) return false;
    zones_note_item(context, object, NULL);

    struct spawned_list list = {object, context->spawned_list};
    context->spawned_list = arena_copy(&context->world->scratch, &list, sizeof list);
    if (!context->object || context->object == context->spawned)
        context->spawned = context->object = object;
    return true;
}

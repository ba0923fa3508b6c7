#include "world/rooms.h"

#include "world/change.h"
#include "world/facts.h"
#include "world/groups.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/objects.h"
#include "world/reconcile.h"
#include "world/timers.h"
#include "world/uses.h"

/* Time for the player who caused a room to be made to come into it. */
enum { EXPIRE_MIN_MS = 1 };

void room_await_players(struct world *world, struct room *room) {
    if (!room->on_demand) return;
    if (room->players.count)
        timer_cancel(world, room, TIMER_EXPIRE, room->id);
    else
        timer_set(world, room, TIMER_EXPIRE, room->id,
                  world->now_ms + MAX(room->layout->expire_ms, EXPIRE_MIN_MS));
}

static bool may_make(const struct room *room, const struct layout *layout,
                     const struct room_order *order, struct refusal *refusal) {
    bool joining = order->purpose == ROOM_FOR_JOIN;
    if (room->entity.exists)
        return refuse(refusal, REASON_ROOM_EXISTS, "There is already a room '%s'.", room->id);
    if (!layout || layout->definition.archived)
        return refuse(refusal, joining ? REASON_UNKNOWN_ROOM : REASON_BAD_REQUEST,
                      "There is no layout '%s' to make the room from.", order->layout);
    if (joining && !layout->entry)
        return refuse(refusal, REASON_FORBIDDEN, "The layout '%s' is reached only by a teleport.",
                      order->layout);
    if (joining && !layout->on_demand)
        return refuse(refusal, REASON_UNKNOWN_ROOM,
                      "There is no room '%s', and the layout '%s' is not made on demand.", room->id,
                      order->layout);
    return true;
}

bool world_make_room(struct world *world, struct room *room, const struct room_order *order,
                     struct refusal *refusal) {
    journal_sweep(world);
    const struct layout *layout = catalogue_layout(world->catalogue, order->layout);
    if (!may_make(room, layout, order, refusal)) return false;
    if (id_reserved(world->ids, room->id))
        return refuse(refusal, REASON_FORBIDDEN, "The id '%s' is kept for the server's own use.",
                      room->id);

    journal_set_exists(world, &room->entity, true);
    room->layout = layout;
    free(room->creator);
    room->creator = mem_text(order->owner);
    room->on_demand = order->purpose != ROOM_FOR_ADMIN;
    room->seed = order->seed;
    room->created_ms = world->now_ms;
    const char *group = order->owner ? group_id_for(world, room->id, order->owner) : room->id;
    group_add_room(world, order->group ? order->group : group, room);

    struct scene scene = scene_of_room(world, room, "layout", refusal);
    scene.actor = order->actor;
    place_missing_objects(&scene);
    room_await_players(world, room);
    change_commit(world);
    return true;
}

void room_reset(const struct scene *scene) {
    struct world *world = scene->world;
    struct room *room = scene->room;
    EACH(struct player *, player, room->players)
        if ((*player)->use) use_finish(world, (*player)->use, "admin");
    timers_cancel(world, room, false);
    facts_clear(world, &room->entity);

    object_pointers objects = objects_in(world, room);
    EACH(struct object *, at, objects) {
        struct object *object = *at;
        if (object->origin == ORIGIN_LAYOUT && object->placed) {
            object_empty(scene, object);
            object_begin(scene, object, object->placed, NULL);
        } else {
            object_erase(scene, object);
        }
    }
    place_missing_objects(scene);
}

void room_delete(const struct scene *scene) {
    struct world *world = scene->world;
    struct room *room = scene->room;
    while (room->players.count) {
        member_leave(world, room->players.at[0], LEAVE_ROOM_DELETED);
        change_commit(world);
    }
    object_pointers objects = objects_in(world, room);
    EACH(struct object *, object, objects) object_erase(scene, *object);
    timers_cancel(world, room, true);
    facts_clear(world, &room->entity);
    journal_set_exists(world, &room->entity, false);
    change_commit(world);

    heap_set(&world->alarms, &room->tick.deadline, NEVER_MS);
    group_remove_room(world, room);
    room->layout = NULL;
    world->listener->room_ended(world->listener, room->owner);
}

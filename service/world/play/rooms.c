/* A room's life: its making, its reset and its end. */
#include "world/play/play.h"

#include <assert.h>

bool room_may_be_made(const struct world *world, const struct room *room,
                      const struct room_order *order, struct refusal *refusal) {
    const struct layout *layout = catalogue_layout(world->catalogue, order->layout);
    bool joining = order->purpose == ROOM_FOR_JOIN || order->purpose == ROOM_FOR_HOST;
    if (room->now.exists)
        return refuse(refusal, REASON_ROOM_EXISTS, "There is already a room '%s'.", room->id);
    if (!layout || layout->definition.archived)
        return refuse(refusal, joining ? REASON_UNKNOWN_ROOM : REASON_BAD_REQUEST,
                      "There is no layout '%s' to make the room from.", order->layout);
    if (order->purpose == ROOM_FOR_JOIN && !layout->entry)
        return refuse(refusal, REASON_FORBIDDEN, "The layout '%s' is reached only by a teleport.",
                      order->layout);
    if (joining && !layout->on_demand)
        return refuse(refusal, REASON_UNKNOWN_ROOM,
                      "There is no room '%s', and the layout '%s' is not made on demand.", room->id,
                      order->layout);
    return !id_reserved(world->ids, room->id) ||
           refuse(refusal, REASON_FORBIDDEN, "The id '%s' is kept for the server's own use.",
                  room->id);
}

const char *room_group_for(struct world *world, const struct room *room,
                           const struct room_order *order) {
    if (order->group) return order->group;
    return order->owner ? group_id_for(world, room->id, order->owner) : room->id;
}

/* The wiring of its objects has been put off already, so theirs fires first. */
static void put_off_create(struct world *world, struct room *room) {
    wiring_put_off(world, (struct pending_wiring){room->layout->on, "create", .room = room});
}

bool room_make(struct world *world, struct room *room, const struct room_order *order,
               struct refusal *refusal) {
    if (!room_may_be_made(world, room, order, refusal)) return false;
    journal_set_exists(world, &room->entity, true);
    room->layout = catalogue_layout(world->catalogue, order->layout);
    free(room->owner);
    room->owner = mem_text(order->owner);
    room->on_demand = order->purpose != ROOM_FOR_ADMIN;
    room->seed = order->seed;
    room->created_ms = world->now_ms;
    group_add_room(world, room_group_for(world, room, order), room);

    struct context context = context_for_room(world, room, "layout", refusal);
    context.actor = order->actor;
    random_save_secrets(world, &room->entity);
    reconcile_missing_objects(&context);
    put_off_create(world, room);
    membership_update_expiry(world, room);
    return true;
}

void room_reset(const struct context *context) {
    struct world *world = context->world;
    struct room *room = context->room;
    EACH(struct player *, player, room->players)
        if ((*player)->use) use_finish(world, (*player)->use, "admin");
    timers_cancel(world, room, false);
    facts_clear(world, &room->entity, true); /* Else each reset would roll the same loot. */

    object_pointers objects = room_objects(world, room);
    EACH(struct object *, at, objects) {
        struct object *object = *at;
        if (object->origin == ORIGIN_LAYOUT && object->now.placed) {
            object_destroy(context, object);
            object_begin(context, object, object->now.placed, NULL);
        } else if (!object->bearer) {
            object_erase(context, object);
        }
    }
    reconcile_missing_objects(context);
    put_off_create(world, room);
}

void room_send_to_spawn(const struct context *context) {
    const struct spawn *spawn = layout_find_spawn(context->room->layout, NULL);
    EACH(struct player *, player, context->room->players) {
        struct context theirs =
            context_for_player(context->world, *player, context->cause, context->refusal);
        theirs.actor = context->actor;
        teleport_within_room(&theirs, spawn->pos, spawn->look);
    }
}

void room_erase(const struct context *context) {
    struct world *world = context->world;
    struct room *room = context->room;
    assert(!room->players.count);
    object_pointers objects = room_objects(world, room);
    EACH(struct object *, object, objects) object_erase(context, *object);
    timers_cancel(world, room, true);
    facts_clear(world, &room->entity, false);
    journal_set_exists(world, &room->entity, false);
}

void room_forget(struct world *world, struct room *room) {
    alarm_set(world, &room->tick, ALARM_TICK, NEVER_MS);
    group_remove_room(world, room);
    cells_free(room);
    room->layout = NULL;
}

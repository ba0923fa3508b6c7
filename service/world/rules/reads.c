/* How the rules read what lies beyond the player and the object at hand.
 *
 * A prompt is worked out by running its option's conditions and actions, and is then cached. A
 * change to the player, or to an object near them, throws that away, as does a change to any
 * variable, container or object that is not an item. What else a prompt may depend on changes too
 * often for that, so it is read through these functions, which record that it was. `make lint`
 * keeps rules/ from reading it in any other way. */
#include "world/rules/rules.h"

/* How often a prompt that reads the time in milliseconds is worked out again. */
enum { CLOCK_STEP_MIN_MS = 100 };

struct vec3 read_position(const struct context *context) {
    context->world->position_was_read = true;
    if (context->room_wide) context->room->room_wide_reads |= READ_POSITIONS;
    return context->player->now.pos;
}

struct player_info read_player_info(const struct context *context) {
    read_position(context);
    return describe_player(context->world, context->player);
}

struct player_info read_target_info(const struct context *context) {
    struct context theirs = *context;
    theirs.player = context->target;
    return read_player_info(&theirs);
}

struct player *read_room_player(const struct context *context, size_t index) {
    struct room *room = context->room;
    room->room_wide_reads |= READ_PLAYERS;
    return index < room->players.count ? room->players.at[index] : NULL;
}

/* An object that was spawned under a fresh id still answers to the one in its content. */
static bool answers_to(const struct object *object, const char *id) {
    return text_equal(object->id, id) ||
           (object->now.placed && text_equal(object->now.placed->id, id));
}

struct object *read_object(const struct context *context, const char *id) {
    if (!id) return context->object;
    for (const struct spawned_list *list = context->spawned_list; list; list = list->older)
        if (object_is_here(&list->object->now) && answers_to(list->object, id)) return list->object;
    if (context->object && answers_to(context->object, id)) return context->object;
    if (!context->room) return NULL;
    struct object *object = room_find_object(context->room, id);
    if (!object || object->now.placed->stack.item) context->room->room_wide_reads |= READ_ITEMS;
    return object;
}

struct search read_objects_in(const struct context *context, struct rect area) {
    context->room->room_wide_reads |= READ_ITEMS;
    return search_all_objects(context->world, context->room, area);
}

size_t read_destination_headcount(const struct context *context, const struct layout *layout) {
    const struct group *group = context->room->group;
    const struct group_room *destination = group_destination(group, layout->definition.id);
    context->room->room_wide_reads |= READ_VACANCIES;
    return (destination ? group_room_player_count(destination) : 0) +
           group_inbound(group, layout->definition.id, context->player);
}

int64_t read_clock(const struct context *context, int64_t unit_ms) {
    struct world *world = context->world;
    struct player *reader = context->initiator;
    int64_t step_ms = MAX(unit_ms, CLOCK_STEP_MIN_MS),
            turns_ms = (world->now_ms / step_ms + 1) * step_ms;
    if (reader && reader->online &&
        (!reader->clock.deadline.position || turns_ms < reader->clock.deadline.due_ms))
        alarm_set(world, &reader->clock, ALARM_CLOCK, turns_ms);
    return world->now_ms / unit_ms;
}

const char *read_group_name(const struct context *context) {
    return context->room->group->name;
}

/* How the rules read what lies beyond the player and the object at hand.
 *
 * A prompt is worked out by running its option's conditions and actions, and is then cached. A
 * change to the player, or to an object near them, throws that away, as does a change to any
 * variable, container or object that is not an item, if it is in range or has ever been named. What
 * else a prompt may depend on changes too often for that, so it is read through these functions,
 * which record that it was. `make lint` keeps rules/ from reading it in any other way.
 *
 * A menu is far dearer than a prompt, so while one is worked out every read is noted in its set. */
#include "world/rules/rules.h"

/* How often a prompt that reads the time in milliseconds is worked out again. */
enum { CLOCK_STEP_MIN_MS = 100 };

static void note_room_read(const struct context *context, unsigned reads) {
    context->room->room_wide_reads |= reads;
    if (context->world->reading) context->world->reading->room_reads |= reads;
}

struct vec3 read_position(const struct context *context) {
    context->world->position_was_read = true;
    if (context->world->reading) context->world->reading->position = true;
    /* Whoever sees a player's object looks again as that player moves, but their menu does not. */
    bool in_view =
        context->object && context->object->bearer == context->player && !context->world->reading;
    if (context->room && context->player != context->initiator && !in_view)
        note_room_read(context, READ_POSITIONS);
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
    note_room_read(context, READ_PLAYERS);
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
    if (!object || object->now.placed->stack.item) note_room_read(context, READ_ITEMS);
    if (object) object->named = true;
    read_set_note(context->world, object, NULL);
    return object;
}

struct search read_objects_in(const struct context *context, struct rect area) {
    note_room_read(context, READ_ITEMS);
    return search_all_objects(context->world, context->room, area);
}

bool read_sight(const struct context *context, const struct line *line) {
    struct obstacle obstacle;
    /* Otherwise a door that closes beyond the range would leave the prompt as it is. */
    if (room_has_range(context->room) &&
        vec3_distance(line->from, line->to) > context->room->cells->range_m)
        note_room_read(context, READ_ITEMS);
    return !obstacle_on_line(context->world, context->room, line, &obstacle);
}

size_t read_destination_headcount(const struct context *context, const struct layout *layout) {
    const struct group *group = context->room->group;
    const struct group_room *destination = group_destination(group, layout->definition.id);
    note_room_read(context, READ_VACANCIES);
    return (destination ? group_room_player_count(destination) : 0) +
           travellers_inbound(context->world, group, layout->definition.id,
                              destination ? destination->id : NULL, context->player);
}

size_t read_room_headcount(const struct context *context, const struct room *room, const char *id) {
    if (!room || room->elsewhere)
        return (room ? room->elsewhere->player_count : 0) +
               travellers_inbound(context->world, NULL, NULL, id, context->player);
    return room->players.count + travellers_inbound(context->world, room->group,
                                                    room->layout->definition.id, id,
                                                    context->player);
}

bool read_room(const struct context *context, const char *id, const struct room **room) {
    if (!waiting_require_room(context->world, id)) return false;
    *room = map_get(&context->world->rooms, id);
    if (*room && !room_layout(context->world, *room)) *room = NULL;
    return true;
}

void read_store(const struct context *context, struct shared_store *store) {
    struct player *reader = context->initiator;
    read_set_note(context->world, store, NULL);
    if (!reader || !reader->online) return;
    EACH(struct shared_store *, known, reader->stores_read)
        if (*known == store) return;
    VEC_PUSH(reader->stores_read, store);
    VEC_PUSH(store->readers, reader);
}

const char *read_obstacle(const struct context *context, const struct body *body) {
    note_room_read(context, READ_ITEMS | READ_PLAYERS | READ_POSITIONS);
    return obstacle_to_body(context->world, context->room, body);
}

int64_t read_clock(const struct context *context, int64_t unit_ms) {
    struct world *world = context->world;
    struct player *reader = context->initiator;
    int64_t step_ms = MAX(unit_ms, CLOCK_STEP_MIN_MS),
            turns_ms = (world->now_ms / step_ms + 1) * step_ms;
    if (world->reading) world->reading->clock = true;
    if (reader && reader->online &&
        (!reader->clock.deadline.position || turns_ms < reader->clock.deadline.due_ms))
        alarm_set(world, &reader->clock, ALARM_CLOCK, turns_ms);
    return world->now_ms / unit_ms;
}

const char *read_group_name(const struct context *context) {
    return context->room->group->name;
}

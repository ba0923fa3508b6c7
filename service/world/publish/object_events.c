/* Telling a room which of its objects a commit has changed or removed. Where the room has a range,
 * hosts and watchers get one event, and the viewers of each cell another. */
#include "world/publish/publish.h"

/* An object's news, and the cell whose viewers are to hear it. */
struct news {
    const struct cell *cell;
    size_t index; /* In the list that the whole room's event has. */
};
typedef LIST(struct news) news_list;

static int compare_news(const void *left, const void *right) {
    const struct news *a = left, *b = right;
    if (a->cell != b->cell) return a->cell->version < b->cell->version ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* The part of `whole` that the news is of. */
static struct event excerpt(struct world *world, const struct event *whole, news_list news) {
    struct event part = {.type = EVENT_OBJECTS, .room = whole->room};
    if (whole->objects.set.count)
        part.objects.set.at = SCRATCH(world, struct object_info, news.count);
    else
        part.objects.removed.at = SCRATCH(world, struct removal, news.count);
    EACH(const struct news, one, news) {
        if (part.objects.set.at)
            part.objects.set.at[part.objects.set.count++] = whole->objects.set.at[one->index];
        else
            part.objects.removed.at[part.objects.removed.count++] =
                whole->objects.removed.at[one->index];
    }
    return part;
}

static void emit_by_cell(struct world *world, struct room *room, const struct event *whole,
                         news_list news) {
    LIST_SORT(news, compare_news);
    for (size_t first = 0, end = 0; first < news.count; first = end) {
        const struct cell *cell = news.at[first].cell;
        while (end < news.count && news.at[end].cell == cell) end++;
        if (!cell->viewers.count) continue;
        struct event part = excerpt(world, whole, (news_list){news.at + first, end - first});
        EACH(struct player *, viewer, cell->viewers)
            emit_now(world, AUDIENCE_OWN_SOCKET, room, *viewer, &part);
    }
}

static void emit_whole(struct world *world, struct room *room, struct event *event) {
    event->room = room->id;
    emit_now(world, room_has_range(room) ? AUDIENCE_AT_ANY_RANGE : AUDIENCE_ROOM, room, NULL,
             event);
}

static void tell_by_range(struct world *world, struct object *object, player_list players,
                          enum telling telling) {
    struct sockets sockets = sockets_of(world, object->room, players);
    if (players.count)
        snapshot_tell_objects(world, object->room, (object_pointers){&object, 1}, telling,
                              &sockets.hearer);
}

/* To some it has changed, to some it is new, and to some it is gone. */
static void emit_move_between_cells(struct world *world, struct object *object, struct cell *from,
                                    struct object_info *info) {
    const struct cell *to = object->cell;
    struct event event = {
        .type = EVENT_OBJECTS, .room = object->room->id, .objects.set = {info, 1}};
    player_list of_both = interest_viewers(world, to, from, true);
    EACH(struct player *, viewer, of_both)
        emit_now(world, AUDIENCE_OWN_SOCKET, object->room, *viewer, &event);
    tell_by_range(world, object, interest_viewers(world, to, from, false), TELL_CAME_IN_RANGE);
    tell_by_range(world, object, interest_viewers(world, from, to, false), TELL_WENT_OUT_OF_RANGE);
}

/* Only in a room that has a range. */
static struct cell *cell_of(const struct object *object) {
    return object->bearer ? object->bearer->interest->home : object->cell;
}

/* If `secret`, of those that look as they did to players. */
static void emit_set(struct world *world, struct room *room, bool secret) {
    struct event event = {.type = EVENT_OBJECTS, .secret = secret};
    object_list *set = &event.objects.set;
    news_list news = {0};
    bool by_cell = room_has_range(room) && !secret;
    EACH(struct object *, at, world->stale_objects) {
        struct object *object = *at;
        if (secret != !object->stale.shown || !object_is_here(&object->now)) continue;
        if (!set->at) set->at = SCRATCH(world, struct object_info, world->stale_objects.count);
        if (!news.at && by_cell) news.at = SCRATCH(world, struct news, world->stale_objects.count);
        struct object_info *info = &set->at[set->count];
        *info = describe_object(world, object);
        info->changed = object->stale;

        struct cell *from = object->cell;
        if (room->cells) cell_file_object(world, object);
        bool moved = from && from != object->cell;
        if (by_cell && moved)
            emit_move_between_cells(world, object, from, info);
        else if (by_cell)
            news.at[news.count++] = (struct news){cell_of(object), set->count};
        if (moved) cell_release(room->cells, from);
        set->count++;
    }
    if (!set->count) return;
    emit_whole(world, room, &event);
    emit_by_cell(world, room, &event, news);
}

void object_events_emit_set(struct world *world) {
    if (!world->stale_objects.count) return;
    struct room *room = world->stale_objects.at[0]->room;
    emit_set(world, room, false);
    emit_set(world, room, true);
}

static void unfile_gone(struct world *world, struct room *room) {
    EACH(struct object *, object, world->stale_objects) {
        struct cell *from = (*object)->cell;
        if (!from || object_is_here(&(*object)->now)) continue;
        cell_file_object(world, *object);
        cell_release(room->cells, from);
    }
}

void object_events_emit_removed(struct world *world) {
    size_t most = world->stale_objects.count;
    if (!most) return;
    struct room *room = world->stale_objects.at[0]->room;
    struct event event = {.type = EVENT_OBJECTS,
                          .objects.removed.at = SCRATCH(world, struct removal, most)};
    news_list news = {room_has_range(room) ? SCRATCH(world, struct news, most) : NULL};
    EACH(struct object *, at, world->stale_objects) {
        struct object *object = *at;
        object->stale = (struct changed_parts){0};
        if (object_is_here(&object->now)) continue;
        const struct cell *cell = news.at ? cell_of(object) : NULL;
        /* Another of the same id may have taken its place, though perhaps out of range. */
        const struct object *successor = room_find_object(room, object->id);
        if (successor && cell)
            tell_by_range(world, object, interest_viewers(world, cell, successor->cell, false),
                          TELL_WENT_OUT_OF_RANGE);
        if (successor) continue;
        if (cell) news.at[news.count++] = (struct news){cell, event.objects.removed.count};
        event.objects.removed.at[event.objects.removed.count++] =
            (struct removal){object->id, object->removal_cause};
    }
    if (event.objects.removed.count) emit_whole(world, room, &event);
    emit_by_cell(world, room, &event, news);
    unfile_gone(world, room);
    world->stale_objects.count = 0;
}

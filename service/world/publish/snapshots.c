/* Telling somebody how things stand: a room that they have joined, or what has come into their
 * range or gone out of it. Large events are `reusable`, so that all who need one share its encoding
 * until what it tells has changed. */
#include "base/hash.h"
#include "world/publish/publish.h"

/* Up to this many objects or solids, working them out for each joiner costs less than keeping. */
enum { UNSHARED_MAX = 512 };

struct teller {
    struct world *world;
    struct room *room;
    enum telling telling;
    struct hearer *hearer;
};

static void hear_on_sockets(struct hearer *hearer, const struct event *event) {
    const struct sockets *sockets = CONTAINER_OF(hearer, struct sockets, hearer);
    struct event copy = *event;
    EACH(struct player *, player, sockets->players)
        emit_now(sockets->world, AUDIENCE_OWN_SOCKET, sockets->room, *player, &copy);
}

static bool resend_to_socket(struct hearer *hearer, uint64_t serial) {
    const struct sockets *sockets = CONTAINER_OF(hearer, struct sockets, hearer);
    if (sockets->players.count != 1) return false;
    struct player *player = sockets->players.at[0];
    invalidate_room_tick(sockets->world, sockets->room);
    return sockets->world->listener->resend(sockets->world->listener, player->handle, serial);
}

struct sockets sockets_of(struct world *world, struct room *room, player_list players) {
    return (struct sockets){{hear_on_sockets, resend_to_socket}, world, room, players};
}

static void tell(const struct teller *teller, struct event event) {
    event.room = teller->room->id;
    event.room_number = teller->room->number;
    event.by_range = teller->telling != TELL_SNAPSHOT;
    if (!event.reusable) event.serial = ++teller->world->serial;
    teller->hearer->hear(teller->hearer, &event);
}

/* Makes the event reusable for as long as `version` and the content stay the same. Returns whether
 * the hearer has thereby been told. */
static bool reuse(const struct teller *teller, struct event *event, uint64_t version) {
    uint64_t hash =
        hash_integer(hash_integer(0, version), (uint64_t)teller->world->catalogue->revision);
    event->serial = hash_integer(hash, event->type << 3 | teller->telling << 1 | event->more);
    event->reusable = true;
    return teller->hearer->resend(teller->hearer, event->serial);
}

static void tell_objects(const struct teller *teller, struct event event, object_pointers objects) {
    struct world *world = teller->world;
    if (teller->telling == TELL_WENT_OUT_OF_RANGE) {
        event.objects.removed.at = SCRATCH(world, struct removal, objects.count);
        EACH(struct object *, object, objects)
            event.objects.removed.at[event.objects.removed.count++] =
                (struct removal){(*object)->id, "out_of_range"};
    } else {
        event.objects.set.at = SCRATCH(world, struct object_info, objects.count);
        EACH(struct object *, object, objects)
            event.objects.set.at[event.objects.set.count++] = describe_object(world, *object);
    }
    tell(teller, event);
}

/* In a snapshot, all the cells are pages of one message. */
static void tell_cell(const struct teller *teller, const struct cell *cell) {
    struct event event = {.type = EVENT_OBJECTS, .more = teller->telling == TELL_SNAPSHOT};
    if (!cell || !cell->objects.count || reuse(teller, &event, cell->version)) return;
    size_t count = cell->objects.count;
    object_pointers objects = {
        arena_copy(&teller->world->scratch, cell->objects.at, count * sizeof(struct object *)),
        count};
    objects_sort_by_id(objects);
    tell_objects(teller, event, objects);
}

/* They move with no event of their own, so they are in no cell's. */
static object_pointers objects_of_players(struct world *world, player_list players) {
    object_pointers objects = {SCRATCH(world, struct object *, players.count)};
    EACH(struct player *, player, players)
        if ((*player)->object) objects.at[objects.count++] = (*player)->object;
    return objects;
}

static void tell_joined(const struct teller *teller, player_list players) {
    pose_list poses = {SCRATCH(teller->world, struct pose_info, players.count)};
    EACH(struct player *, player, players) poses.at[poses.count++] = describe_pose(*player);
    tell(teller, (struct event){.type = EVENT_PLAYERS, .players.joined = poses});
}

static void tell_left(const struct teller *teller, player_list players) {
    const char **ids = SCRATCH(teller->world, const char *, players.count);
    for (size_t i = 0; i < players.count; i++) ids[i] = players.at[i]->id;
    tell(teller, (struct event){.type = EVENT_PLAYERS, .players.left = {ids, players.count}});
}

static void tell_appearances(const struct teller *teller, player_list players) {
    EACH(struct player *, player, players) {
        struct appearance_info appearance = describe_appearance(teller->world, *player);
        if (!appearance_is_empty(&appearance))
            tell(teller, (struct event){.type = EVENT_APPEARANCE, .appearance = appearance});
    }
}

void snapshot_tell_cell(struct world *world, struct room *room, const struct cell *cell,
                        enum telling telling, struct hearer *hearer) {
    tell_cell(&(struct teller){world, room, telling, hearer}, cell);
}

void snapshot_tell_objects(struct world *world, struct room *room, object_pointers objects,
                           enum telling telling, struct hearer *hearer) {
    if (objects.count)
        tell_objects(&(struct teller){world, room, telling, hearer},
                     (struct event){.type = EVENT_OBJECTS}, objects);
}

void snapshot_tell_players(struct world *world, struct room *room, player_list players,
                           enum telling telling, struct hearer *hearer) {
    struct teller teller = {world, room, telling, hearer};
    if (!players.count) return;
    snapshot_tell_objects(world, room, objects_of_players(world, players), telling, hearer);
    if (telling == TELL_WENT_OUT_OF_RANGE) {
        tell_left(&teller, players);
        return;
    }
    tell_joined(&teller, players);
    tell_appearances(&teller, players);
    EACH(struct player *, player, players)
        if ((*player)->use)
            tell(&teller, (struct event){.type = EVENT_USE, .use = describe_use((*player)->use)});
}

static void tell_solids(const struct teller *teller) {
    struct event event = describe_setting(teller->room, EVENT_SOLIDS);
    if (event.solids.count <= UNSHARED_MAX ||
        !reuse(teller, &event,
               hash_text(teller->room->layout->solids_fingerprint, teller->room->id)))
        tell(teller, event);
}

typedef LIST(struct cell *) cell_list;

static int compare_cells(const void *left, const void *right) {
    return strcmp((*(struct cell *const *)left)->name, (*(struct cell *const *)right)->name);
}

static cell_list cells_told(struct world *world, const struct cells *all,
                            const struct interest *interest) {
    cell_list cells = {
        SCRATCH(world, struct cell *, interest ? interest->viewed.count : all->by_name.count)};
    if (interest) {
        EACH(const struct viewed_cell, viewed, interest->viewed)
            cells.at[cells.count++] = viewed->cell;
    } else {
        MAP_EACH(struct cell, cell, &all->by_name) cells.at[cells.count++] = cell;
        LIST_SORT(cells, compare_cells); /* A map's order is a secret. */
    }
    return cells;
}

static player_list players_told(struct world *world, const struct room *room,
                                const struct interest *interest) {
    if (!interest) return (player_list){room->players.at, room->players.count};
    player_list players = {SCRATCH(world, struct player *, room->players.count)};
    EACH(const struct viewed_cell, viewed, interest->viewed)
        EACH(struct player *, player, viewed->cell->players) players.at[players.count++] = *player;
    return players;
}

void snapshot_tell(struct world *world, struct room *room, const struct interest *interest,
                   struct hearer *hearer) {
    struct teller teller = {world, room, TELL_SNAPSHOT, hearer};
    player_list players = players_told(world, room, interest);
    tell(&teller, describe_setting(room, EVENT_ROOM));
    tell_solids(&teller);

    if (!room->cells && room->objects.count > UNSHARED_MAX) cells_make(world, room, 0);
    struct event objects = {.type = EVENT_OBJECTS};
    if (room->cells) {
        cell_list cells = cells_told(world, room->cells, interest);
        EACH(struct cell *, cell, cells) tell_cell(&teller, *cell);
        tell_objects(&teller, objects, objects_of_players(world, players));
    } else {
        objects.objects.set = describe_objects(world, room, false);
        tell(&teller, objects);
    }
    tell_joined(&teller, players);

    struct vars_info vars = describe_room_vars(world, room);
    if (vars.all.count)
        tell(&teller,
             (struct event){.type = EVENT_VARS, .secret = !vars.shown_count, .vars = vars});
    tell_appearances(&teller, players);
}

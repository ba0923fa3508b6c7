/* A group is the rooms that teleports lead between. The world knows who is in each and who is on
 * their way, so that a teleport is either refused at once or certain to be made. */
#include "world/state/state.h"

#include <assert.h>

const char *group_id_for(struct world *world, const char *room, const char *maker) {
    /* The room that a group was named for may expire while its members are elsewhere in it. */
    const struct player *player = map_get(&world->players, maker);
    if (player && player->now.room && text_equal(player->now.room->group->name, room))
        return player->now.room->group->id;
    /* Format 1 did not note whose a group was, so its migration notes who had been in each. */
    if (player && fact_find(player->facts, FACT_GROUP, room)) return room;
    return arena_format(&world->scratch, "%s/%s", room, maker);
}

static struct group *group_for(struct world *world, const char *id) {
    struct group *group = map_get(&world->groups, id);
    if (group) return group;
    group = MEM_WITH_TEXT(struct group, id, id);
    text_format(group->name, sizeof group->name, "%.*s", (int)strcspn(id, "/"), id);
    map_put(&world->groups, group->id, group);
    return group;
}

static struct group_room *entry_for(const struct group *group, const struct room *room) {
    EACH(struct group_room, entry, group->rooms)
        if (text_equal(entry->id, room->id)) return entry;
    return NULL;
}

void group_add_room(struct world *world, const char *id, struct room *room) {
    struct group *group = room->group = group_for(world, id);
    struct group_room entry = {room, definitions_intern(world, room->layout->definition.id),
                               room->created_ms};
    text_copy(entry.id, sizeof entry.id, room->id);
    struct group_room *unloaded = entry_for(group, room);
    if (unloaded)
        *unloaded = entry;
    else
        VEC_PUSH(group->rooms, entry);
}

void group_remove_room(struct world *world, struct room *room) {
    struct group *group = room->group;
    if (!group) return;
    room->group = NULL;
    struct group_room *entry = entry_for(group, room);
    assert(entry);
    entry->room = NULL;
    entry->unloaded_players = room->players.count;
    if (!entry->unloaded_players) VEC_SWAP_REMOVE(group->rooms, (size_t)(entry - group->rooms.at));
    if (!group->rooms.count) group_free(map_remove(&world->groups, group->id));
}

void group_free(struct group *group) {
    VEC_FREE(group->rooms);
    free(group);
}

size_t group_room_player_count(const struct group_room *entry) {
    return entry->room ? entry->room->players.count : entry->unloaded_players;
}

static bool comes_first(const struct group_room *a, const struct group_room *b) {
    bool a_empty = !group_room_player_count(a), b_empty = !group_room_player_count(b);
    if (a_empty != b_empty) return b_empty;
    if (a->created_ms != b->created_ms) return a->created_ms < b->created_ms;
    return strcmp(a->id, b->id) < 0;
}

const struct group_room *group_destination(const struct group *group, const char *layout) {
    const struct group_room *first = NULL;
    EACH(const struct group_room, entry, group->rooms)
        if (text_equal(entry->layout, layout) && (!first || comes_first(entry, first)))
            first = entry;
    return first;
}

size_t travellers_inbound(const struct world *world, const struct group *group, const char *layout,
                          const char *room, const struct player *player) {
    size_t count = 0;
    EACH(struct player *const, traveller, world->travellers) {
        const struct player_state *now = &(*traveller)->now;
        if (*traveller == player) continue;
        count += now->travel.room
                     ? text_equal(now->travel.room, room)
                     : now->room->group == group && text_equal(now->travel.layout, layout);
    }
    EACH(const struct reservation, kept, world->reservations)
        count += kept->until_ms > world->now_ms && text_equal(kept->room, room) &&
                 !(player && text_equal(kept->player, player->id));
    return count;
}

void reservation_set(struct world *world, const struct player *player, const struct room *room,
                     int64_t until_ms) {
    for (size_t i = world->reservations.count; i-- > 0;) {
        const struct reservation *kept = &world->reservations.at[i];
        if (kept->until_ms <= world->now_ms || text_equal(kept->player, player->id))
            VEC_SWAP_REMOVE(world->reservations, i);
    }
    if (!room) return;
    struct reservation reservation = {.until_ms = until_ms};
    text_copy(reservation.player, sizeof reservation.player, player->id);
    text_copy(reservation.room, sizeof reservation.room, room->id);
    VEC_PUSH(world->reservations, reservation);
}

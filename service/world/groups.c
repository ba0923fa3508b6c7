#include "world/groups.h"

#include "base/text.h"
#include "world/facts.h"
#include "world/journal.h"

#include <assert.h>

const char *group_id_for(struct world *world, const char *room, const char *maker) {
    /* The room that a group was named for may expire while its members are elsewhere in it. */
    const struct player *player = map_get(&world->players, maker);
    if (player && player->room && text_equal(player->room->group->name, room))
        return player->room->group->id;
    /* Format 1 did not note whose a group was, so its migration notes who had been in each. */
    if (player && fact_among(player->facts, FACT_GROUP, room)) return room;
    return arena_format(&world->scratch, "%s/%s", room, maker);
}

static struct group *group_for(struct world *world, const char *id) {
    struct group *group = map_get(&world->groups, id);
    if (group) return group;
    size_t size = strlen(id) + 1;
    group = mem_alloc(sizeof *group + size);
    memcpy(group->id, id, size);
    text_format(group->name, sizeof group->name, "%.*s", (int)strcspn(id, "/"), id);
    map_put(&world->groups, group->id, group);
    return group;
}

static struct copy *copy_of(const struct group *group, const struct room *room) {
    EACH(struct copy, copy, group->copies)
        if (text_equal(copy->id, room->id)) return copy;
    return NULL;
}

void group_add_room(struct world *world, const char *id, struct room *room) {
    struct group *group = room->group = group_for(world, id);
    struct copy copy = {room, world_intern(world, room->layout->definition.id), room->created_ms};
    text_copy(copy.id, sizeof copy.id, room->id);
    struct copy *unloaded = copy_of(group, room);
    if (unloaded)
        *unloaded = copy;
    else
        VEC_PUSH(group->copies, copy);
}

void group_remove_room(struct world *world, struct room *room) {
    struct group *group = room->group;
    if (!group) return;
    room->group = NULL;
    struct copy *copy = copy_of(group, room);
    assert(copy);
    copy->room = NULL;
    copy->unloaded_players = room->players.count;
    if (!copy->unloaded_players) VEC_SWAP_REMOVE(group->copies, (size_t)(copy - group->copies.at));
    if (!group->copies.count) group_free(map_remove(&world->groups, group->id));
}

void group_free(struct group *group) {
    VEC_FREE(group->copies);
    VEC_FREE(group->travellers);
    free(group);
}

size_t copy_player_count(const struct copy *copy) {
    return copy->room ? copy->room->players.count : copy->unloaded_players;
}

static bool comes_first(const struct copy *a, const struct copy *b) {
    bool a_empty = !copy_player_count(a), b_empty = !copy_player_count(b);
    if (a_empty != b_empty) return b_empty;
    if (a->created_ms != b->created_ms) return a->created_ms < b->created_ms;
    return strcmp(a->id, b->id) < 0;
}

const struct copy *group_destination(const struct group *group, const char *layout) {
    const struct copy *first = NULL;
    EACH(const struct copy, copy, group->copies)
        if (text_equal(copy->layout, layout) && (!first || comes_first(copy, first))) first = copy;
    return first;
}

size_t group_inbound(const struct group *group, const char *layout, const struct player *player) {
    size_t count = 0;
    EACH(struct player *const, traveller, group->travellers)
        count += *traveller != player && text_equal((*traveller)->travel.layout, layout);
    return count;
}

struct destination_status world_destination(const struct player *player) {
    const struct copy *copy = group_destination(player->room->group, player->travel.layout);
    return (struct destination_status){copy ? copy->id : NULL, copy && copy_player_count(copy)};
}

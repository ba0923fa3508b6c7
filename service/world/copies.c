/* What a world knows of stores and rooms that another node holds.
 *
 * A copy of a store serves prompts and open containers, and is never changed: a change that meets
 * one waits for the store itself. Of a room, it knows just enough to judge a teleport or a join. */
#include "world/commit.h"
#include "world/state/state.h"

#include <assert.h>

void world_make_copy(struct world *world, struct shared_store *store) {
    store->is_copy = world->has_copies = true;
}

bool world_store_is_watched(const struct shared_store *store) {
    return store->open_count || store->readers.count;
}

void world_refresh_copy(struct world *world, struct shared_store *copy,
                        const struct records *records) {
    assert(copy->is_copy);
    commit_begin(world);
    store_empty(world, copy);
    load_store_records(world, records);
    commit_loaded(world);
    invalidate_store_readers(world, copy);
    commit_change(world);
}

void world_note_room_elsewhere(struct room *room, const struct room_status *status) {
    assert(!status || !room->now.exists);
    free(room->elsewhere);
    room->elsewhere = NULL;
    if (!status || !status->exists) return;
    room->elsewhere = MEM_WITH_TEXT(struct room_elsewhere, group, status->group);
    room->elsewhere->player_count = status->player_count;
    text_copy(room->elsewhere->layout, sizeof room->elsewhere->layout, status->layout);
}

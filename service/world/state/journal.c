/* The undo journal. Every edit first saves an image of what was there, so any part of a change can
 * be taken back. That is how a refusal changes nothing, and how a prompt asks "would it fit?".
 * If the change commits, the entities in the journal are the ones to save. */
#include "world/state/state.h"

#include <assert.h>

static const void *image_of(struct world *world, struct entity *entity) {
    return arena_copy(&world->journal.images, entity_state(entity),
                      entity_state_size(entity->kind));
}

/* Rooms and players belong to whoever added them, and may come to exist again. */
static bool can_end(const struct entity *entity) {
    return entity->kind != ENTITY_ROOM && entity->kind != ENTITY_PLAYER;
}

void journal_include(struct world *world, struct entity *entity) {
    assert(!world->journal.editing);
    assert(!entity->ended); /* Invariant 12. */
    VEC_PUSH(world->journal.entries, (struct journal_entry){entity, image_of(world, entity)});
}

void *journal_begin_edit(struct world *world, struct entity *entity) {
    journal_include(world, entity);
    world->journal.editing = true;
    return entity_state(entity);
}

void *journal_end_edit(struct world *world) {
    struct journal *journal = &world->journal;
    struct journal_entry entry = journal->entries.at[journal->entries.count - 1];
    journal->editing = false;
    entry.entity->ended = can_end(entry.entity) && !entity_exists(entry.entity);
    index_update(world, entry.entity, entry.before);
    return NULL;
}

void journal_set_exists(struct world *world, struct entity *entity, bool exists) {
    *(bool *)journal_begin_edit(world, entity) = exists;
    journal_end_edit(world);
}

void journal_bypass_for_move(struct world *world, struct player *player, struct vec3 pos,
                             struct vec3 look) {
    assert(!world->journal.entries.count);
    struct player_state *state = entity_state(&player->entity);
    state->pos = pos;
    state->look = look;
    if (player->object) index_follow_pose(player);
}

void journal_bypass_for_correction(struct world *world, struct player *player) {
    assert(!world->journal.entries.count);
    ((struct player_state *)entity_state(&player->entity))->epoch++;
}

struct savepoint journal_savepoint(const struct world *world) {
    const struct journal *journal = &world->journal;
    return (struct savepoint){journal->entries.count, journal->history.count,
                              journal->events.count,  journal->draws.count,
                              journal->wirings.count, journal->landings.count,
                              journal->menus.count,   world->ids->count};
}

void journal_roll_back(struct world *world, struct savepoint savepoint) {
    struct journal *journal = &world->journal;
    assert(!journal->editing);
    while (journal->entries.count > savepoint.entries) {
        struct journal_entry entry = journal->entries.at[--journal->entries.count];
        struct entity *entity = entry.entity;
        const void *undone = image_of(world, entity);
        memcpy(entity_state(entity), entry.before, entity_state_size(entity->kind));
        index_update(world, entity, undone);
        /* If it does not exist now, that was the edit which made it. */
        entity->ended = can_end(entity) && !entity_exists(entity);
        if (entity->ended) VEC_PUSH(world->ended, entity);
    }
    journal->history.count = savepoint.history;
    journal->events.count = savepoint.events;
    journal->draws.count = savepoint.draws;
    journal->wirings.count = savepoint.wirings;
    journal->landings.count = savepoint.landings;
    journal->menus.count = savepoint.menus;
    world->ids->count = savepoint.ids;
}

void journal_seal(struct world *world) {
    struct journal *journal = &world->journal;
    assert(!journal->editing);
    size_t kept = 0;
    EACH(struct journal_entry, entry, journal->entries) {
        if (!entry->entity->listed) journal->entries.at[kept++] = *entry;
        entry->entity->listed = true;
    }
    journal->entries.count = kept;
    EACH(struct journal_entry, entry, journal->entries) entry->entity->listed = false;
}

void journal_clear(struct world *world) {
    struct journal *journal = &world->journal;
    EACH(struct journal_entry, entry, journal->entries) {
        if (entry->entity->ended)
            VEC_PUSH(world->ended, entry->entity);
        else
            entity_own_strings(world, entry->entity);
    }
    journal->entries.count = journal->history.count = journal->events.count = journal->menus.count =
        0;
    journal->number++;
    arena_reset(&journal->images);
}

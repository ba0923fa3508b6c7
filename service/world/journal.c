#include "world/journal.h"

#include "world/index.h"
#include "world/spawned.h"

#include <assert.h>
#include <string.h>

static const struct shape_in_memory {
    size_t undone_size, name_offset;
} shapes[ENTITY_KIND_COUNT] = {
    [ENTITY_ROOM] = {offsetof(struct room, owner), offsetof(struct room, id)},
    [ENTITY_PLAYER] = {offsetof(struct player, owner), offsetof(struct player, id)},
    [ENTITY_OBJECT] = {offsetof(struct object, room), offsetof(struct object, id)},
    [ENTITY_INSTANCE] = {offsetof(struct instance, next), offsetof(struct instance, id)},
    [ENTITY_FACT] = {offsetof(struct fact, owner), offsetof(struct fact, name)},
    [ENTITY_TIMER] = {offsetof(struct timer, room), offsetof(struct timer, key)},
    [ENTITY_USE] = {offsetof(struct use, player), offsetof(struct use, id)},
};

void *entity_new(enum entity_kind kind, const char *name) {
    size_t offset = shapes[kind].name_offset, size = strlen(name) + 1;
    struct entity *entity = mem_alloc(offset + MAX(size, sizeof(void *)));
    entity->kind = (uint8_t)kind;
    memcpy((char *)entity + offset, name, size);
    return entity;
}

void entity_free(struct world *world, struct entity *entity) {
    struct alarm *alarm = NULL;
    if (entity->kind == ENTITY_OBJECT) {
        spawned_release(world, ((struct object *)entity)->spawned);
        free(((struct object *)entity)->added_by);
    } else if (entity->kind == ENTITY_FACT) {
        alarm = &((struct fact *)entity)->alarm;
    } else if (entity->kind == ENTITY_TIMER) {
        struct timer *timer = (struct timer *)entity;
        alarm = &timer->alarm;
        free(timer->actions);
        free(timer->object);
        free(timer->player);
        free(timer->target);
        free(timer->added_by);
    } else if (entity->kind == ENTITY_USE) {
        alarm = &((struct use *)entity)->alarm;
        snippet_free(((struct use *)entity)->scripted);
    }
    if (alarm) heap_set(&world->alarms, &alarm->deadline, NEVER_MS);
    free(entity);
}

static const void *image_of(struct world *world, const struct entity *entity) {
    return arena_copy(&world->journal.arena, entity, shapes[entity->kind].undone_size);
}

const void *journal_save(struct world *world, struct entity *entity) {
    const void *before = image_of(world, entity);
    VEC_PUSH(world->journal.entries, (struct journal_entry){entity, before});
    return before;
}

void journal_set_exists(struct world *world, struct entity *entity, bool exists) {
    const void *before = journal_save(world, entity);
    entity->exists = exists;
    index_update(entity, before);
}

struct mark journal_mark(const struct world *world) {
    const struct journal *journal = &world->journal;
    return (struct mark){journal->entries.count, journal->history.count, journal->notices.count,
                         journal->draws.count, world->ids->count};
}

/* Rooms and players belong to whoever added them. */
static void retire(struct world *world, struct entity *entity) {
    if (entity->kind != ENTITY_ROOM && entity->kind != ENTITY_PLAYER)
        VEC_PUSH(world->ended, entity);
}

void journal_roll_back(struct world *world, struct mark mark) {
    struct journal *journal = &world->journal;
    while (journal->entries.count > mark.entries) {
        struct journal_entry entry = journal->entries.at[--journal->entries.count];
        const void *undone = image_of(world, entry.entity);
        memcpy(entry.entity, entry.before, shapes[entry.entity->kind].undone_size);
        index_update(entry.entity, undone);
        /* Nothing is changed once it has ended, so this was its making. */
        if (!entry.entity->exists) retire(world, entry.entity);
    }
    journal->history.count = mark.history;
    journal->notices.count = mark.notices;
    journal->draws.count = mark.draws;
    world->ids->count = mark.minted;
}

void journal_clear(struct world *world) {
    struct journal *journal = &world->journal;
    EACH(struct journal_entry, entry, journal->entries) entry->entity->published = true;
    EACH(struct journal_entry, entry, journal->entries) {
        if (entry->entity->published && !entry->entity->exists) retire(world, entry->entity);
        entry->entity->published = false;
    }
    journal->entries.count = journal->history.count = journal->notices.count = 0;
    arena_reset(&journal->arena);
}

void journal_sweep(struct world *world) {
    assert(world->journal.entries.count == 0);
    EACH(struct entity *, entity, world->ended) entity_free(world, *entity);
    EACH(struct snippet *, snippet, world->snippets) snippet_free(*snippet);
    world->ended.count = world->snippets.count = 0;
    arena_reset(&world->journal.arena);
    arena_reset(&world->scratch);
}

const char *world_intern(struct world *world, const char *name) {
    char *known = map_get(&world->names, name);
    if (known || !name) return known;
    known = mem_text(name);
    map_put(&world->names, known, known);
    return known;
}

struct snippet *world_compile(struct world *world, enum snippet_kind kind, const cJSON *json,
                              struct problems *problems) {
    struct snippet *snippet = snippet_compile(world->catalogue, kind, json, problems);
    if (snippet) VEC_PUSH(world->snippets, snippet);
    return snippet;
}

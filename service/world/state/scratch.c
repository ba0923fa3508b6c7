/* Memory that lasts until the next call into the world, so that no pointer dangles within one
 * request: the scratch arena, entities that have ended, and content compiled on the way. */
#include "world/state/state.h"

#include <assert.h>

struct snippet *scratch_compile(struct world *world, enum snippet_kind kind, const cJSON *json,
                                struct problems *problems) {
    struct snippet *snippet = snippet_compile(world->catalogue, kind, json, problems);
    if (snippet) VEC_PUSH(world->snippets, snippet);
    return snippet;
}

void scratch_reset(struct world *world) {
    assert(!world->journal.entries.count && !world->journal.events.count);
    EACH(struct entity *, entity, world->ended) entity_free(world, *entity);
    EACH(struct snippet *, snippet, world->snippets) snippet_free(*snippet);
    EACH(cJSON *, tree, world->trees) cJSON_Delete(*tree);
    EACH(void *, block, world->replaced_blocks) free(*block);
    world->replaced_blocks.count = world->ended.count = world->snippets.count = world->trees.count =
        0;
    arena_reset(&world->journal.images);
    arena_reset(&world->scratch);
}

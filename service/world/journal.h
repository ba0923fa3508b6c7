/* The undo journal. Every mutation saves a before-image first, so any part of a change can be
 * taken back: that is how a refusal changes nothing, and how a prompt asks "would it fit?". */
#pragma once

#include "world/state.h"

struct mark {
    size_t entries, history, notices, draws;
    uint64_t minted;
};

/* Zeroed, and not yet existing. `name` becomes its last member. */
NEVER_NULL void *entity_new(enum entity_kind kind, const char *name);
void entity_free(struct world *world, struct entity *entity);

/* Returns the before-image. Change the entity, then pass that to index_update() if a list, map or
 * grid depends on what changed. */
NEVER_NULL const void *journal_save(struct world *world, struct entity *entity);
void journal_set_exists(struct world *world, struct entity *entity, bool exists);

struct mark journal_mark(const struct world *world);
void journal_roll_back(struct world *world, struct mark mark);
/* Forgets the before-images, which makes the change final. */
void journal_clear(struct world *world);
/* Frees what has ended, and all that was borrowed. Only between changes. */
void journal_sweep(struct world *world);

/* A copy that lasts as long as the world. Only for names that content defines. */
const char *world_intern(struct world *world, const char *name);
/* Compiles a snippet that lasts until the next sweep. */
struct snippet *world_compile(struct world *world, enum snippet_kind kind, const cJSON *json,
                              struct problems *problems);

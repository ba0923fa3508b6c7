/* What spawned objects are made from. All that were spawned from the same JSON share one of these,
 * so a thousand corpses are compiled once. */
#pragma once

#include "world/scene.h"

struct spawned {
    size_t references;
    uint64_t swap;            /* Which catalogue `snippet` was compiled against, from 1. */
    struct snippet *snippet;  /* NULL if the JSON does not fit that. */
    struct snippet *previous; /* During a swap, other rooms still point into it. */
    char json[];
};

struct spawned *spawned_hold(struct world *world, const char *json);
/* Accepts NULL. */
void spawned_release(struct world *world, struct spawned *spawned);
/* What it is under today's content. NULL, and reported, if it no longer fits. */
const struct placed *spawned_placed(const struct scene *scene, struct spawned *spawned);
/* The same, for a new object: it must also name nothing that is archived. */
const struct placed *spawned_placed_afresh(const struct scene *scene, struct spawned *spawned);

/* Compiles saved JSON against today's content. If that fails it reports why, and returns NULL. */
struct snippet *compile_saved(const struct scene *scene, enum snippet_kind kind, const char *json);

/* What spawned objects are made from. All that were spawned from the same JSON share one of these,
 * so a thousand corpses are compiled once. */
#pragma once

#include "world/scene.h"

struct spawned {
    size_t references;
    bool compiled;
    struct snippet *snippet;  /* NULL if the JSON does not fit today's content. */
    struct snippet *previous; /* During a swap, uses and replaced copies still point into it. */
    struct placed *placed;    /* A copy of the snippet's; see bindings.h. */
    char json[];
};

struct spawned *spawned_hold(struct world *world, const char *json);
/* Accepts NULL. */
void spawned_release(struct world *world, struct spawned *spawned);
/* What it is under today's content. NULL, and reported, if it no longer fits. */
const struct placed *spawned_placed(const struct scene *scene, struct spawned *spawned);
/* The same, for a new object: it must also name nothing that is archived. */
const struct placed *spawned_placed_afresh(const struct scene *scene, struct spawned *spawned);
/* For a swap. Returns whether any spawned object must follow the edit. */
bool spawned_recompile_all(struct world *world);

/* Compiles saved JSON against today's content. If that fails it reports why, and returns NULL. */
struct snippet *compile_saved(const struct scene *scene, enum snippet_kind kind, const char *json);

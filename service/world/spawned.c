#include "world/spawned.h"

#include "world/bindings.h"

#include <string.h>

struct snippet *compile_saved(const struct scene *scene, enum snippet_kind kind, const char *json) {
    struct problems problems = {0};
    cJSON *parsed = json_parse(json, strlen(json), NULL);
    struct snippet *snippet =
        parsed ? snippet_compile(scene->world->catalogue, kind, parsed, &problems) : NULL;
    if (problems.kept.count)
        fault(scene, "What was saved no longer fits the content. %s: %s", problems.kept.at->path,
              problems.kept.at->message);
    else if (!snippet)
        fault(scene, "What was saved is not JSON.");
    cJSON_Delete(parsed);
    problems_free(&problems);
    return snippet;
}

struct spawned *spawned_hold(struct world *world, const char *json) {
    struct spawned *spawned = map_get(&world->spawned, json);
    if (!spawned) {
        size_t size = strlen(json) + 1;
        spawned = mem_alloc(sizeof *spawned + size);
        memcpy(spawned->json, json, size);
        map_put(&world->spawned, spawned->json, spawned);
    }
    spawned->references++;
    return spawned;
}

void spawned_release(struct world *world, struct spawned *spawned) {
    if (!spawned || --spawned->references) return;
    map_remove(&world->spawned, spawned->json);
    snippet_free(spawned->snippet);
    snippet_free(spawned->previous);
    free(spawned->placed);
    free(spawned);
}

/* Returns whether its objects must follow an edit. */
static bool replace(struct world *world, struct spawned *spawned, struct snippet *snippet) {
    snippet_free(spawned->previous);
    spawned->previous = spawned->snippet;
    spawned->snippet = snippet;
    spawned->compiled = true;
    return rebind_placed(world, &spawned->placed, snippet ? snippet->placed : NULL);
}

static bool recompile(const struct scene *scene, struct spawned *spawned) {
    return replace(scene->world, spawned, compile_saved(scene, SNIPPET_STANDING, spawned->json));
}

const struct placed *spawned_placed(const struct scene *scene, struct spawned *spawned) {
    if (!spawned->compiled) recompile(scene, spawned);
    return spawned->placed;
}

const struct placed *spawned_placed_afresh(const struct scene *scene, struct spawned *spawned) {
    struct snippet *snippet = compile_saved(scene, SNIPPET_PLACED, spawned->json);
    if (!snippet) return NULL;
    if (spawned->snippet)
        snippet_free(snippet);
    else
        replace(scene->world, spawned, snippet);
    return spawned->placed;
}

bool spawned_recompile_all(struct world *world) {
    struct refusal refusal;
    struct scene scene = scene_of_room(world, NULL, "content", &refusal);
    bool edited = false;
    MAP_EACH(struct spawned, spawned, &world->spawned) edited |= recompile(&scene, spawned);
    return edited;
}

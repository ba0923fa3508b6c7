/* Compiling saved JSON against today's content: spawned objects, and the actions of timers. */
#include "world/rules/rules.h"

struct snippet *spawned_compile_json(const struct context *context, enum snippet_kind kind,
                                     const char *json) {
    struct problems problems = {0};
    cJSON *parsed = json_parse(json, strlen(json), NULL);
    struct snippet *snippet =
        parsed ? snippet_compile(context->world->catalogue, kind, parsed, &problems) : NULL;
    if (problems.kept.count)
        context_fault(context, "What was saved no longer fits the content. %s: %s",
                      problems.kept.at->path, problems.kept.at->message);
    else if (!snippet)
        context_fault(context, "What was saved is not JSON.");
    cJSON_Delete(parsed);
    problems_free(&problems);
    return snippet;
}

/* Returns whether its objects must follow an edit. */
static bool replace(struct world *world, struct spawned *spawned, struct snippet *snippet) {
    snippet_free(spawned->previous);
    spawned->previous = spawned->snippet;
    spawned->snippet = snippet;
    spawned->compiled = true;
    return definitions_update_placed(world, &spawned->placed, snippet ? snippet->placed : NULL);
}

static bool recompile(const struct context *context, struct spawned *spawned) {
    return replace(context->world, spawned,
                   spawned_compile_json(context, SNIPPET_STANDING, spawned->json));
}

const struct placed *spawned_placed(const struct context *context, struct spawned *spawned) {
    if (!spawned->compiled) recompile(context, spawned);
    return spawned->placed;
}

const struct placed *spawned_placed_for_new(const struct context *context,
                                            struct spawned *spawned) {
    struct snippet *snippet = spawned_compile_json(context, SNIPPET_PLACED, spawned->json);
    if (!snippet) return NULL;
    if (spawned->snippet)
        snippet_free(snippet);
    else
        replace(context->world, spawned, snippet);
    return spawned->placed;
}

bool spawned_recompile_all(struct world *world) {
    struct refusal refusal;
    struct context context = context_for_room(world, NULL, "content", &refusal);
    bool edited = false;
    MAP_EACH(struct spawned, spawned, &world->spawned) edited |= recompile(&context, spawned);
    return edited;
}

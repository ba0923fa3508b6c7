/* Compiles a piece of content on its own, against a catalogue that is already in use. */
#include "content/snippet.h"

#include "content/compile/compiler.h"

struct owned_snippet {
    struct snippet snippet;
    struct compiled_memory memory;
};

static const struct {
    const char *name, *schema;
} kinds[] = {
    [SNIPPET_ACTIONS] = {"actions", CONTENT_SCHEMA("actions")},
    [SNIPPET_PLACED] = {"placed", CONTENT_SCHEMA("placed")},
    [SNIPPET_STANDING] = {"placed", CONTENT_SCHEMA("placed")},
    [SNIPPET_OPTIONS] = {"options", CONTENT_SCHEMA("interactable/properties/options")},
};

static const struct placed *compile_object(struct compiler *compiler, const cJSON *json) {
    struct placed placed = compile_placed(compiler, json);
    if (!placed.interactable && compiler->scope.tolerant)
        problems_add(compiler->scope.problems, "placed", "What it was made from is gone.");
    return arena_copy(compiler->arena, &placed, sizeof placed);
}

struct snippet *snippet_compile(const struct catalogue *catalogue, enum snippet_kind kind,
                                const cJSON *json, struct problems *problems) {
    size_t before = problems->total;
    if (!schema_check(schema_find(kinds[kind].schema), json, kinds[kind].name, problems))
        return NULL;

    struct owned_snippet *owned = mem_alloc(sizeof *owned);
    struct snippet *snippet = &owned->snippet;
    struct compiler compiler = {catalogue, &owned->memory, &owned->memory.arena,
                                .scope.problems = problems};
    json = compiler_own(&compiler, cJSON_Duplicate(json, true));
    compiler_enter(&compiler, (struct json_origin){json, kinds[kind].name, -1},
                   kind == SNIPPET_STANDING);
    compiler.scope.request.unknown = true;
    switch (kind) {
    case SNIPPET_ACTIONS: snippet->actions = compile_actions(&compiler, json); break;
    case SNIPPET_OPTIONS: snippet->options = compile_options(&compiler, json); break;
    case SNIPPET_PLACED:
    case SNIPPET_STANDING: snippet->placed = compile_object(&compiler, json); break;
    }
    /* Its room references are left to the world, which knows the room. */
    placed_vec spawned = compile_spawned(&compiler);
    VEC_FREE(spawned);
    VEC_FREE(compiler.from_params);

    if (problems->total == before) return snippet;
    snippet_free(snippet);
    return NULL;
}

void snippet_convert_empties(enum snippet_kind kind, cJSON *json) {
    schema_convert_empties(schema_find(kinds[kind].schema), json);
}

void snippet_free(struct snippet *snippet) {
    if (!snippet) return;
    struct owned_snippet *owned = CONTAINER_OF(snippet, struct owned_snippet, snippet);
    compiled_memory_free(&owned->memory);
    free(owned);
}

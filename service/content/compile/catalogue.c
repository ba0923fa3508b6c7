#include "base/text.h"
#include "content/compile/compiler.h"
#include "content/pack.h"

const char *const collection_names[] = {"items",     "effects", "interactables",
                                        "dialogues", "layouts", "scripts"};

static const size_t definition_sizes[COLLECTION_COUNT] = {
    [COLLECTION_ITEMS] = sizeof(struct item),
    [COLLECTION_EFFECTS] = sizeof(struct effect),
    [COLLECTION_INTERACTABLES] = sizeof(struct interactable_definition),
    [COLLECTION_DIALOGUES] = sizeof(struct dialogue_definition),
    [COLLECTION_LAYOUTS] = sizeof(struct layout),
    [COLLECTION_SCRIPTS] = sizeof(struct script),
};

static const char built_in_pickup[] =
    "{\"id\": \"" PICKUP_ID "\", \"name\": \"Item\", \"shape\": {\"sphere\": 0.15},"
    " \"params\": {\"duration_ms\": 0},"
    " \"options\": [{\"id\": \"pick_up\", \"verb\": \"Pick up\", \"duration_ms\": \"$duration_ms\","
    "   \"actions\": [{\"type\": \"move_items\", \"from\": {\"type\": \"ground\"},"
    "                  \"to\": {\"type\": \"carried\"}}]}]}";

struct entry {
    struct definition *definition;
    struct origin origin;
};

/* One pack on its way to being a catalogue. */
struct build {
    struct compiler compiler;
    struct catalogue *catalogue;
    const struct compile_options *options;
    VEC(struct entry) entries[COLLECTION_COUNT]; /* In the pack's order. */
    claim_vec claims;
};

static void declare(struct build *build, enum collection collection, const cJSON *json, int index) {
    struct compiler *compiler = &build->compiler;
    struct map *by_id = &build->catalogue->storage->by_id[collection];
    struct origin origin = {json, collection_names[collection], index};
    const cJSON *id = json_get(json, "id");
    if (map_get(by_id, id->valuestring)) {
        compiler_enter(compiler, origin, false);
        compiler_fault(compiler, id, "The id \"%s\" is already taken.", id->valuestring);
        return;
    }
    struct definition *definition = arena_alloc(compiler->arena, definition_sizes[collection]);
    *definition = (struct definition){id->valuestring, json_bool(json, "archived", false), json,
                                      json_hash(json)};
    map_put(by_id, definition->id, definition);
    VEC_PUSH(build->entries[collection], (struct entry){definition, origin});
}

static bool is_archived_pickup(const cJSON *json) {
    return text_equal(json_text(json, "id", NULL), PICKUP_ID) && json_bool(json, "archived", false);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const struct definition *const *)a)->id,
                  (*(const struct definition *const *)b)->id);
}

static void declare_all(struct build *build, enum collection collection) {
    struct catalogue *catalogue = build->catalogue;
    bool interactables = collection == COLLECTION_INTERACTABLES;
    int index = 0;
    JSON_EACH(json, json_get(catalogue->pack, collection_names[collection])) {
        if (!interactables || !is_archived_pickup(json)) declare(build, collection, json, index);
        index++;
    }
    if (interactables && !catalogue_find(catalogue, collection, PICKUP_ID)) {
        cJSON *json = json_parse(built_in_pickup, sizeof built_in_pickup - 1, NULL);
        declare(build, collection, compiler_own(&build->compiler, json), -1);
    }

    size_t count = build->entries[collection].count;
    const struct definition **sorted =
        ARENA_NEW(build->compiler.arena, const struct definition *, count);
    for (size_t i = 0; i < count; i++) sorted[i] = build->entries[collection].at[i].definition;
    qsort(sorted, count, sizeof *sorted, compare_ids);
    catalogue->definitions[collection] = (definition_list){sorted, count};
}

static void claim_needs(struct build *build, const struct layout *layout) {
    const struct scope *scope = &build->compiler.scope;
    if (scope->needs || layout)
        VEC_PUSH(build->claims, (struct claim){scope->needs, layout, scope->origin});
}

static void build_script(struct build *build, void *definition) {
    struct script *script = definition;
    const cJSON *source = json_get(script->definition.source, "source");
    script->text = source->valuestring;
    char error[256];
    if (build->options && build->options->check_script && !script->definition.archived &&
        !build->options->check_script(script->text, error, sizeof error))
        compiler_fault(&build->compiler, source, "%s", error);
}

static void build_effect(struct build *build, void *definition) {
    compile_effect(&build->compiler, definition);
}

static void build_item(struct build *build, void *definition) {
    compile_item(&build->compiler, definition);
}

static void build_dialogue(struct build *build, void *definition) {
    compile_dialogue(&build->compiler, definition);
    claim_needs(build, NULL);
}

static void build_interactable(struct build *build, void *definition) {
    compile_interactable(&build->compiler, definition);
    claim_needs(build, NULL);
}

static void build_item_behaviour(struct build *build, void *definition) {
    compile_item_behaviour(&build->compiler, definition);
    claim_needs(build, NULL);
}

static void build_layout(struct build *build, void *definition) {
    struct layout *layout = definition;
    compile_layout(&build->compiler, layout);
    if (!layout->definition.archived) claim_needs(build, layout);
}

/* Each step may point at any definition, and read what the steps before it made. */
static const struct step {
    enum collection collection;
    void (*run)(struct build *build, void *definition);
} steps[] = {
    {COLLECTION_SCRIPTS, build_script},
    {COLLECTION_EFFECTS, build_effect},
    {COLLECTION_ITEMS, build_item},
    {COLLECTION_DIALOGUES, build_dialogue},
    {COLLECTION_INTERACTABLES, build_interactable},
    {COLLECTION_ITEMS, build_item_behaviour},
    {COLLECTION_LAYOUTS, build_layout},
};

static void build_catalogue(struct build *build) {
    struct compiler *compiler = &build->compiler;
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        declare_all(build, collection);
    compile_game_rules(compiler, build->catalogue);
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        EACH(const struct entry, entry, build->entries[step->collection]) {
            compiler_enter(compiler, entry->origin, entry->definition->archived);
            step->run(build, entry->definition);
        }
    }
    compile_attribute_wiring(compiler, build->catalogue);
    claim_needs(build, NULL);
    placed_vec spawned = compile_spawned(compiler);
    claim_needs(build, NULL);
    check_claims(compiler, build->claims, spawned);

    VEC_FREE(spawned);
    VEC_FREE(build->claims);
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        VEC_FREE(build->entries[collection]);
}

/* In place of any other faults, which may come of what was then left out. */
static void report_too_large(const struct compiler *compiler, struct problems *problems) {
    problems_free(problems);
    problems_add(problems, "",
                 "The content would take more than %zu MiB of memory. Each object with props or "
                 "params of its own holds a copy of its interactable's.",
                 compiler->bytes_max >> 20);
}

struct catalogue *catalogue_compile(cJSON *pack, int64_t revision,
                                    const struct compile_options *options,
                                    struct problems *problems) {
    size_t before = problems->total;
    if (!pack_check_form(pack, problems)) {
        cJSON_Delete(pack);
        return NULL;
    }
    struct catalogue *catalogue = mem_alloc(sizeof *catalogue);
    catalogue->revision = revision;
    catalogue->storage = mem_alloc(sizeof *catalogue->storage);
    struct holdings *holdings = &catalogue->storage->holdings;
    struct build build = {.compiler = {catalogue, holdings, &holdings->arena,
                                       .scope.problems = problems,
                                       .bytes_max = options ? options->bytes_max : 0},
                          .catalogue = catalogue,
                          .options = options};
    catalogue->pack = compiler_own(&build.compiler, pack);
    build_catalogue(&build);
    catalogue->bytes = compiler_bytes(&build.compiler);
    if (compiler_is_full(&build.compiler))
        report_too_large(&build.compiler, problems);
    else if (problems->total == before)
        return catalogue;
    catalogue_free(catalogue);
    return NULL;
}

void catalogue_free(struct catalogue *catalogue) {
    if (!catalogue) return;
    struct catalogue_storage *storage = catalogue->storage;
    MAP_EACH(struct layout, layout, &storage->by_id[COLLECTION_LAYOUTS]) {
        map_free(&layout->objects_by_id);
        grid_free(&layout->solid_grid);
        grid_free(&layout->zone_grid);
    }
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        map_free(&storage->by_id[collection]);
    holdings_free(&storage->holdings);
    free(storage);
    free(catalogue);
}

const struct definition *catalogue_find(const struct catalogue *catalogue,
                                        enum collection collection, const char *id) {
    return map_get(&catalogue->storage->by_id[collection], id);
}

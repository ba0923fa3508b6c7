/* Compiles a whole pack into a catalogue: declares every definition, so that any may name any
 * other, and then fills each in, stage by stage. */
#include "content/compile/compiler.h"
#include "content/pack.h"

#define AS_SIZE(constant, name, noun, type, ...) sizeof(type),
static const size_t definition_sizes[] = {COLLECTIONS(AS_SIZE)};

static const char built_in_pickup[] =
    "{\"id\": \"" PICKUP_ID "\", \"name\": \"Item\", \"shape\": {\"sphere\": 0.15},"
    " \"params\": {\"duration_ms\": 0, \"partial\": false},"
    " \"options\": [{\"id\": \"pick_up\", \"verb\": \"Pick up\", \"duration_ms\": \"$duration_ms\","
    "   \"actions\": [{\"type\": \"move_items\", \"from\": {\"type\": \"ground\"},"
    "                  \"to\": {\"type\": \"carried\"}, \"partial\": \"$partial\"}]}]}";

struct entry {
    struct definition *definition;
    struct json_origin origin;
};

/* One pack on its way to being a catalogue. */
struct build {
    struct compiler compiler;
    struct catalogue *catalogue;
    VEC(struct entry) entries[COLLECTION_COUNT]; /* In the pack's order. */
    reference_groups groups;
};

static void declare(struct build *build, enum collection collection, const cJSON *json, int index) {
    struct compiler *compiler = &build->compiler;
    struct map *by_id = &build->catalogue->by_id[collection];
    struct json_origin origin = {json, collection_names[collection], index};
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

static void keep_references(struct build *build, const struct layout *layout) {
    const struct scope *scope = &build->compiler.scope;
    if (scope->references || layout)
        VEC_PUSH(build->groups, (struct reference_group){scope->references, layout, scope->origin});
}

void compile_script(struct compiler *compiler, struct script *script) {
    const cJSON *source = json_get(script->definition.source, "source");
    script->text = source->valuestring;
    char error[256];
    if (compiler->options.check_script && !script->definition.archived &&
        !compiler->options.check_script(script->text, error, sizeof error))
        compiler_fault(compiler, source, "%s", error);
}

#define AS_CASE(constant, name, noun, type, compile, stage)                                        \
    case constant: compile(compiler, definition); break;

static void compile_definition(struct compiler *compiler, enum collection collection,
                               void *definition) {
    switch (collection) {
        COLLECTIONS(AS_CASE)
    case COLLECTION_COUNT: break;
    }
}

static void run_stage(struct build *build, enum compile_stage stage, enum collection collection) {
    bool item_uses = stage == STAGE_ITEM_USES && collection == COLLECTION_ITEMS,
         effect_objects = stage == STAGE_ITEM_USES && collection == COLLECTION_EFFECTS;
    if (stage != collection_stages[collection] && !item_uses && !effect_objects) return;
    EACH(const struct entry, entry, build->entries[collection]) {
        void *definition = entry->definition;
        bool archived = entry->definition->archived;
        compiler_enter(&build->compiler, entry->origin, archived);
        if (item_uses)
            compile_item_behaviour(&build->compiler, definition);
        else if (effect_objects)
            compile_effect_behaviour(&build->compiler, definition);
        else
            compile_definition(&build->compiler, collection, definition);
        keep_references(build, collection == COLLECTION_LAYOUTS && !archived ? definition : NULL);
    }
}

static void build_catalogue(struct build *build) {
    struct compiler *compiler = &build->compiler;
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        declare_all(build, collection);
    compile_game_rules(compiler, build->catalogue);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (int collection = 0; collection < COLLECTION_COUNT; collection++)
            run_stage(build, stage, collection);
    compile_rules_wiring(compiler, build->catalogue);
    keep_references(build, NULL);
    placed_vec spawned = compile_spawned(compiler);
    keep_references(build, NULL);
    room_references_check(compiler, build->groups, spawned);

    VEC_FREE(spawned);
    VEC_FREE(compiler->from_params);
    VEC_FREE(build->groups);
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        VEC_FREE(build->entries[collection]);
}

/* In place of any other faults, which may come of what was then left out. */
static void report_too_large(const struct compiler *compiler, struct problems *problems) {
    problems_free(problems);
    problems_add(problems, "",
                 "The content would take more than %zu MiB of memory. Each object with props or "
                 "params of its own holds a copy of its interactable's.",
                 compiler->options.bytes_max >> 20);
}

static double effects_near_m(const struct catalogue *catalogue) {
    double most_m = 0;
    EACH(const struct definition *const, effect, catalogue->definitions[COLLECTION_EFFECTS]) {
        struct interactor interactor = {0};
        interactor_override(&interactor, ((const struct effect *)*effect)->interactor);
        most_m = fmax(most_m, interactor.near_m);
    }
    return most_m;
}

struct catalogue *catalogue_compile(cJSON *pack, int64_t revision,
                                    const struct compiler_config *options,
                                    struct problems *problems) {
    size_t before = problems->total;
    if (!pack_check_schema(pack, problems)) {
        cJSON_Delete(pack);
        return NULL;
    }
    struct catalogue *catalogue = mem_alloc(sizeof *catalogue);
    catalogue->revision = revision;
    catalogue->memory = mem_alloc(sizeof *catalogue->memory);
    struct build build = {.compiler = {catalogue, catalogue->memory, &catalogue->memory->arena,
                                       .scope.problems = problems},
                          .catalogue = catalogue};
    if (options) build.compiler.options = *options;
    catalogue->pack = compiler_own(&build.compiler, pack);
    build_catalogue(&build);
    catalogue->draws = build.compiler.draws;
    catalogue->has_player_objects = build.compiler.has_player_objects;
    catalogue->player_radius_m = build.compiler.player_radius_m;
    catalogue->bytes = compiler_bytes(&build.compiler);
    if (compiler_is_full(&build.compiler)) {
        report_too_large(&build.compiler, problems);
    } else if (problems->total == before) {
        catalogue->effects_near_m = effects_near_m(catalogue);
        return catalogue;
    }
    catalogue_free(catalogue);
    return NULL;
}

void catalogue_free(struct catalogue *catalogue) {
    if (!catalogue) return;
    MAP_EACH(struct layout, layout, &catalogue->by_id[COLLECTION_LAYOUTS]) {
        map_free(&layout->objects_by_id);
        grid_free(&layout->solid_grid);
        grid_free(&layout->zone_grid);
    }
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        map_free(&catalogue->by_id[collection]);
    compiled_memory_free(catalogue->memory);
    free(catalogue->memory);
    free(catalogue);
}

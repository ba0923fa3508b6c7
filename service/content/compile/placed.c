/* Compiles one object as a layout or a spawn places it, or as an item lies on the ground. */
#include "base/hash.h"
#include "content/compile/compiler.h"

/* What an object takes each field from: its own JSON, else its item's `ground`, else its
 * interactable. */
struct layers {
    const cJSON *own, *ground;
    const struct specialization *filled;
};

static const cJSON *topmost(const struct layers *layers, const char *key) {
    const cJSON *value = json_get(layers->own, key);
    if (!value) value = json_get(layers->ground, key);
    return value ? value : json_get(layers->filled->json, key);
}

static const char *compile_props(struct compiler *compiler, const struct layers *layers) {
    const cJSON *own = json_get(layers->own, "props"), *ground = json_get(layers->ground, "props");
    if (!own && !ground) return layers->filled->props;
    if (!compiler_check_client_json(compiler, own)) return layers->filled->props;
    const cJSON *lowest_first[] = {json_get(layers->filled->json, "props"), ground, own};
    cJSON *merged = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(lowest_first); i++) {
        JSON_EACH(prop, lowest_first[i]) {
            cJSON_DeleteItemFromObjectCaseSensitive(merged, prop->string);
            cJSON_AddItemToObject(merged, prop->string, cJSON_Duplicate(prop, true));
        }
    }
    const char *props = compile_json(compiler, merged);
    cJSON_Delete(merged);
    return props;
}

static uint64_t hash_vec3(uint64_t hash, struct vec3 vector) {
    return hash_number(hash_number(hash_number(hash, vector.x), vector.y), vector.z);
}

static uint64_t fingerprint_of(const struct placed *placed) {
    uint64_t hash = hash_text(0, placed->interactable->id);
    hash = hash_text(hash_text(hash_text(hash, placed->name), placed->icon), placed->props);
    hash = hash_number(hash_vec3(hash, placed->body.frame.pos), placed->body.frame.yaw_deg);
    return hash_vec3(hash_integer(hash, placed->body.shape.kind), placed->body.shape.size);
}

static struct stack stack_of(const struct item *item, const cJSON *json) {
    return (struct stack){item, (int)json_integer(json, "count", 1),
                          (int)json_integer(json, "charges", item ? item->charges : 0)};
}

static struct stack compile_stack(struct compiler *compiler, const cJSON *json) {
    return stack_of(
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_REFUSED), json);
}

static void compile_contents(struct compiler *compiler, struct placed *placed, const cJSON *array) {
    COMPILE_VALID(compiler, placed->contents, array, compile_stack);
    /* Counts are not held to `stack`, or shrinking one would break every layout that places it. */
    if (placed->contents.count <= (size_t)placed->interactable->slots) return;
    compiler_fault(compiler, array, "This fills %zu slots, and \"%s\" has %d.",
                   placed->contents.count, placed->interactable->id, placed->interactable->slots);
    placed->contents.count = 0;
}

static const char *starting_state(struct compiler *compiler, const struct interactable *self,
                                  const cJSON *name) {
    if (name && compiler_check_listed(compiler, name, self->states, "state", self->id))
        return name->valuestring;
    return self->states.count ? self->states.at[0] : NULL;
}

static struct placed assemble(struct compiler *compiler, const struct layers *layers,
                              const struct item *item) {
    const cJSON *json = layers->own, *shape = topmost(layers, "shape");
    const struct specialization *filled = layers->filled;
    const char *name = item ? item->name : json_text(filled->json, "name", filled->interactable.id);
    const char *icon = json_text(filled->json, "icon", NULL);
    if (item) icon = json_text(item->definition.source, "icon", icon);
    struct placed placed = {
        .id = json_text(json, "id", NULL),
        .interactable = &filled->interactable,
        .name = json_text(json, "name", name),
        .icon = json_text(json, "icon", icon),
        .props = compile_props(compiler, layers),
        .has_pos = json_get(json, "pos"),
        .body = {compile_frame(json),
                 compile_shape(shape ? shape
                                     : compile_default(CONTENT_SCHEMA("interactable"), "shape"))},
        .trigger = compile_shape(topmost(layers, "trigger")),
        .enabled = json_bool(json, "enabled", true),
        .vars = compile_vars(compiler, filled->vars, json_get(json, "vars")),
        .respawn_ms = json_integer(json, "respawn_ms", 0),
    };
    placed.has_anchor = json_vec3(json, "anchor", &placed.anchor) ||
                        json_vec3(filled->json, "anchor", &placed.anchor);
    if (item) placed.stack = stack_of(item, json);
    if (json_get(json, "attached_to"))
        placed.attached_to = room_reference_add(compiler, REFERENCE_OBJECT, json, "attached_to");
    placed.fingerprint = fingerprint_of(&placed);
    /* The faults of a broken interactable are reported once, and not again for each object. */
    if (!json || filled->fault) {
        placed.state = starting_state(compiler, placed.interactable, NULL);
        placed.on = filled->on;
        return placed;
    }

    placed.state = starting_state(compiler, placed.interactable, json_get(json, "state"));
    compile_contents(compiler, &placed, json_get(json, "contents"));
    struct scope *scope = &compiler->scope;
    scope->self = placed.interactable;
    placed.on = compile_object_wiring(compiler, filled->on, json_get(json, "on"));
    scope->self = NULL;
    return placed;
}

static const struct interactable_definition *pickup_of(const struct catalogue *catalogue) {
    return (const void *)catalogue_find(catalogue, COLLECTION_INTERACTABLES, PICKUP_ID);
}

struct placed compile_ground(struct compiler *compiler, const struct item *item) {
    const cJSON *ground =
        compiler_is_full(compiler) ? NULL : json_get(item->definition.source, "ground");
    const struct interactable_definition *definition = compiler_find(
        compiler, COLLECTION_INTERACTABLES, json_get(ground, "interactable"), ARCHIVED_REFUSED);
    if (!definition) definition = pickup_of(compiler->catalogue);
    compiler_check_client_json(compiler, json_get(ground, "props"));
    const struct specialization *filled =
        compiler_specialize(compiler, definition, NULL, json_get(ground, "params"));
    return assemble(compiler, &(struct layers){NULL, ground, filled}, item);
}

static struct placed compile_lying_item(struct compiler *compiler, const cJSON *json) {
    const struct item *item =
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_REFUSED);
    if (!item) return (struct placed){0};
    const cJSON *ground = json_get(item->definition.source, "ground");
    const void *definition = catalogue_find(compiler->catalogue, COLLECTION_INTERACTABLES,
                                            item->ground->interactable->id);
    const struct specialization *filled = compiler_specialize(
        compiler, definition, json_get(ground, "params"), json_get(json, "params"));
    return assemble(compiler, &(struct layers){json, ground, filled}, item);
}

struct placed compile_placed(struct compiler *compiler, const cJSON *json) {
    static const char *const item_fields[] = {"count", "charges"};
    if (compiler_is_full(compiler)) return (struct placed){0};
    compiler_check_either(compiler, json, "interactable", "item");
    if (json_get(json, "item")) return compile_lying_item(compiler, json);

    for (size_t i = 0; i < COUNT_OF(item_fields); i++)
        if (json_get(json, item_fields[i]))
            compiler_fault(compiler, json_get(json, item_fields[i]), "Only an item has this.");
    const struct interactable_definition *definition = compiler_find(
        compiler, COLLECTION_INTERACTABLES, json_get(json, "interactable"), ARCHIVED_REFUSED);
    if (!definition) return (struct placed){0};
    const struct specialization *filled =
        compiler_specialize(compiler, definition, NULL, json_get(json, "params"));
    return assemble(compiler, &(struct layers){json, NULL, filled}, NULL);
}

placed_vec compile_spawned(struct compiler *compiler) {
    placed_vec spawned = {0};
    const struct room_reference *references = NULL;
    for (size_t i = 0; i < compiler->spawns.count; i++) {
        struct pending_spawn spawn = compiler->spawns.at[i];
        compiler_enter(compiler, spawn.origin, false);
        compiler->scope.references = references;
        struct placed placed = compile_placed(compiler, spawn.placed);
        VEC_PUSH(spawned, placed);
        references = compiler->scope.references;
    }
    compiler->scope.references = references;
    VEC_FREE(compiler->spawns);
    return spawned;
}

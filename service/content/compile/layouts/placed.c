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

/* Of the members that decide which variables and contents clients are told of. */
static uint64_t hash_shown(uint64_t hash, const cJSON *json) {
    static const char *const keys[] = {"show", "vars", "slots", "sections"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_get(json, keys[i]))
            hash = hash_integer(hash + i, json_hash(json_get(json, keys[i])));
    return hash;
}

static uint64_t fingerprint_of(const struct placed *placed, const struct layers *layers) {
    uint64_t hash = hash_shown(vars_hash(hash_text(0, placed->interactable->id), placed->vars),
                               layers->filled->json);
    if (placed->stack.item) hash = hash_shown(hash, placed->stack.item->definition.source);
    hash = hash_text(hash_text(hash_text(hash, placed->name), placed->icon), placed->props);
    hash = hash_number(hash_vec3(hash, placed->body.frame.pos), placed->body.frame.yaw_deg);
    return hash_vec3(hash_integer(hash, placed->body.shape.kind), placed->body.shape.size);
}

/* An item whose interactable has slots of its own is a container while it lies there. */
static void compile_holdings(struct compiler *compiler, struct placed *placed, const cJSON *json) {
    const struct interactable *self = placed->interactable;
    if (placed->stack.item && !self->sections.count)
        compile_bag_contents(compiler, &placed->stack, json, 0);
    else
        placed->contents =
            compile_contents(compiler, self->sections, self->id, json_get(json, "contents"), 0);
}

/* An object with options or conditions of its own gets a copy of its interactable that has them. */
static const struct interactable *with_own_options(struct compiler *compiler,
                                                   const struct layers *layers) {
    const cJSON *options = json_get(layers->own, "options"),
                *visible = json_get(layers->own, "visible"),
                *usable = json_get(layers->own, "usable");
    if (!options && !visible && !usable) return &layers->filled->interactable;
    struct specialization *copy = arena_copy(compiler->arena, layers->filled, sizeof *copy);
    struct interactable *self = &copy->interactable;
    size_t faults = compiler->scope.faults;
    condition_list own_visible = compile_conditions(compiler, visible),
                   own_usable = compile_conditions(compiler, usable);
    if (compiler_drop_faults(compiler, faults)) {
        /* What guarded its options is broken, so it offers none. */
        self->options = (option_list){0};
        self->script.script = NULL;
        return self;
    }
    JOIN_LISTS(compiler, self->visible, self->visible, own_visible);
    JOIN_LISTS(compiler, self->usable, self->usable, own_usable);
    self->options = compile_more_options(compiler, self->options, options);
    return self;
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
        .pos_param = compile_pos_param(compiler, json),
        .body = {compile_frame(json),
                 compile_shape(shape ? shape
                                     : compile_default(CONTENT_SCHEMA("interactable"), "shape"))},
        .trigger = compile_shape(topmost(layers, "trigger")),
        .enabled = json_bool(json, "enabled", true),
        .merge_rows = json_bool(json, "merge_rows", false),
        .vars = filled->vars,
        .stack.item = item,
        .respawn_ms = json_integer(json, "respawn_ms", 0),
    };
    placed.has_anchor = json_vec3(json, "anchor", &placed.anchor) ||
                        json_vec3(filled->json, "anchor", &placed.anchor);
    if (json_get(json, "attached_to"))
        placed.attached_to = room_reference_add(compiler, REFERENCE_OBJECT, json, "attached_to");
    else if (placed.merge_rows)
        compiler_fault(compiler, json_get(json, "merge_rows"),
                       "Only an object with \"attached_to\" has this.");
    struct scope *scope = &compiler->scope;
    scope->self = placed.interactable;
    if (item) placed.stack.count = compile_count(compiler, json);
    compile_placed_vars(compiler, &placed, json);
    placed.fingerprint = fingerprint_of(&placed, layers);
    /* The faults of a broken interactable are reported once, and not again for each object. */
    bool has_own = json && !filled->fault;
    placed.state =
        starting_state(compiler, placed.interactable, has_own ? json_get(json, "state") : NULL);
    placed.on = filled->on;
    if (has_own) {
        compile_holdings(compiler, &placed, json);
        struct request_scope spawning = scope->request;
        scope->request = (struct request_scope){0}; /* Its conditions are met by later requests. */
        scope->self = placed.interactable = with_own_options(compiler, layers);
        placed.on = compile_object_wiring(compiler, filled->on, json_get(json, "on"));
        scope->request = spawning;
    }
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

const struct placed *compile_player_object(struct compiler *compiler, const cJSON *name) {
    static const struct shape STANDING = {SHAPE_BOX, {0.6, 1.8, 0.6}};
    const struct interactable_definition *definition =
        compiler_find(compiler, COLLECTION_INTERACTABLES, name, ARCHIVED_REFUSED);
    if (!definition) return NULL;
    const struct specialization *filled = definition->with_defaults;
    /* The object is never saved, so what was put in it would be lost. */
    if (filled->interactable.sections.count || filled->interactable.blocks.count) {
        compiler_fault(compiler, name,
                       "A player cannot be \"%s\", which has slots or blocks the way.",
                       name->valuestring);
        return NULL;
    }
    struct placed placed = assemble(compiler, &(struct layers){.filled = filled}, NULL);
    if (!json_get(filled->json, "shape")) placed.body.shape = STANDING;
    compiler->has_player_objects = true;
    compiler->player_radius_m =
        fmax(compiler->player_radius_m, vec3_length(vec3_flat(placed.body.shape.size)) / 2);
    return arena_copy(compiler->arena, &placed, sizeof placed);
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
        compiler->scope.request = spawn.request;
        struct placed placed = compile_placed(compiler, spawn.placed);
        VEC_PUSH(spawned, placed);
        references = compiler->scope.references;
    }
    compiler->scope.references = references;
    VEC_FREE(compiler->spawns);
    return spawned;
}

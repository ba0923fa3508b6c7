/* Objects, zones and spawns are named by content that does not say which room it is in. A layout
 * must have what it, and what stands in it, names. What may turn up in any room, such as an item,
 * must name something that some layout has. */
#include "content/compile/compiler.h"

static void check_object(struct compiler *compiler, const struct room_reference *reference,
                         const struct interactable *object) {
    if (CONTAINER_OF(object, const struct specialization, interactable)->fault) return;
    if (reference->kind == REFERENCE_STATE)
        compiler_check_listed(compiler, json_get(reference->parent, "state"), object->states,
                              "state", object->id);
    if (reference->kind == REFERENCE_CONTAINER && !object->sections.count)
        compiler_fault(compiler, reference->parent, "\"%s\" has no slots.", object->id);
}

static void add_reference(struct compiler *compiler, struct room_reference reference) {
    struct scope *scope = &compiler->scope;
    if (!reference.name && scope->self) {
        struct json_origin outer = scope->origin;
        scope->origin = reference.origin;
        check_object(compiler, &reference, scope->self);
        scope->origin = outer;
    } else if (!reference.name && scope->no_self) {
        compiler_fault(compiler, reference.parent,
                       "No object is in use here, so name one in \"object\".");
    } else if (!scope->tolerant) {
        reference.next = scope->references;
        scope->references = arena_copy(compiler->arena, &reference, sizeof reference);
    }
}

const char *room_reference_add(struct compiler *compiler, enum reference_kind kind,
                               const cJSON *parent, const char *key) {
    const cJSON *name = json_get(parent, key);
    add_reference(compiler,
                  (struct room_reference){kind, name, parent, .origin = compiler->scope.origin});
    return cJSON_GetStringValue(name);
}

void room_reference_add_spawn(struct compiler *compiler, const cJSON *parent,
                              const struct layout *layout) {
    add_reference(compiler,
                  (struct room_reference){REFERENCE_SPAWN, json_get(parent, "spawn"), parent,
                                          layout, .origin = compiler->scope.origin});
}

void room_references_inherit(struct compiler *compiler, const struct room_reference *references) {
    for (const struct room_reference *reference = references; reference;
         reference = reference->next)
        add_reference(compiler, *reference);
}

/* A set of "KIND:ID:STATE", for one layout or for all, each mapped to its last name. The empty id
 * is whatever is in use. */
struct name_set {
    struct map names;
    struct arena arena;
};

static void list_name(struct name_set *set, const char *kind, const char *id, const char *state) {
    char *key = arena_format(&set->arena, "%s:%s:%s", kind, id, state);
    map_put(&set->names, key, (void *)(*state ? state : id));
}

static bool has_name(const struct name_set *set, const char *kind, const char *id,
                     const char *state) {
    char key[160];
    text_format(key, sizeof key, "%s:%s:%s", kind, id, state);
    return map_get(&set->names, key);
}

static void list_object(struct name_set *set, const char *id, const struct interactable *object) {
    list_name(set, "object", id, "");
    /* Nothing is known of a broken one, and it has been reported, so all is believed of it. */
    if (!object || CONTAINER_OF(object, const struct specialization, interactable)->fault) {
        list_name(set, "broken", id, "");
        return;
    }
    if (object->sections.count) list_name(set, "container", id, "");
    EACH(const char *const, state, object->states) list_name(set, "state", id, *state);
}

static void list_layout(struct name_set *set, const struct layout *layout) {
    EACH(const struct zone, zone, layout->zones) list_name(set, "zone", zone->id, "");
    EACH(const struct spawn, spawn, layout->spawns) list_name(set, "spawn", spawn->id, "");
    JSON_EACH(json, json_get(layout->definition.source, "objects")) {
        const char *id = json_text(json, "id", NULL);
        const struct placed *placed = map_get(&layout->objects_by_id, id);
        list_object(set, id, placed ? placed->interactable : NULL);
    }
}

static void name_set_free(struct name_set *set) {
    map_free(&set->names);
    arena_free(&set->arena);
}

/* Where references are looked for. */
struct search {
    struct name_set names;
    const struct name_set *spawned;
    const struct layout *layout; /* NULL for all. */
};

static bool found(const struct search *search, const char *kind, const char *id,
                  const char *state) {
    return has_name(&search->names, kind, id, state) || has_name(search->spawned, kind, id, state);
}

/* Adds the nearest to `written` of the names whose keys begin with `prefix`, if any is near. */
static void suggest(const struct search *search, const char *prefix, const char *written,
                    struct buffer *why) {
    const struct map *names = &search->names.names;
    struct suggestion suggestion = {.written = written, .unordered = true};
    for (size_t i = 0; names->count <= SUGGESTIONS_SEARCHED_MAX && i < names->capacity; i++)
        if (names->entries[i].key && text_starts_with(names->entries[i].key, prefix))
            suggestion_offer(&suggestion, names->entries[i].value);
    buffer_add_text(why, suggestion_sentence(&suggestion));
}

static bool has_spawn(const struct layout *layout, const char *id) {
    EACH(const struct spawn, spawn, layout->spawns)
        if (text_equal(spawn->id, id)) return true;
    return false;
}

/* The value at fault, with the reason in `why`; or NULL if the reference resolves. */
static const cJSON *unresolved(const struct search *search, const struct room_reference *reference,
                               struct buffer *why) {
    const char *id = reference->name ? reference->name->valuestring : "";
    const char *noun = reference->kind == REFERENCE_ZONE    ? "zone"
                       : reference->kind == REFERENCE_SPAWN ? "spawn"
                                                            : "object";
    const struct layout *layout = reference->layout ? reference->layout : search->layout;
    if (reference->name &&
        !(reference->layout ? has_spawn(layout, id) : found(search, noun, id, ""))) {
        buffer_format(why, "There is no %s \"%s\" in ", noun, id);
        if (layout)
            buffer_format(why, "the layout \"%s\".", layout->definition.id);
        else
            buffer_add_text(why, "any layout.");
        if (!reference->layout) suggest(search, noun, id, why);
        return reference->name;
    }
    if (found(search, "broken", id, "")) return NULL;
    const cJSON *state = json_get(reference->parent, "state");
    if (reference->kind == REFERENCE_STATE && !found(search, "state", id, state->valuestring)) {
        if (reference->name)
            buffer_format(why, "There is no state \"%s\" in \"%s\".", state->valuestring, id);
        else
            buffer_format(why, "No interactable has the state \"%s\".", state->valuestring);
        char prefix[80];
        text_format(prefix, sizeof prefix, "state:%s:", id);
        suggest(search, prefix, state->valuestring, why);
        return state;
    }
    if (reference->kind == REFERENCE_CONTAINER && reference->name &&
        !found(search, "container", id, "")) {
        buffer_format(why, "\"%s\" has no slots.", id);
        return reference->name;
    }
    return NULL;
}

static int compare_addresses(const void *left, const void *right) {
    return memcmp(left, right, sizeof(const cJSON *));
}

/* room_references_check() has sorted the list. */
static bool is_from_param(const struct compiler *compiler, const cJSON *name) {
    return compiler->from_params.count &&
           bsearch(&name, compiler->from_params.at, compiler->from_params.count,
                   sizeof(const cJSON *), compare_addresses);
}

/* `placed` is the object whose interactable has the references, or NULL. A fault in what its params
 * supplied is its own. */
static void check_references(struct compiler *compiler, const struct search *search,
                             const struct room_reference *reference, const cJSON *placed) {
    struct json_origin own = compiler->scope.origin;
    struct buffer why = {0};
    for (; reference; reference = reference->next, why.size = 0) {
        bool from_params = is_from_param(compiler, reference->name) ||
                           is_from_param(compiler, json_get(reference->parent, "state"));
        /* A default that names an object only holds its place until a layout gives the real one. */
        if (!search->layout && !reference->layout && from_params) continue;
        const cJSON *at = unresolved(search, reference, &why);
        if (!at) continue;
        if (placed && from_params) {
            const cJSON *params = json_get(placed, "params");
            if (cJSON_GetArraySize(params) == 1) params = params->child;
            compiler_fault(compiler, params ? params : placed, "%s It is used at %s.",
                           buffer_text(&why), origin_path(compiler->arena, reference->origin, at));
        } else {
            compiler->scope.origin = reference->origin;
            compiler_fault(compiler, at, "%s", buffer_text(&why));
            compiler->scope.origin = own;
        }
    }
    buffer_free(&why);
}

static void check_layout(struct compiler *compiler, const struct reference_group *group,
                         const struct name_set *spawned) {
    const struct layout *layout = group->layout;
    struct search search = {.spawned = spawned, .layout = layout};
    list_layout(&search.names, layout);
    compiler_enter(compiler, group->origin, false);
    check_references(compiler, &search, group->references, NULL);
    JSON_EACH(json, json_get(layout->definition.source, "objects")) {
        const struct placed *placed = map_get(&layout->objects_by_id, json_text(json, "id", NULL));
        struct specialization *filled =
            placed ? CONTAINER_OF(placed->interactable, struct specialization, interactable) : NULL;
        if (!filled || filled->checked_in == layout) continue;
        filled->checked_in = layout;
        check_references(compiler, &search, filled->references, json);
    }
    name_set_free(&search.names);
}

static void check_anywhere(struct compiler *compiler, reference_groups groups,
                           const struct name_set *spawned) {
    const struct catalogue *catalogue = compiler->catalogue;
    struct search search = {.spawned = spawned};
    EACH(const struct reference_group, group, groups)
        if (group->layout) list_layout(&search.names, group->layout);
    EACH(const struct definition *const, each, catalogue->definitions[COLLECTION_INTERACTABLES]) {
        const struct interactable_definition *definition = (const void *)*each;
        list_object(&search.names, "", &definition->with_defaults->interactable);
    }
    EACH(const struct reference_group, group, groups)
        if (!group->layout) check_references(compiler, &search, group->references, NULL);
    name_set_free(&search.names);
}

void room_references_check(struct compiler *compiler, reference_groups groups, placed_vec spawned) {
    LIST_SORT(compiler->from_params, compare_addresses);
    struct name_set set = {0};
    EACH(const struct placed, placed, spawned)
        if (placed->id) list_object(&set, placed->id, placed->interactable);
    size_t before = compiler->scope.problems->total;
    EACH(const struct reference_group, group, groups)
        if (group->layout) check_layout(compiler, group, &set);
    /* What no layout has is missing from each, so this would say the same again. */
    compiler_enter(compiler, (struct json_origin){NULL, "", -1}, false);
    if (compiler->scope.problems->total == before) check_anywhere(compiler, groups, &set);
    name_set_free(&set);
}

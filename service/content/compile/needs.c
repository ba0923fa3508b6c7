/* Objects, zones and spawns are named by content that does not say which room it is in. A layout
 * must have what it, and what stands in it, names. What may turn up in any room, such as an item,
 * must name something that some layout has. */
#include "base/buffer.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "content/compile/compiler.h"

static void check_object(struct compiler *compiler, const struct need *need,
                         const struct interactable *object) {
    if (CONTAINER_OF(object, const struct form, interactable)->fault) return;
    if (need->kind == NEED_STATE)
        compiler_check_listed(compiler, json_get(need->user, "state"), object->states, "state",
                              object->id);
    if (need->kind == NEED_CONTAINER && !object->slots)
        compiler_fault(compiler, need->user, "\"%s\" has no slots.", object->id);
}

static void add_need(struct compiler *compiler, struct need need) {
    struct scope *scope = &compiler->scope;
    if (!need.name && scope->self) {
        struct origin outer = scope->origin;
        scope->origin = need.origin;
        check_object(compiler, &need, scope->self);
        scope->origin = outer;
    } else if (!need.name && scope->selfless) {
        compiler_fault(compiler, need.user, "No object is in use here, so name one in \"object\".");
    } else if (!scope->tolerant) {
        need.next = scope->needs;
        scope->needs = arena_copy(compiler->arena, &need, sizeof need);
    }
}

const char *compiler_need(struct compiler *compiler, enum need_kind kind, const cJSON *user,
                          const char *key) {
    const cJSON *name = json_get(user, key);
    add_need(compiler, (struct need){kind, name, user, .origin = compiler->scope.origin});
    return cJSON_GetStringValue(name);
}

void compiler_need_spawn(struct compiler *compiler, const cJSON *user,
                         const struct layout *layout) {
    add_need(compiler, (struct need){NEED_SPAWN, json_get(user, "spawn"), user, layout,
                                     .origin = compiler->scope.origin});
}

void compiler_inherit_needs(struct compiler *compiler, const struct need *needs) {
    for (const struct need *need = needs; need; need = need->next) add_need(compiler, *need);
}

/* A set of "KIND:ID:STATE", for one layout or for all, each mapped to its last name. The empty id
 * is whatever is in use. */
struct directory {
    struct map names;
    struct arena arena;
};

static void list_name(struct directory *directory, const char *kind, const char *id,
                      const char *state) {
    char *key = arena_format(&directory->arena, "%s:%s:%s", kind, id, state);
    map_put(&directory->names, key, (void *)(*state ? state : id));
}

static bool has_name(const struct directory *directory, const char *kind, const char *id,
                     const char *state) {
    char key[160];
    text_format(key, sizeof key, "%s:%s:%s", kind, id, state);
    return map_get(&directory->names, key);
}

static void list_object(struct directory *directory, const char *id,
                        const struct interactable *object) {
    list_name(directory, "object", id, "");
    /* Nothing is known of a broken one, and it has been reported, so all is believed of it. */
    if (!object || CONTAINER_OF(object, const struct form, interactable)->fault) {
        list_name(directory, "broken", id, "");
        return;
    }
    if (object->slots) list_name(directory, "container", id, "");
    EACH(const char *const, state, object->states) list_name(directory, "state", id, *state);
}

static void list_layout(struct directory *directory, const struct layout *layout) {
    EACH(const struct zone, zone, layout->zones) list_name(directory, "zone", zone->id, "");
    EACH(const struct spawn, spawn, layout->spawns) list_name(directory, "spawn", spawn->id, "");
    JSON_EACH(json, json_get(layout->definition.source, "objects")) {
        const char *id = json_text(json, "id", NULL);
        const struct placed *placed = map_get(&layout->objects_by_id, id);
        list_object(directory, id, placed ? placed->interactable : NULL);
    }
}

static void directory_free(struct directory *directory) {
    map_free(&directory->names);
    arena_free(&directory->arena);
}

/* Where needs are looked for. */
struct search {
    struct directory names;
    const struct directory *spawned;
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

/* The value at fault, with the reason in `why`; or NULL if the need is met. */
static const cJSON *unmet(const struct search *search, const struct need *need,
                          struct buffer *why) {
    const char *id = need->name ? need->name->valuestring : "";
    const char *noun = need->kind == NEED_ZONE    ? "zone"
                       : need->kind == NEED_SPAWN ? "spawn"
                                                  : "object";
    const struct layout *layout = need->layout ? need->layout : search->layout;
    if (need->name && !(need->layout ? has_spawn(layout, id) : found(search, noun, id, ""))) {
        buffer_format(why, "There is no %s \"%s\" in ", noun, id);
        if (layout)
            buffer_format(why, "the layout \"%s\".", layout->definition.id);
        else
            buffer_add_text(why, "any layout.");
        if (!need->layout) suggest(search, noun, id, why);
        return need->name;
    }
    if (found(search, "broken", id, "")) return NULL;
    const cJSON *state = json_get(need->user, "state");
    if (need->kind == NEED_STATE && !found(search, "state", id, state->valuestring)) {
        if (need->name)
            buffer_format(why, "There is no state \"%s\" in \"%s\".", state->valuestring, id);
        else
            buffer_format(why, "No interactable has the state \"%s\".", state->valuestring);
        char prefix[80];
        text_format(prefix, sizeof prefix, "state:%s:", id);
        suggest(search, prefix, state->valuestring, why);
        return state;
    }
    if (need->kind == NEED_CONTAINER && need->name && !found(search, "container", id, "")) {
        buffer_format(why, "\"%s\" has no slots.", id);
        return need->name;
    }
    return NULL;
}

static bool from_params(const struct need *need) {
    return params_supplied(need->name) || params_supplied(json_get(need->user, "state"));
}

/* `placed` is the object whose interactable has the needs, or NULL. A fault in what its params
 * supplied is its own. */
static void check_needs(struct compiler *compiler, const struct search *search,
                        const struct need *need, const cJSON *placed) {
    struct origin own = compiler->scope.origin;
    struct buffer why = {0};
    for (; need; need = need->next, why.size = 0) {
        /* A default that names an object only holds its place until a layout gives the real one. */
        if (!search->layout && !need->layout && from_params(need)) continue;
        const cJSON *at = unmet(search, need, &why);
        if (!at) continue;
        if (placed && from_params(need)) {
            const cJSON *params = json_get(placed, "params");
            if (cJSON_GetArraySize(params) == 1) params = params->child;
            compiler_fault(compiler, params ? params : placed, "%s It is used at %s.",
                           buffer_text(&why), compiler_path(compiler, need->origin, at));
        } else {
            compiler->scope.origin = need->origin;
            compiler_fault(compiler, at, "%s", buffer_text(&why));
            compiler->scope.origin = own;
        }
    }
    buffer_free(&why);
}

static void check_layout(struct compiler *compiler, const struct claim *claim,
                         const struct directory *spawned) {
    const struct layout *layout = claim->layout;
    struct search search = {.spawned = spawned, .layout = layout};
    list_layout(&search.names, layout);
    compiler_enter(compiler, claim->origin, false);
    check_needs(compiler, &search, claim->needs, NULL);
    JSON_EACH(json, json_get(layout->definition.source, "objects")) {
        const struct placed *placed = map_get(&layout->objects_by_id, json_text(json, "id", NULL));
        struct form *form =
            placed ? CONTAINER_OF(placed->interactable, struct form, interactable) : NULL;
        if (!form || form->checked_in == layout) continue;
        form->checked_in = layout;
        check_needs(compiler, &search, form->needs, json);
    }
    directory_free(&search.names);
}

static void check_anywhere(struct compiler *compiler, claim_vec claims,
                           const struct directory *spawned) {
    const struct catalogue *catalogue = compiler->catalogue;
    struct search search = {.spawned = spawned};
    EACH(const struct claim, claim, claims)
        if (claim->layout) list_layout(&search.names, claim->layout);
    EACH(const struct definition *const, each, catalogue->definitions[COLLECTION_INTERACTABLES]) {
        const struct interactable_definition *definition = (const void *)*each;
        list_object(&search.names, "", &definition->usual->interactable);
    }
    EACH(const struct claim, claim, claims)
        if (!claim->layout) check_needs(compiler, &search, claim->needs, NULL);
    directory_free(&search.names);
}

void check_claims(struct compiler *compiler, claim_vec claims, placed_vec spawned) {
    struct directory directory = {0};
    EACH(const struct placed, placed, spawned)
        if (placed->id) list_object(&directory, placed->id, placed->interactable);
    size_t before = compiler->scope.problems->total;
    EACH(const struct claim, claim, claims)
        if (claim->layout) check_layout(compiler, claim, &directory);
    /* What no layout has is missing from each, so this would say the same again. */
    compiler_enter(compiler, (struct origin){NULL, "", -1}, false);
    if (compiler->scope.problems->total == before) check_anywhere(compiler, claims, &directory);
    directory_free(&directory);
}

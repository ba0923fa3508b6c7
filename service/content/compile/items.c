/* Compiles items and effects. */
#include "content/compile/compiler.h"

static struct modifier compile_modifier(struct compiler *compiler, const cJSON *member) {
    return (struct modifier){compiler_find_attribute(compiler, member->string, member),
                             member->valuedouble};
}

void compile_effect(struct compiler *compiler, struct effect *effect) {
    const cJSON *json = effect->definition.source;
    effect->tags = compile_texts(compiler, json_get(json, "tags"));
    COMPILE_VALID(compiler, effect->add, json_get(json, "add"), compile_modifier);
    effect->duration_ms = json_integer(json, "duration_ms", 0);
    effect->interactor = compile_overrides(compiler, json_get(json, "interactor"));
}

static const struct effect *effect_at(struct compiler *compiler, const cJSON *json,
                                      const char *key) {
    return compiler_find(compiler, COLLECTION_EFFECTS, json_get(json, key), ARCHIVED_REFUSED);
}

void compile_item(struct compiler *compiler, struct item *item) {
    const cJSON *json = item->definition.source;
    item->name = json_text(json, "name", item->definition.id);
    item->type = json_text(json, "type", "salvage");
    item->weight_g = llround(json_number(json, "weight_kg", 0) * 1000);
    item->stack = (int)json_integer(json, "stack", 1);
    item->charges = (int)json_integer(json, "charges", CHARGES_UNLIMITED);
    item->tags = compile_texts(compiler, json_get(json, "tags"));
    item->held_effect = effect_at(compiler, json, "held_effect");
    item->carried_effect = effect_at(compiler, json, "carried_effect");
    item->active_effect = effect_at(compiler, json, "active_effect");
    if (!item->definition.archived) compiler_check_client_json(compiler, json_get(json, "props"));
}

static const struct item_use *compile_use(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    size_t faults = compiler->scope.faults;
    struct item_use *use = ARENA_NEW(compiler->arena, struct item_use, 1);
    use->has_blocked_tags = json_get(json, "blocked_tags");
    use->blocked_tags = compile_texts(compiler, json_get(json, "blocked_tags"));
    use->usable = compile_conditions(compiler, json_get(json, "usable"));
    use->actions = compile_actions(compiler, json_get(json, "actions"));
    use->cooldown_ms = json_integer(json, "cooldown_ms", 0);
    use->toggle = json_bool(json, "toggle", false);
    use->consumed = json_bool(json, "consumed", false);
    return compiler_drop_faults(compiler, faults) ? NULL : use;
}

void compile_item_behaviour(struct compiler *compiler, struct item *item) {
    item->use = compile_use(compiler, json_get(item->definition.source, "use"));
    struct placed ground = compile_ground(compiler, item);
    item->ground = arena_copy(compiler->arena, &ground, sizeof ground);
}

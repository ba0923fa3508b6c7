/* Compiles items and effects. */
#include "content/compile/compiler.h"

enum { SPOIL_STEPS_MAX = 16 };

static struct modifier compile_modifier(struct compiler *compiler, const cJSON *member) {
    const struct attribute *attribute = compiler_find_attribute(compiler, member->string, member);
    if (attribute && attribute->ledger)
        compiler_fault(compiler, member, "\"%s\" is a currency, which no effect modifies.",
                       attribute->id);
    return (struct modifier){attribute, member->valuedouble};
}

static struct modifier compile_max_modifier(struct compiler *compiler, const cJSON *member) {
    struct modifier modifier = compile_modifier(compiler, member);
    if (modifier.attribute && !modifier.attribute->ledger && isinf(modifier.attribute->max))
        compiler_fault(compiler, member, "\"%s\" has no maximum to move.", member->string);
    return modifier;
}

void compile_effect(struct compiler *compiler, struct effect *effect) {
    const cJSON *json = effect->definition.source;
    effect->tags = compile_texts(compiler, json_get(json, "tags"));
    COMPILE_VALID(compiler, effect->add, json_get(json, "add"), compile_modifier);
    COMPILE_VALID(compiler, effect->add_max, json_get(json, "add_max"), compile_max_modifier);
    effect->show = json_bool(json, "show", false);
    effect->duration_ms = json_integer(json, "duration_ms", 0);
    effect->interactor = compile_overrides(compiler, json_get(json, "interactor"));
}

void compile_effect_behaviour(struct compiler *compiler, struct effect *effect) {
    effect->player_object =
        compile_player_object(compiler, json_get(effect->definition.source, "interactable"));
}

static const struct effect *effect_at(struct compiler *compiler, const cJSON *json,
                                      const char *key) {
    return compiler_find(compiler, COLLECTION_EFFECTS, json_get(json, key), ARCHIVED_REFUSED);
}

static struct section_effect compile_section_effect(struct compiler *compiler,
                                                    const cJSON *member) {
    compiler_find_section(compiler, compiler->catalogue->sections, member->string, member);
    return (struct section_effect){
        member->string, compiler_find(compiler, COLLECTION_EFFECTS, member, ARCHIVED_REFUSED)};
}

static void compile_item_vars(struct compiler *compiler, struct item *item, const cJSON *json) {
    item->vars = compile_vars(compiler, (var_list){0}, json_get(json, "vars"));
    JSON_EACH(var, json_get(json, "vars"))
        if (text_equal(var->string, VAR_CHARGES) || text_equal(var->string, VAR_COUNT))
            compiler_fault(compiler, var, "Every item has \"%s\" already.", var->string);
    item->show = compile_texts(compiler, json_get(json, "show"));
    JSON_EACH(name, json_get(json, "show"))
        compiler_check_item_var(compiler, item, name->valuestring, name);
}

void compile_item(struct compiler *compiler, struct item *item) {
    const cJSON *json = item->definition.source;
    item->name = json_text(json, "name", item->definition.id);
    item->type = json_text(json, "type", "salvage");
    item->weight_g = llround(json_number(json, "weight_kg", 0) * 1000);
    item->value = json_number(json, "value", 0);
    item->stack = (int)json_integer(json, "stack", 1);
    item->charges = (int)json_integer(json, "charges", CHARGES_UNLIMITED);
    item->tags = compile_texts(compiler, json_get(json, "tags"));
    item->held_effect = effect_at(compiler, json, "held_effect");
    item->carried_effect = effect_at(compiler, json, "carried_effect");
    item->active_effect = effect_at(compiler, json, "active_effect");
    COMPILE_VALID(compiler, item->section_effects, json_get(json, "section_effects"),
                  compile_section_effect);
    compile_item_vars(compiler, item, json);
    item->sections = compile_sections(compiler, json);
    if (item->sections.count && item->stack > 1)
        compiler_fault(compiler, json_get(json, "stack"),
                       "An item that holds others does not stack.");
    if (!item->definition.archived) compiler_check_client_json(compiler, json_get(json, "props"));
}

static struct item_target compile_target(const cJSON *json) {
    static const char *const kinds[] = {
        [TARGET_ANY] = "any", [TARGET_PLAYER] = "player", [TARGET_OBJECT] = "object"};
    return (struct item_target){COMPILE_WORD(json, "kind", kinds, TARGET_ANY),
                                json_bool(json, "required", false), json_get(json, "reach_m"),
                                json_number(json, "reach_m", 0)};
}

static const struct item_use *compile_use(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    size_t faults = compiler->scope.faults;
    struct item_use *use = ARENA_NEW(compiler->arena, struct item_use, 1);
    int64_t duration_ms = json_integer(json, "duration_ms", 0);
    use->option = (struct option){.id = "use",
                                  .base = {.duration_ms = duration_ms, .commit_ms = duration_ms},
                                  .cancel_on = compile_interrupts(json),
                                  .ask = compile_ask(compiler, json),
                                  .fingerprint = json_hash(json)};
    use->target = compile_target(json_get(json, "target"));
    use->has_blocked_tags = json_get(json, "blocked_tags");
    use->blocked_tags = compile_texts(compiler, json_get(json, "blocked_tags"));
    use->usable = compile_conditions(compiler, json_get(json, "usable"));
    use->actions = compile_actions(compiler, json_get(json, "actions"));
    use->cooldown_ms = json_integer(json, "cooldown_ms", 0);
    use->toggle = json_bool(json, "toggle", false);
    use->consumed = json_bool(json, "consumed", false);
    compiler->scope.request = (struct request_scope){0};
    return compiler_drop_faults(compiler, faults) ? NULL : use;
}

/* What is stored catches up when it loads, a step at a time, so the steps must end. */
static void check_spoiling_ends(struct compiler *compiler, const cJSON *into) {
    const cJSON *next = into;
    for (int steps = 0; next && steps < SPOIL_STEPS_MAX; steps++) {
        const struct item *item = catalogue_item(compiler->catalogue, next->valuestring);
        next = item ? json_get(json_get(item->definition.source, "spoil"), "into") : NULL;
    }
    if (next)
        compiler_fault(
            compiler, into,
            "These items spoil into one another in a circle, or more than %d times over.",
            SPOIL_STEPS_MAX);
}

static struct spoil compile_spoil(struct compiler *compiler, const cJSON *json) {
    size_t faults = compiler->scope.faults;
    struct spoil spoil = {
        json_integer(json, "after_ms", 0),
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "into"), ARCHIVED_REFUSED),
        compile_actions(compiler, json_get(json, "actions"))};
    check_spoiling_ends(compiler, json_get(json, "into"));
    return compiler_drop_faults(compiler, faults) ? (struct spoil){0} : spoil;
}

void compile_item_behaviour(struct compiler *compiler, struct item *item) {
    const cJSON *json = item->definition.source;
    compiler->scope.item = item;
    item->use = compile_use(compiler, json_get(json, "use"));
    item->spoil = compile_spoil(compiler, json_get(json, "spoil"));
    compiler->scope.item = NULL;
    compile_section_behaviour(compiler, item->sections, json);
    struct placed ground = compile_ground(compiler, item);
    item->ground = arena_copy(compiler->arena, &ground, sizeof ground);
}

#include "base/text.h"
#include "content/compile/compiler.h"

struct quantity compile_quantity(struct compiler *compiler, const cJSON *json) {
    static const char *const scopes[] = {[QUANTITY_OBJECT_VAR] = "object",
                                         [QUANTITY_ROOM_VAR] = "room",
                                         [QUANTITY_PLAYER_VAR] = "player"};
    compiler_check_either(compiler, json, "attribute", "var");
    const cJSON *attribute = json_get(json, "attribute");
    struct quantity quantity = {.kind = COMPILE_WORD(json, "scope", scopes, QUANTITY_OBJECT_VAR),
                                .name = json_text(json, "var", NULL)};
    if (attribute) {
        quantity = (struct quantity){.kind = QUANTITY_ATTRIBUTE, .name = attribute->valuestring};
        compiler_find_attribute(compiler, quantity.name, attribute);
        if (json_get(json, "scope"))
            compiler_fault(compiler, json_get(json, "scope"), "Only a \"var\" has a scope.");
    }
    if (quantity.kind == QUANTITY_OBJECT_VAR && quantity.name)
        quantity.object = compiler_need(compiler, NEED_OBJECT, json, "object");
    else if (json_get(json, "object"))
        compiler_fault(compiler, json_get(json, "object"),
                       "Only a \"var\" with the scope \"object\" has an object.");
    return quantity;
}

struct script_use compile_script_use(struct compiler *compiler, const cJSON *json) {
    return (struct script_use){
        compiler_find(compiler, COLLECTION_SCRIPTS, json_get(json, "script"), ARCHIVED_REFUSED),
        json_get(json, "params")};
}

static bool read_optional(const cJSON *json, const char *key, double *number) {
    *number = json_number(json, key, 0);
    return json_get(json, key);
}

static void read_has_tag(__attribute__((unused)) struct compiler *compiler, const cJSON *json,
                         struct condition *condition) {
    condition->tag = json_text(json, "tag", NULL);
}

static void read_has_item(struct compiler *compiler, const cJSON *json,
                          struct condition *condition) {
    compiler_check_either(compiler, json, "item", "tag");
    condition->item =
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_ALLOWED);
    condition->tag = json_text(json, "tag", NULL);
    condition->count = (int)json_integer(json, "count", 1);
}

static void read_compare(struct compiler *compiler, const cJSON *json,
                         struct condition *condition) {
    condition->quantity = compile_quantity(compiler, json);
    condition->has_below = read_optional(json, "below", &condition->below);
    condition->has_at_least = read_optional(json, "at_least", &condition->at_least);
    condition->has_equals = read_optional(json, "equals", &condition->equals);
    if (!condition->has_below && !condition->has_at_least && !condition->has_equals)
        compiler_fault(compiler, json, "Give \"below\", \"at_least\" or \"equals\".");
}

static void read_state(struct compiler *compiler, const cJSON *json, struct condition *condition) {
    condition->object = compiler_need(compiler, NEED_STATE, json, "object");
    condition->state = json_text(json, "state", NULL);
}

static void read_distance(struct compiler *compiler, const cJSON *json,
                          struct condition *condition) {
    condition->object = compiler_need(compiler, NEED_OBJECT, json, "object");
    condition->max_m = json_number(json, "max_m", 0);
}

static void read_sight(struct compiler *compiler, const cJSON *json, struct condition *condition) {
    condition->object = compiler_need(compiler, NEED_OBJECT, json, "object");
    condition->has_from_height = read_optional(json, "from_height_m", &condition->from_height_m);
    condition->has_to_height = read_optional(json, "to_height_m", &condition->to_height_m);
}

static void read_group(struct compiler *compiler, const cJSON *json, struct condition *condition) {
    condition->of = compile_conditions(compiler, json_get(json, "of"));
}

static void read_client(__attribute__((unused)) struct compiler *compiler, const cJSON *json,
                        struct condition *condition) {
    condition->name = json_text(json, "name", NULL);
}

static void read_script(struct compiler *compiler, const cJSON *json, struct condition *condition) {
    condition->script = compile_script_use(compiler, json);
}

static const struct {
    const char *name;
    void (*read)(struct compiler *compiler, const cJSON *json, struct condition *condition);
} types[CONDITION_TYPE_COUNT] = {
    [CONDITION_HAS_TAG] = {"has_tag", read_has_tag},
    [CONDITION_HAS_ITEM] = {"has_item", read_has_item},
    [CONDITION_COMPARE] = {"compare", read_compare},
    [CONDITION_STATE] = {"state", read_state},
    [CONDITION_DISTANCE] = {"distance", read_distance},
    [CONDITION_SIGHT] = {"sight", read_sight},
    [CONDITION_ANY] = {"any", read_group},
    [CONDITION_ALL] = {"all", read_group},
    [CONDITION_CLIENT] = {"client", read_client},
    [CONDITION_SCRIPT] = {"script", read_script},
};

const char *condition_type_name(enum condition_type type) {
    return types[type].name;
}

static struct condition compile_condition(struct compiler *compiler, const cJSON *json) {
    struct condition condition = {.negated = json_bool(json, "not", false),
                                  .validate = json_bool(json, "validate", true),
                                  .secret = json_bool(json, "secret", false),
                                  .reason_tag = json_text(json, "reason_tag", NULL),
                                  .verb = json_text(json, "verb", NULL)};
    const char *name = json_text(json, "type", NULL);
    while (!text_equal(types[condition.type].name, name)) condition.type++;
    types[condition.type].read(compiler, json, &condition);
    return condition;
}

condition_list compile_conditions(struct compiler *compiler, const cJSON *array) {
    condition_list conditions;
    COMPILE_ALL(compiler, conditions, array, compile_condition);
    return conditions;
}

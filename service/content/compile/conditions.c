/* Compiles conditions. The rows of CONDITION_TYPES say how each is read. The functions here are
 * those that the rows name, for fields that are not plain or that depend on each other. */
#include "content/compile/fields.h"

struct script_ref compile_script_ref(struct compiler *compiler, const cJSON *json) {
    return (struct script_ref){
        compiler_find(compiler, COLLECTION_SCRIPTS, json_get(json, "script"), ARCHIVED_REFUSED),
        json_get(json, "params")};
}

static void read_stacks(struct compiler *compiler, const cJSON *json, void *target) {
    struct condition *condition = target;
    if (!json_get(json, "instance") && !json_get(json, "where") && !json_get(json, "in"))
        compiler_check_either(compiler, json, "item", "tag");
    condition->filter = compile_filter(compiler, json);
    condition->in = compile_source(compiler, json_get(json, "in"));
}

static void read_quantity(struct compiler *compiler, const cJSON *json, void *target) {
    ((struct condition *)target)->quantity = compile_quantity(compiler, json);
}

static void check_some_bound(struct compiler *compiler, const cJSON *json, UNUSED void *target) {
    if (!json_get(json, "below") && !json_get(json, "at_least") && !json_get(json, "equals"))
        compiler_fault(compiler, json, "Give \"below\", \"at_least\" or \"equals\".");
}

static void read_group(struct compiler *compiler, const cJSON *json, void *target) {
    ((struct condition *)target)->of = compile_conditions(compiler, json_get(json, "of"));
}

static void read_script(struct compiler *compiler, const cJSON *json, void *target) {
    ((struct condition *)target)->script = compile_script_ref(compiler, json);
}

#define FIELDS_OF struct condition
#define AS_FIELDS(constant, name, ...)                                                             \
    {name, CONTENT_SCHEMA(name "_condition"), FIELD_LIST(__VA_ARGS__)},
const struct typed_fields condition_fields[] = {CONDITION_TYPES(AS_FIELDS)};

const char *condition_type_name(enum condition_type type) {
    return condition_fields[type].name;
}

static struct condition compile_condition(struct compiler *compiler, const cJSON *json) {
    struct condition condition = {.negated = json_bool(json, "not", false),
                                  .validate = json_bool(json, "validate", true),
                                  .secret = json_bool(json, "secret", false),
                                  .who = compile_who(json),
                                  .reason_tag = json_text(json, "reason_tag", NULL),
                                  .verb = json_text(json, "verb", NULL)};
    condition.type = fields_find_type(condition_fields, CONDITION_TYPE_COUNT, json);
    const struct typed_fields *type = &condition_fields[condition.type];
    fields_read(compiler, type->fields, type->schema, json, &condition);
    return condition;
}

condition_list compile_conditions(struct compiler *compiler, const cJSON *array) {
    condition_list conditions;
    COMPILE_ALL(compiler, conditions, array, compile_condition);
    return conditions;
}

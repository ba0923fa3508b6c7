#include "base/suggestion.h"
#include "base/text.h"
#include "json/schema_tree.h"
#include "json/writer.h"

/* A value and the way to it. The path is only written out for a fault. */
struct node {
    const struct node *parent;
    const cJSON *value;
    const char *key;
    size_t index;
};

struct checker {
    const char *root_path;
    struct problems *problems; /* NULL while only trying an alternative. */
    size_t faults;
    bool params_allowed, converts_empties;
    schema_visitor *visit;
    void *context;
};

static void check(struct checker *checker, const struct schema *schema, const struct node *node);

static void add_path(struct buffer *path, const struct node *node) {
    if (!node->parent) return;
    add_path(path, node->parent);
    path_add_step(path, node->key, node->index);
}

/* Whether a fault's words would be kept, and so are worth working out. */
static bool keeps_messages(const struct checker *checker) {
    return checker->problems && checker->problems->total < PROBLEMS_KEPT_MAX;
}

static PRINTF_LIKE(3) void fault(struct checker *checker, const struct node *node,
                                 const char *format, ...) {
    checker->faults++;
    if (!keeps_messages(checker)) {
        if (checker->problems) checker->problems->total++;
        return;
    }
    char message[512];
    TEXT_FORMAT_ARGUMENTS(message, format);
    struct buffer path = {0};
    buffer_add_text(&path, checker->root_path);
    add_path(&path, node);
    problems_add(checker->problems, buffer_text(&path), "%s", message);
    buffer_free(&path);
}

static enum json_type type_of(const cJSON *value) {
    if (cJSON_IsNumber(value)) return json_is_integer(value) ? AS_INTEGER : AS_NUMBER;
    if (cJSON_IsString(value)) return AS_STRING;
    if (cJSON_IsObject(value)) return AS_OBJECT;
    if (cJSON_IsArray(value)) return AS_ARRAY;
    return cJSON_IsBool(value) ? AS_BOOLEAN : AS_NULL;
}

static bool type_fits(unsigned types, const cJSON *value) {
    if (types & 1u << AS_NUMBER) types |= 1u << AS_INTEGER;
    return !types || types & 1u << type_of(value);
}

/* Adds nothing for a schema that names no fields. */
static void add_field_names(struct buffer *text, const char *lead, const cJSON *properties) {
    JSON_EACH(property, properties)
        buffer_format(text, "%s%s%s", property == properties->child ? lead : ", ", property->string,
                      property->next ? "" : ".");
}

static const cJSON *properties_of(const struct checker *checker, const struct schema *schema) {
    return schema && keeps_messages(checker) ? json_get(schema->source, "properties") : NULL;
}

/* `schema` is NULL for a value that is none of several alternatives. */
static void wrong_type(struct checker *checker, const struct schema *schema, unsigned types,
                       const struct node *node) {
    static const char *const names[] = {"null", "true or false", "a number", "a whole number",
                                        "text", "a list",        "an object"};
    struct buffer wanted = {0};
    for (size_t type = 0; keeps_messages(checker) && type < COUNT_OF(names); type++)
        if (types & 1u << type)
            buffer_format(&wanted, "%s%s", wanted.size ? " or " : "", names[type]);
    if (cJSON_IsNumber(node->value))
        buffer_format(&wanted, ", not %.15g.", node->value->valuedouble);
    else
        buffer_format(&wanted, ", not %s.", names[type_of(node->value)]);
    add_field_names(&wanted, " Its fields are ", properties_of(checker, schema));
    fault(checker, node, "Expected %s", buffer_text(&wanted));
    buffer_free(&wanted);
}

/* Gathers what a value could have been, for the message that says it was none of them. */
struct expected {
    struct buffer list;
    struct suggestion suggestion;
};

static void expected_add(struct expected *expected, const cJSON *choice) {
    if (expected->list.size) buffer_add_text(&expected->list, ", ");
    write_json(&(struct writer){.out = &expected->list}, NULL, choice);
    if (expected->suggestion.written && cJSON_IsString(choice))
        suggestion_offer(&expected->suggestion, choice->valuestring);
}

static void not_as_expected(struct checker *checker, struct expected *expected,
                            const struct node *node) {
    const char *list = buffer_text(&expected->list);
    fault(checker, node, "Expected %s%s.%s", strchr(list, ',') ? "one of " : "", list,
          suggestion_sentence(&expected->suggestion));
    buffer_free(&expected->list);
}

/* The choices are `first` and its siblings up to `end`. */
static void check_choices(struct checker *checker, const cJSON *first, const cJSON *end,
                          const struct node *node) {
    for (const cJSON *choice = first; choice != end; choice = choice->next)
        if (cJSON_Compare(choice, node->value, true)) return;
    struct expected expected = {.suggestion.written = cJSON_GetStringValue(node->value)};
    for (const cJSON *choice = first; choice != end && keeps_messages(checker);
         choice = choice->next)
        expected_add(&expected, choice);
    not_as_expected(checker, &expected, node);
}

static void check_number(struct checker *checker, const struct schema *schema,
                         const struct node *node) {
    double number = node->value->valuedouble;
    if (number < schema->value.least)
        fault(checker, node, "Expected at least %.15g, not %.15g.", schema->value.least, number);
    else if (number <= schema->above)
        fault(checker, node, "Expected more than %.15g, not %.15g.", schema->above, number);
    else if (number > schema->value.most)
        fault(checker, node, "Expected at most %.15g, not %.15g.", schema->value.most, number);
}

static bool check_size(struct checker *checker, struct bounds bounds, size_t size, const char *unit,
                       const struct node *node) {
    if (size >= bounds.least && size <= bounds.most) return true;
    bool too_few = size < bounds.least;
    double limit = too_few ? bounds.least : bounds.most;
    const char *side = bounds.least == bounds.most ? "" : too_few ? "at least " : "at most ";
    fault(checker, node, "Expected %s%.0f %s%s, not %zu.", side, limit, unit, limit == 1 ? "" : "s",
          size);
    return false;
}

static void check_string(struct checker *checker, const struct schema *schema,
                         const struct node *node) {
    const char *text = node->value->valuestring;
    size_t length = 0;
    for (const char *at = text; *at; at++) length += (*at & 0xC0) != 0x80;
    if (!check_size(checker, schema->length, length, "character", node)) return;
    if (!schema->pattern || regexec(schema->pattern, text, 0, NULL, 0) == 0) return;
    char shown[72];
    text_copy(shown, sizeof shown, text);
    const char *description = json_text(schema->source, "description", NULL);
    if (description)
        fault(checker, node, "\"%s\" is not allowed. %s", shown, description);
    else
        fault(checker, node, "\"%s\" does not match %s.", shown,
              json_text(schema->source, "pattern", ""));
}

static void check_array(struct checker *checker, const struct schema *schema,
                        const struct node *node) {
    size_t count = (size_t)cJSON_GetArraySize(node->value), index = 0;
    if (!check_size(checker, schema->item_count, count, "element", node)) return;
    JSON_EACH(element, node->value) {
        struct node inner = {node, element, NULL, index++};
        if (schema->items) check(checker, schema->items, &inner);
        if (!schema->unique_items) continue;
        const cJSON *first = node->value->child;
        while (first != element && !cJSON_Compare(first, element, true)) first = first->next;
        if (first != element) fault(checker, &inner, "This is already in the list.");
    }
}

static void unknown_field(struct checker *checker, const struct schema *schema,
                          const struct node *node) {
    struct suggestion suggestion = {.written = node->key};
    const cJSON *properties = properties_of(checker, schema);
    JSON_EACH(property, properties) suggestion_offer(&suggestion, property->string);
    char shown[72];
    text_copy(shown, sizeof shown, node->key);
    struct buffer hint = {0};
    buffer_add_text(&hint, suggestion_sentence(&suggestion));
    if (!hint.size) add_field_names(&hint, " Those here are ", properties);
    fault(checker, node, "Unknown field \"%s\".%s", shown, buffer_text(&hint));
    buffer_free(&hint);
}

static void missing_field(struct checker *checker, const struct node *node, const char *key) {
    fault(checker, &(struct node){node, NULL, key, 0}, "The field \"%s\" is required.", key);
}

static void check_object(struct checker *checker, const struct schema *schema,
                         const struct node *node) {
    size_t count = (size_t)cJSON_GetArraySize(node->value);
    if (!check_size(checker, schema->member_count, count, "field", node)) return;
    JSON_EACH(member, node->value) {
        struct node inner = {node, member, member->string, 0};
        if (schema->member_names) {
            cJSON name = {.type = cJSON_String, .valuestring = member->string};
            check(checker, schema->member_names, &(struct node){node, &name, member->string, 0});
        }
        const struct schema *property = map_get(&schema->properties, member->string);
        if (!property) property = schema->other_members;
        if (property)
            check(checker, property, &inner);
        else if (schema->closed)
            unknown_field(checker, schema, &inner);
    }
    JSON_EACH(key, schema->required)
        if (!json_get(node->value, key->valuestring))
            missing_field(checker, node, key->valuestring);
}

/* What a schema that is only a reference stands for. */
static const struct schema *follow_references(const struct schema *schema) {
    while (schema->all_of.count == 1 && !schema->types && !schema->properties.count &&
           !schema->constant)
        schema = schema->all_of.at[0];
    return schema;
}

static const cJSON *constant_of(const struct schema *branch, const char *key) {
    const struct schema *property = map_get(&follow_references(branch)->properties, key);
    return property ? follow_references(property)->constant : NULL;
}

/* The property that tells the branches apart, or NULL. */
static const char *discriminator_of(schema_vec branches) {
    JSON_EACH(property, json_get(follow_references(branches.at[0])->source, "properties")) {
        size_t marked = 0;
        while (marked < branches.count && constant_of(branches.at[marked], property->string))
            marked++;
        if (marked == branches.count) return property->string;
    }
    return NULL;
}

static void check_discriminated(struct checker *checker, schema_vec branches, const char *key,
                                const struct node *node) {
    const cJSON *mark = json_get(node->value, key);
    if (!mark) {
        missing_field(checker, node, key);
        return;
    }
    EACH(const struct schema *, branch, branches) {
        if (!cJSON_Compare(constant_of(*branch, key), mark, true)) continue;
        check(checker, *branch, node);
        return;
    }
    struct expected expected = {.suggestion.written = cJSON_GetStringValue(mark)};
    if (keeps_messages(checker))
        EACH(const struct schema *, branch, branches)
            expected_add(&expected, constant_of(*branch, key));
    not_as_expected(checker, &expected, &(struct node){node, mark, key, 0});
}

/* The one branch that takes this type of value, or NULL if there are none or several. */
static const struct schema *only_branch_for(schema_vec branches, const cJSON *value) {
    const struct schema *only = NULL;
    EACH(const struct schema *, branch, branches) {
        if (!type_fits(follow_references(*branch)->types, value)) continue;
        if (only) return NULL;
        only = *branch;
    }
    return only;
}

/* If no branch fits, the faults told are those of the first that takes this type of value. */
static void check_any_branch(struct checker *checker, schema_vec branches,
                             const struct node *node) {
    /* A trial checks a value twice, which would double at each level of one that nests. */
    const struct schema *closest =
        node->value->child ? only_branch_for(branches, node->value) : NULL;
    if (closest) {
        check(checker, closest, node);
        return;
    }
    unsigned types = 0;
    EACH(const struct schema *, branch, branches) {
        const struct schema *meant = follow_references(*branch);
        if (meant->is_param && !checker->params_allowed) continue;
        struct checker trial = {.params_allowed = checker->params_allowed,
                                .converts_empties = checker->converts_empties};
        check(&trial, *branch, node);
        if (!trial.faults) {
            if (checker->visit) check(checker, *branch, node);
            return;
        }
        if (meant->is_param) continue;
        types |= meant->types;
        if (!closest && type_fits(meant->types, node->value)) closest = *branch;
    }
    if (closest)
        check(checker, closest, node);
    else
        wrong_type(checker, NULL, types, node);
}

/* In place, since cJSON can replace a value only through its parent, which is being walked. */
static void convert_if_empty(unsigned types, cJSON *value) {
    if (value->child || type_fits(types, value)) return;
    bool to_object = cJSON_IsArray(value) && types & 1u << AS_OBJECT;
    bool to_array = cJSON_IsObject(value) && types & 1u << AS_ARRAY;
    if (to_object || to_array) value->type ^= cJSON_Array | cJSON_Object;
}

static void check(struct checker *checker, const struct schema *schema, const struct node *node) {
    const cJSON *value = node->value;
    if (checker->converts_empties) convert_if_empty(schema->types, (cJSON *)value);
    if (!type_fits(schema->types, value)) {
        wrong_type(checker, schema, schema->types, node);
        return;
    }
    if (checker->visit) checker->visit(checker->context, schema->source, value);
    bool params_were_allowed = checker->params_allowed;
    checker->params_allowed |= schema->allows_params;

    if (schema->constant) check_choices(checker, schema->constant, schema->constant->next, node);
    if (schema->choices) check_choices(checker, schema->choices->child, NULL, node);
    if (cJSON_IsNumber(value)) check_number(checker, schema, node);
    if (cJSON_IsString(value)) check_string(checker, schema, node);
    if (cJSON_IsArray(value)) check_array(checker, schema, node);
    if (cJSON_IsObject(value)) check_object(checker, schema, node);

    EACH(const struct schema *, part, schema->all_of) check(checker, *part, node);
    if (schema->any_of.count) check_any_branch(checker, schema->any_of, node);
    if (schema->one_of.count) {
        const char *key = cJSON_IsObject(value) ? discriminator_of(schema->one_of) : NULL;
        if (key)
            check_discriminated(checker, schema->one_of, key, node);
        else
            check_any_branch(checker, schema->one_of, node);
    }
    checker->params_allowed = params_were_allowed;
}

bool schema_check(const struct schema *schema, const cJSON *value, const char *path,
                  struct problems *problems) {
    struct checker checker = {.root_path = path, .problems = problems};
    check(&checker, schema, &(struct node){.value = value});
    return checker.faults == 0;
}

void schema_walk(const struct schema *schema, const cJSON *value, schema_visitor *visit,
                 void *context) {
    struct checker checker = {.visit = visit, .context = context};
    check(&checker, schema, &(struct node){.value = value});
}

void schema_convert_empties(const struct schema *schema, cJSON *value) {
    check(&(struct checker){.converts_empties = true}, schema, &(struct node){.value = value});
}

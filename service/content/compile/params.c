/* Fills in params: copies an interactable's JSON with a value in place of each "$name". */
#include "content/compile/compiler.h"

#include <ctype.h>

/* Each distinct set of params copies its interactable. This is some hundreds of megabytes. */
enum { VALUES_COPIED_MAX = 4000000 };

bool params_is_mention(const cJSON *value) {
    const char *text = cJSON_GetStringValue(value);
    if (!text || *text++ != '$' || !*text || isdigit((unsigned char)*text)) return false;
    while (isalnum((unsigned char)*text) || *text == '_') text++;
    return !*text;
}

static bool mentions_param(const cJSON *value) {
    JSON_EACH(member, value)
        if (mentions_param(member)) return true;
    return params_is_mention(value);
}

static const cJSON *value_of(struct compiler *compiler, const cJSON *mention, const cJSON *params) {
    const char *name = mention->valuestring + 1;
    const cJSON *value = json_get(params, name);
    if (!value) {
        struct suggestion suggestion = {.written = name};
        JSON_EACH(param, params) suggestion_offer(&suggestion, param->string);
        compiler_fault(compiler, mention, "There is no param \"%s\".%s", name,
                       suggestion_sentence(&suggestion));
    } else if (mentions_param(value)) {
        compiler_fault(compiler, mention, "The param \"%s\" cannot stand for another.", name);
        return NULL;
    }
    return value;
}

static cJSON *filled_copy(struct compiler *compiler, const cJSON *value, const cJSON *params,
                          int depth) {
    bool supplied = params_is_mention(value);
    if (supplied) value = value_of(compiler, value, params);
    if (!value) return cJSON_CreateNull();
    compiler_count_copy(compiler, value, false);
    if (depth >= JSON_DEPTH_MAX || ++compiler->values_copied > VALUES_COPIED_MAX ||
        compiler_is_full(compiler)) {
        if (!compiler->scope.faults)
            compiler_fault(compiler, NULL, "Filling in params makes the content too large.");
        return cJSON_CreateNull();
    }
    cJSON *copy = cJSON_Duplicate(value, false);
    if (supplied && cJSON_IsString(copy)) VEC_PUSH(compiler->from_params, copy);
    JSON_EACH(member, value)
        json_add(copy, member->string, filled_copy(compiler, member, params, depth + 1));
    return copy;
}

const cJSON *params_fill_in(struct compiler *compiler, const cJSON *source, const cJSON *params) {
    if (!mentions_param(source)) return source;
    struct scope *scope = &compiler->scope;
    const cJSON *filled = compiler_own(compiler, filled_copy(compiler, source, params, 0));
    if (scope->faults) return NULL;
    struct problems ignored = {0};
    bool fits = schema_check(schema_find(CONTENT_SCHEMA("interactable")), filled,
                             origin_path(compiler->arena, scope->origin, source),
                             scope->tolerant ? &ignored : scope->problems);
    problems_free(&ignored);
    scope->faults += !fits;
    return fits ? filled : NULL;
}

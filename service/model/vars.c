#include "model/vars.h"

#include "base/hash.h"
#include "base/text.h"

bool scalars_equal(struct scalar a, struct scalar b) {
    return a.text || b.text ? text_equal(a.text, b.text) : a.number == b.number;
}

const struct var *vars_find(var_list vars, const char *name) {
    EACH(const struct var, var, vars)
        if (text_equal(var->name, name)) return var;
    return NULL;
}

bool vars_equal(var_list a, var_list b) {
    if (a.count != b.count) return false;
    for (size_t i = 0; a.at != b.at && i < a.count; i++)
        if (!text_equal(a.at[i].name, b.at[i].name) || !scalars_equal(a.at[i].value, b.at[i].value))
            return false;
    return true;
}

uint64_t vars_hash(uint64_t seed, var_list vars) {
    EACH(const struct var, var, vars) {
        seed = hash_text(seed, var->name);
        /* Adding zero makes -0 into 0, as saving it does. */
        seed = var->value.text ? hash_text(seed, var->value.text)
                               : hash_number(seed, var->value.number + 0.0);
    }
    return seed;
}

var_list vars_with(struct arena *arena, var_list vars, struct var var) {
    struct var *copy = ARENA_NEW(arena, struct var, vars.count + 1);
    size_t count = 0;
    EACH(const struct var, old, vars)
        if (strcmp(old->name, var.name) < 0) copy[count++] = *old;
    copy[count++] = var;
    EACH(const struct var, old, vars)
        if (strcmp(old->name, var.name) > 0) copy[count++] = *old;
    return (var_list){copy, count};
}

size_t vars_size(var_list vars) {
    size_t size = vars.count * sizeof *vars.at;
    EACH(const struct var, var, vars)
        size += strlen(var->name) + 1 + (var->value.text ? strlen(var->value.text) + 1 : 0);
    return size;
}

static const char *append_text(char **end, const char *text) {
    if (!text) return NULL;
    char *copy = *end;
    *end = stpcpy(copy, text) + 1;
    return copy;
}

var_list vars_copy_to(void *to, var_list vars) {
    struct var *copy = to;
    char *end = (char *)(copy + vars.count);
    for (size_t i = 0; i < vars.count; i++) {
        copy[i].name = append_text(&end, vars.at[i].name);
        copy[i].value.number = vars.at[i].value.number;
        copy[i].value.text = append_text(&end, vars.at[i].value.text);
    }
    return (var_list){copy, vars.count};
}

var_list vars_copy(struct arena *arena, var_list vars) {
    return vars.count ? vars_copy_to(arena_alloc(arena, vars_size(vars)), vars) : (var_list){0};
}

void write_scalar(struct writer *writer, const char *key, struct scalar value) {
    if (value.text)
        write_text(writer, key, value.text);
    else
        write_number(writer, key, value.number);
}

void write_vars(struct writer *writer, const char *key, var_list vars) {
    write_object(writer, key);
    EACH(const struct var, var, vars) write_scalar(writer, var->name, var->value);
    write_object_end(writer);
}

struct scalar scalar_from_json(const cJSON *json) {
    return cJSON_IsString(json) ? (struct scalar){.text = json->valuestring}
                                : (struct scalar){json->valuedouble};
}

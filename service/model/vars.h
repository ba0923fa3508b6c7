/* Variables: named values that content sets and reads, on items, objects, rooms and players. */
#pragma once

#include "base/arena.h"
#include "json/writer.h"

enum { VAR_TEXT_BYTES_MAX = 256 };

/* A number, unless it has a text. */
struct scalar {
    double number;
    const char *text;
};

struct var {
    const char *name;
    struct scalar value;
};
typedef LIST(const struct var) var_list;

bool scalars_equal(struct scalar a, struct scalar b);

/* NULL when there is none. */
const struct var *vars_find(var_list vars, const char *name);
/* These two go by order as well. An instance keeps its variables in order of name. */
bool vars_equal(var_list a, var_list b);
uint64_t vars_hash(uint64_t seed, var_list vars);

/* A copy of a list in order of name, with this one set. It borrows the strings. */
var_list vars_with(struct arena *arena, var_list vars, struct var var);
/* A copy with its strings, in one block at `to`, which must have vars_size() bytes. */
size_t vars_size(var_list vars);
var_list vars_copy_to(void *to, var_list vars);
var_list vars_copy(struct arena *arena, var_list vars);

/* As a JSON object, with numbers in full. */
void write_scalar(struct writer *writer, const char *key, struct scalar value);
void write_vars(struct writer *writer, const char *key, var_list vars);
/* From a JSON number or string, which it borrows. */
struct scalar scalar_from_json(const cJSON *json);

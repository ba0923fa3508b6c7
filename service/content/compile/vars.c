/* Compiles the variables that definitions declare, and those that new items and objects are given.
 */
#include "content/compile/compiler.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct var *)a)->name, ((const struct var *)b)->name);
}

var_list compile_vars(struct compiler *compiler, var_list base, const cJSON *json) {
    if (!json) return base;
    size_t count = 0, most = base.count + (size_t)cJSON_GetArraySize(json);
    struct var *vars = ARENA_NEW(compiler->arena, struct var, most);
    EACH(const struct var, var, base)
        if (!json_get(json, var->name)) vars[count++] = *var;
    JSON_EACH(member, json)
        vars[count++] = (struct var){member->string, compile_value(compiler, member).constant};
    qsort(vars, count, sizeof *vars, compare_names);
    return (var_list){vars, count};
}

void compiler_check_item_var(struct compiler *compiler, const struct item *item, const char *name,
                             const cJSON *at) {
    if (vars_find(item->vars, name)) return;
    struct suggestion suggestion = {.written = name};
    EACH(const struct var, var, item->vars) suggestion_offer(&suggestion, var->name);
    compiler_fault(compiler, at, "The item \"%s\" has no variable \"%s\".%s", item->definition.id,
                   name, suggestion_sentence(&suggestion));
}

/* These are worked out as something is made, so they may be drawn. */
static struct value compile_starting_value(struct compiler *compiler, const cJSON *json) {
    bool could_draw = compiler->scope.may_draw;
    compiler->scope.may_draw = true;
    struct value value = compile_value(compiler, json);
    compiler->scope.may_draw = could_draw;
    return value;
}

struct value compile_count(struct compiler *compiler, const cJSON *json) {
    const cJSON *count = json_get(json, "count");
    return count ? compile_starting_value(compiler, count) : (struct value){.constant.number = 1};
}

static struct var_setting compile_setting(struct compiler *compiler, const cJSON *member) {
    return (struct var_setting){member->string, compile_starting_value(compiler, member)};
}

static struct value compile_charges(struct compiler *compiler, const struct item *item,
                                    const cJSON *json) {
    const cJSON *charges = json_get(json, "charges");
    return charges ? compile_starting_value(compiler, charges)
                   : (struct value){.constant.number = item->charges};
}

struct trait_settings compile_traits(struct compiler *compiler, const struct item *item,
                                     const cJSON *json) {
    if (!item) return (struct trait_settings){0};
    struct trait_settings traits = {compile_charges(compiler, item, json)};
    COMPILE_ALL(compiler, traits.vars, json_get(json, "vars"), compile_setting);
    JSON_EACH(member, json_get(json, "vars"))
        compiler_check_item_var(compiler, item, member->string, member);
    return traits;
}

void compile_placed_vars(struct compiler *compiler, struct placed *placed, const cJSON *json) {
    const struct item *item = placed->stack.item;
    const cJSON *vars = json_get(json, "vars");
    if (item) placed->stack.traits.charges = compile_charges(compiler, item, json);
    if (!vars) return;

    size_t most = (size_t)cJSON_GetArraySize(vars);
    LIST(struct var_setting) of_stack = {ARENA_NEW(compiler->arena, struct var_setting, most)},
                             computed = {ARENA_NEW(compiler->arena, struct var_setting, most)};
    cJSON *constants = compiler_own(compiler, cJSON_CreateObject());
    JSON_EACH(member, vars) {
        size_t faults = compiler->scope.faults;
        struct var_setting setting = compile_setting(compiler, member);
        if (compiler_drop_faults(compiler, faults) || compiler->scope.faults > faults) continue;
        if (item && vars_find(item->vars, setting.name))
            of_stack.at[of_stack.count++] = setting;
        else if (setting.value.formula)
            computed.at[computed.count++] = setting;
        else
            json_add(constants, member->string, cJSON_Duplicate(member, false));
    }
    placed->stack.traits.vars = (var_setting_list){of_stack.at, of_stack.count};
    placed->computed_vars = (var_setting_list){computed.at, computed.count};
    placed->vars = compile_vars(compiler, placed->vars, constants);
}

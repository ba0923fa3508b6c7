/* Compiles the tables that `roll` draws from. */
#include "content/compile/compiler.h"

/* The tables that led to the one being looked at, which is the last. */
struct chain {
    struct loot_table *tables[TABLE_DEPTH_MAX + 1];
    int count;
};

static bool find_depth(const struct catalogue *catalogue, struct chain *chain);

/* `json` is a row or an action of the last table. */
static bool follow(const struct catalogue *catalogue, struct chain *chain, const cJSON *json,
                   int *depth) {
    struct loot_table *next =
        (void *)catalogue_find(catalogue, COLLECTION_TABLES, json_text(json, "table", NULL));
    if (!next) return true;
    chain->tables[chain->count++] = next;
    if (chain->count > TABLE_DEPTH_MAX || !find_depth(catalogue, chain)) return false;
    chain->count--;
    *depth = MAX(*depth, next->depth + 1);
    return chain->count + next->depth <= TABLE_DEPTH_MAX;
}

/* False if it is too deep, as any circle is. The chain then shows how. It reads the JSON, since the
 * tables that it meets may not be compiled yet. */
static bool find_depth(const struct catalogue *catalogue, struct chain *chain) {
    struct loot_table *table = chain->tables[chain->count - 1];
    if (table->depth) return true;
    int depth = 1;
    JSON_EACH(row, json_get(table->definition.source, "rows")) {
        if (!follow(catalogue, chain, row, &depth)) return false;
        JSON_EACH(action, json_get(row, "actions"))
            if (!follow(catalogue, chain, action, &depth)) return false;
    }
    table->depth = depth;
    return true;
}

static void check_nesting(struct compiler *compiler, struct loot_table *table) {
    struct chain chain = {{table}, 1};
    if (find_depth(compiler->catalogue, &chain)) return;
    struct buffer names = {0};
    bool circle = false;
    for (int i = 0; i < chain.count && !circle; i++) {
        buffer_format(&names, "%s%s", i ? " > " : "", chain.tables[i]->definition.id);
        for (int earlier = 0; earlier < i; earlier++)
            circle |= chain.tables[earlier] == chain.tables[i];
    }
    const cJSON *rows = json_get(table->definition.source, "rows");
    if (circle)
        compiler_fault(compiler, rows, "These tables go round in a circle: %s.",
                       buffer_text(&names));
    else
        compiler_fault(compiler, rows, "These tables nest more than %d deep: %s.", TABLE_DEPTH_MAX,
                       buffer_text(&names));
    buffer_free(&names);
}

static void check_fields_agree(struct compiler *compiler, const struct loot_row *row,
                               const cJSON *json) {
    const cJSON *item = json_get(json, "item"), *table = json_get(json, "table"),
                *count = json_get(json, "count");
    if (item && table) compiler_fault(compiler, json, "Give \"item\" or \"table\", not both.");
    if (count && !item && !table)
        compiler_fault(compiler, count, "Only a row with an item or a table has this.");
    if (!item && (json_get(json, "charges") || json_get(json, "vars")))
        compiler_fault(compiler, json, "Only a row with an item has \"charges\" or \"vars\".");
    if (table && row->count.constant.number > ROLL_TIMES_MAX)
        compiler_fault(compiler, count, "A table is drawn from at most %d times.", ROLL_TIMES_MAX);
}

static struct loot_row compile_row(struct compiler *compiler, const cJSON *json) {
    const cJSON *weight = json_get(json, "weight");
    struct loot_row row = {
        .weight = weight ? compile_value(compiler, weight) : (struct value){.constant.number = 1},
        .when = compile_conditions(compiler, json_get(json, "when")),
        .item = compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_REFUSED),
        .table =
            compiler_find(compiler, COLLECTION_TABLES, json_get(json, "table"), ARCHIVED_REFUSED),
        .actions = compile_actions(compiler, json_get(json, "actions"))};
    row.count = compile_count(compiler, json);
    row.traits = compile_traits(compiler, row.item, json);
    check_fields_agree(compiler, &row, json);
    return row;
}

void compile_table(struct compiler *compiler, struct loot_table *table) {
    compiler->scope.request.unknown = true;
    COMPILE_VALID(compiler, table->rows, json_get(table->definition.source, "rows"), compile_row);
    check_nesting(compiler, table);
    compiler->draws = true;
}

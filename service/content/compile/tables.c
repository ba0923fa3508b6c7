/* Compiles the tables that `roll` draws from. */
#include "content/compile/compiler.h"

void compile_table(struct compiler *compiler, struct loot_table *table) {
    JSON_EACH(row, json_get(table->definition.source, "rows")) {
        compiler_find(compiler, COLLECTION_ITEMS, json_get(row, "item"), ARCHIVED_REFUSED);
        compiler_find(compiler, COLLECTION_TABLES, json_get(row, "table"), ARCHIVED_REFUSED);
    }
}

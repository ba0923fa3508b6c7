/* What has become of a stack: its row if it has one, and else what its last ledger entry says. */
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

/* The one record that the statement selects, with its strings in `arena`. False if there is none.
 */
static bool load_one(struct database *database, enum table_id table, struct statement *row,
                     struct arena *arena, struct record *record) {
    struct records found = {.arena = *arena};
    table_load(database, table, row, &found);
    *arena = found.arena;
    bool any = found.list.count;
    if (any) *record = found.list.at[0];
    VEC_FREE(found.list);
    return any;
}

struct stack_fate fate_find(struct ledger_index *index, const char *instance, struct arena *arena) {
    struct database *database = index->database;
    struct record record;
    if (load_one(database, TABLE_INSTANCES,
                 SQL(database, "SELECT * FROM instances WHERE id = ?", as_text(instance)), arena,
                 &record))
        return (struct stack_fate){FATE_EXISTS, record.instance};

    struct stack_fate fate = {FATE_UNKNOWN, {arena_text(arena, instance)}};
    if (!load_one(database, TABLE_LEDGER, index->indexes->last_entry(index, instance, false), arena,
                  &record))
        return fate;
    struct ledger_record last = record.ledger;
    fate.ended_ms = last.at_ms;
    if (text_equal(last.remakes, instance)) {
        fate.kind = FATE_REMADE;
        fate.successor = last.instance;
    } else if (last.kind == LEDGER_MERGE) {
        fate.kind = FATE_MERGED;
        fate.successor = last.other;
    } else if (last.kind == LEDGER_DESTROY) {
        fate.kind = FATE_DESTROYED;
        fate.stack = (struct instance_record){
            fate.stack.id, last.item, last.count, {CHARGES_UNRECORDED}, last.from};
    }
    return fate;
}

/* A destroy entry has no traits. They are in the last entry that set them or, if that has been
 * pruned, in what the audit starts from. */
static struct traits last_traits(struct ledger_index *index, const char *instance,
                                 struct arena *arena) {
    struct database *database = index->database;
    struct record entry;
    if (load_one(database, TABLE_LEDGER, index->indexes->last_entry(index, instance, true), arena,
                 &entry))
        return entry.ledger.traits;
    struct record opening = {.instance.traits.charges = CHARGES_UNRECORDED};
    load_one(database, TABLE_OPENING_TRAITS,
             SQL(database, "SELECT * FROM opening_traits WHERE instance = ?", as_text(instance)),
             arena, &opening);
    return opening.instance.traits;
}

struct stack_fate fate_with_traits(struct database *database, const struct ledger_indexes *indexes,
                                   const char *instance, struct arena *arena) {
    struct ledger_index index = {database, indexes};
    struct stack_fate fate = fate_find(&index, instance, arena);
    if (fate.kind == FATE_DESTROYED) fate.stack.traits = last_traits(&index, instance, arena);
    ledger_index_close(&index);
    return fate;
}

/* What has become of a stack: its row if it has one, and else what its last ledger entry says. */
#include "store/sqlite/internal.h"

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

static struct ledger_record entry_at(struct database *database, int64_t seq, struct arena *arena) {
    struct record record = {0};
    load_one(database, TABLE_LEDGER,
             SQL(database, "SELECT * FROM ledger WHERE seq = ?", as_integer(seq)), arena, &record);
    return record.ledger;
}

struct stack_fate fate_find(struct ledger_index *index, const char *instance, struct arena *arena) {
    struct database *database = index->database;
    struct record record;
    if (load_one(database, TABLE_INSTANCES,
                 SQL(database, "SELECT * FROM instances WHERE id = ?", as_text(instance)), arena,
                 &record))
        return (struct stack_fate){FATE_EXISTS, record.instance};

    struct stack_fate fate = {FATE_UNKNOWN, {arena_text(arena, instance)}};
    seq_vec seqs = ledger_index_find(index, instance)->seqs;
    if (!seqs.count) return fate;
    struct ledger_record last = entry_at(database, seqs.at[seqs.count - 1], arena);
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
    seq_vec seqs = ledger_index_find(index, instance)->seqs;
    while (seqs.count) {
        int64_t seq = seqs.at[--seqs.count];
        if (SQL_INTEGER(database,
                        "SELECT charges NOTNULL AND instance = ? FROM ledger WHERE seq = ?",
                        as_text(instance), as_integer(seq)))
            return entry_at(database, seq, arena).traits;
    }
    struct record opening = {.instance.traits.charges = CHARGES_UNRECORDED};
    load_one(database, TABLE_OPENING_TRAITS,
             SQL(database, "SELECT * FROM opening_traits WHERE instance = ?", as_text(instance)),
             arena, &opening);
    return opening.instance.traits;
}

bool sqlite_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                      struct arena *arena) {
    struct ledger_index index = {&store->database};
    *fate = fate_find(&index, instance, arena);
    if (fate->kind == FATE_DESTROYED) fate->stack.traits = last_traits(&index, instance, arena);
    ledger_index_close(&index);
    return !store->database.error.failed;
}

/* Keeps the running totals of what is made and destroyed. A commit adds up its own entries first,
 * so it writes once for each thing and cause, however many entries there were. */
#include "base/text.h"
#include "store/sqlite/internal.h"

void economy_note_entry(supply_change_vec *changes, const struct ledger_record *entry) {
    if (entry->kind != LEDGER_CREATE && entry->kind != LEDGER_DESTROY) return;
    VEC_PUSH(*changes, (struct supply_change){
                           SUPPLY_ITEM, entry->item, entry->cause, entry->at_ms / ECONOMY_DAY_MS,
                           entry->kind == LEDGER_CREATE ? entry->count : -entry->count});
}

void economy_note_money(supply_change_vec *changes, const struct money_record *money) {
    VEC_PUSH(*changes, (struct supply_change){SUPPLY_CURRENCY, money->attribute, money->cause,
                                              money->at_ms / ECONOMY_DAY_MS, money->amount});
}

static int by_thing(const struct supply_change *first, const struct supply_change *second) {
    return first->type != second->type ? (int)first->type - (int)second->type
                                       : strcmp(first->id, second->id);
}

static int by_row(const void *a, const void *b) {
    const struct supply_change *first = a, *second = b;
    int order = by_thing(first, second);
    if (!order) order = (first->day > second->day) - (first->day < second->day);
    return order ? order : strcmp(first->cause, second->cause);
}

/* Wider than a double, so that the two sides of a trade cancel exactly. */
struct flow {
    long double made, destroyed;
};

/* A trade's entries come in one commit and add up to nothing. Content may give its own actions the
 * same cause, so whatever is left over does count. */
static struct flow without_trades(const struct supply_change *row, struct flow flow) {
    if (row->type != SUPPLY_CURRENCY || !text_equal(row->cause, "trade")) return flow;
    long double moved = MIN(flow.made, flow.destroyed);
    return (struct flow){flow.made - moved, flow.destroyed - moved};
}

static void add_to_day(struct database *database, const struct supply_change *row,
                       struct flow flow) {
    // clang-format off
    static const char update[] =
        "UPDATE OR FAIL economy_days SET made = made + ?5, destroyed = destroyed + ?6"
        " WHERE day = ?1 AND type = ?2 AND id = ?3 AND cause = ?4";
    /* A script can make up a new cause each time. None that it gives has a bracket. */
    static const char insert[] =
        "INSERT OR FAIL INTO economy_days"
        " SELECT ?1, ?2, ?3, iif(count(*) < ?7, ?4, '(other)'), ?5, ?6 FROM economy_days"
        " WHERE day = ?1 AND type = ?2 AND id = ?3"
        " ON CONFLICT DO UPDATE SET made = made + ?5, destroyed = destroyed + ?6";
    // clang-format on
    const struct sql_value values[] = {{0},
                                       as_integer(row->day),
                                       as_text(supply_type_names[row->type]),
                                       as_text(row->id),
                                       as_text(row->cause),
                                       as_real((double)flow.made),
                                       as_real((double)flow.destroyed),
                                       as_integer(ECONOMY_CAUSES_MAX)};
    database_run(database, database_bind(database, update, values, COUNT_OF(values)));
    if (!sqlite3_changes(database->handle))
        database_run(database, database_bind(database, insert, values, COUNT_OF(values)));
}

static void add_to_total(struct database *database, const struct supply_change *thing,
                         struct flow flow) {
    SQL_RUN(database,
            "INSERT OR FAIL INTO economy VALUES (?1, ?2, 0, ?3)"
            " ON CONFLICT DO UPDATE SET amount = amount + ?3",
            as_text(supply_type_names[thing->type]), as_text(thing->id),
            as_real((double)(flow.made - flow.destroyed)));
}

void economy_save(struct database *database, supply_change_vec *changes) {
    /* An entry that could not be saved may lack what it is sorted by. */
    if (database->error.failed) return;
    LIST_SORT(*changes, by_row);
    struct flow row = {0}, thing = {0};
    EACH(const struct supply_change, change, *changes) {
        bool last = change == &changes->at[changes->count - 1];
        if (change->amount > 0)
            row.made += change->amount;
        else
            row.destroyed -= change->amount;
        if (!last && !by_row(change, change + 1)) continue;

        row = without_trades(change, row);
        if (row.made > 0 || row.destroyed > 0) add_to_day(database, change, row);
        thing = (struct flow){thing.made + row.made, thing.destroyed + row.destroyed};
        row = (struct flow){0};
        if (!last && !by_thing(change, change + 1)) continue;

        if (thing.made > 0 || thing.destroyed > 0) add_to_total(database, change, thing);
        thing = (struct flow){0};
    }
}

#include "store/supply.h"

#include "base/text.h"

static void note(supply_change_vec *changes, enum supply_type type, const char *id,
                 const char *cause, int64_t at_ms, int64_t amount) {
    /* An entry that lacks these fails its commit. */
    if (!id || !cause) return;
    long double units = amount;
    VEC_PUSH(*changes, (struct supply_change){type, id, cause, at_ms / ECONOMY_DAY_MS,
                                              MAX(units, 0), MAX(-units, 0)});
}

int supply_compare_things(const struct supply_change *first, const struct supply_change *second) {
    return first->type != second->type ? (int)first->type - (int)second->type
                                       : strcmp(first->id, second->id);
}

static int by_row(const void *a, const void *b) {
    const struct supply_change *first = a, *second = b;
    int order = supply_compare_things(first, second);
    if (!order) order = (first->day > second->day) - (first->day < second->day);
    return order ? order : strcmp(first->cause, second->cause);
}

/* A trade's entries come in one commit and add up to nothing. Content may give its own actions the
 * same cause, so whatever is left over does count. */
static void leave_out_trades(struct supply_change *sum) {
    if (sum->type != SUPPLY_CURRENCY || !text_equal(sum->cause, "trade")) return;
    long double moved = MIN(sum->made, sum->destroyed);
    sum->made -= moved;
    sum->destroyed -= moved;
}

supply_change_vec supply_changes_of(const struct records *records) {
    supply_change_vec changes = {0};
    EACH(const struct record, record, records->list) {
        const struct ledger_record *entry = &record->ledger;
        const struct money_record *money = &record->money;
        if (record->kind == RECORD_MONEY)
            note(&changes, SUPPLY_CURRENCY, money->attribute, money->cause, money->at_ms,
                 money->amount);
        else if (record->kind == RECORD_LEDGER &&
                 (entry->kind == LEDGER_CREATE || entry->kind == LEDGER_DESTROY))
            note(&changes, SUPPLY_ITEM, entry->item, entry->cause, entry->at_ms,
                 entry->kind == LEDGER_CREATE ? entry->count : -entry->count);
    }
    LIST_SORT(changes, by_row);

    size_t kept = 0;
    for (size_t i = 0; i < changes.count;) {
        struct supply_change sum = changes.at[i];
        for (i++; i < changes.count && !by_row(&sum, &changes.at[i]); i++) {
            sum.made += changes.at[i].made;
            sum.destroyed += changes.at[i].destroyed;
        }
        leave_out_trades(&sum);
        if (sum.made > 0 || sum.destroyed > 0) changes.at[kept++] = sum;
    }
    changes.count = kept;
    return changes;
}

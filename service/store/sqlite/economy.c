/* Keeps the running totals of what is made and destroyed. */
#include "store/sqlite/internal.h"
#include "store/supply.h"

static void add_to_day(struct database *database, const struct supply_change *row) {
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
                                       as_real((double)row->made),
                                       as_real((double)row->destroyed),
                                       as_integer(ECONOMY_CAUSES_MAX)};
    database_run(database, database_bind(database, update, values, COUNT_OF(values)));
    if (!sqlite3_changes(database->handle))
        database_run(database, database_bind(database, insert, values, COUNT_OF(values)));
}

void economy_save(struct database *database, const struct records *records) {
    supply_change_vec changes = supply_changes_of(records);
    long double gain = 0;
    EACH(const struct supply_change, change, changes) {
        add_to_day(database, change);
        gain += change->made - change->destroyed;
        if (change + 1 < changes.at + changes.count && !supply_compare_things(change, change + 1))
            continue;
        SQL_RUN(database,
                "INSERT OR FAIL INTO economy VALUES (?1, ?2, 0, ?3)"
                " ON CONFLICT DO UPDATE SET amount = amount + ?3",
                as_text(supply_type_names[change->type]), as_text(change->id),
                as_real((double)gain));
        gain = 0;
    }
    VEC_FREE(changes);
}

/* Replays the ledger, one instance at a time, and compares where that ends with what exists.
 * SQLite does the sorting, on disk if need be, so memory does not grow with the database. */
#include "store/sqlite/internal.h"

enum stage { STAGE_OPENING, STAGE_POSTING, STAGE_PRESENT };
enum column { ID, STAGE, SEQ, KIND, ITEM, COUNT, CHANGE, BEGINS, WAS, NOW };

// clang-format off
static const char replay_sql[] =
    "SELECT instance, 0, 0, '', item, count, 0, 0, '', location FROM opening_balances"
    " UNION ALL SELECT instance, 1, seq, kind, item, count, change, begins, was, now"
    "  FROM (" POSTINGS_SQL ")"
    " UNION ALL SELECT id, 2, 0, '', item, count, 0, 0, '', " LOCATION_TEXT("")
    " FROM instances ORDER BY 1, 2, 3";

/* What else must hold. Each lists an instance, if there is one to name, and a sentence. */
static const struct constraint {
    const char *kind, *sql;
} constraints[] = {
    {"shared_slot",
     "SELECT max(id), printf('%d instances are in one slot, %s: %s.', count(*), at, group_concat(id, ', '))"
     " FROM (SELECT id, " LOCATION_TEXT("")
     "  AS at FROM instances) GROUP BY at HAVING count(*) > 1"},
    {"no_holder",
     "SELECT id, printf('It is with player %s, who does not exist.', player) FROM instances"
     " WHERE player IS NOT NULL AND NOT EXISTS (SELECT 1 FROM players WHERE id = player)"
     " UNION ALL SELECT id, printf('It is in object %s of room %s, which is not there.', object, room)"
     " FROM instances AS held WHERE object IS NOT NULL AND NOT EXISTS (SELECT 1 FROM objects"
     "  WHERE room = held.room AND id = held.object AND presence = 'here')"},
    {"broken_reference",
     "SELECT NULL, printf('%d rows of %s name a row of %s that does not exist.', count(*), \"table\", parent)"
     " FROM pragma_foreign_key_check WHERE \"table\" <> 'instances' GROUP BY \"table\", parent"},
    {"missing_events",
     "SELECT NULL, printf('%d events are missing from the feed.', max(seq) - pruned_through - count(*))"
     " FROM (" EVENTS_SQL("seq") "), bookkeeping"
     " HAVING max(seq) - pruned_through > count(*)"},
};
// clang-format on

enum { LOCATION_SIZE = 320 };

struct audit {
    struct answer *answer;

    /* What the ledger has said so far of one instance. */
    struct balance {
        char id[ID_SIZE], item[ID_SIZE], location[LOCATION_SIZE];
        int64_t count;
        bool begun, exists;
    } balance;
};

PRINTF_LIKE(4)
static void add_difference(struct audit *audit, const char *kind, const char *instance,
                           const char *format, ...) {
    struct answer *answer = audit->answer;
    if (++answer->audit.difference_count > QUERY_LIMIT_MAX) return;
    char message[1024];
    TEXT_FORMAT_ARGUMENTS(message, format);
    struct audit_difference difference = {kind, arena_text(&answer->arena, message),
                                          arena_text(&answer->arena, instance)};
    VEC_PUSH(answer->rows, (struct answer_row){.difference = difference});
}

static const char *text_at(sqlite3_stmt *row, enum column column) {
    return column_is_null(row, column) ? "nowhere" : column_text(row, column);
}

/* What stops the entry from following on from those before it, or NULL. */
static const char *posting_problem(const struct balance *balance, sqlite3_stmt *row) {
    int64_t change = sqlite3_column_int64(row, CHANGE);
    if (sqlite3_column_int(row, BEGINS)) return balance->begun ? "begins it a second time" : NULL;
    if (balance->count <= 0) return "comes when it does not exist";
    if (!text_equal(text_at(row, ITEM), balance->item)) return "names another item";
    if (!text_equal(text_at(row, WAS), balance->location)) return "finds it in another place";
    if (balance->count + change < 0) return "takes more units than it has";
    if (!change && sqlite3_column_int64(row, COUNT) != balance->count) return "moves another count";
    return NULL;
}

static void apply_posting(struct audit *audit, sqlite3_stmt *row, int64_t change) {
    struct balance *balance = &audit->balance;
    if (!balance->begun) text_copy(balance->item, sizeof balance->item, text_at(row, ITEM));
    text_copy(balance->location, sizeof balance->location, text_at(row, NOW));
    balance->count += change;
    balance->begun = true;
}

static void check_posting(struct audit *audit, sqlite3_stmt *row) {
    const char *problem = posting_problem(&audit->balance, row);
    if (problem)
        add_difference(audit, "bad_entry", audit->balance.id, "Ledger entry %s (%s) %s.",
                       text_at(row, SEQ), text_at(row, KIND), problem);
    apply_posting(audit, row, sqlite3_column_int64(row, CHANGE));
}

static void check_instance(struct audit *audit, sqlite3_stmt *row) {
    struct balance *balance = &audit->balance;
    const char *id = balance->id, *item = text_at(row, ITEM), *location = text_at(row, NOW);
    long long count = sqlite3_column_int64(row, COUNT);
    balance->exists = true;
    audit->answer->audit.instances++;

    if (balance->count <= 0)
        add_difference(audit, "unaccounted", id, "%lld of %s are at %s, and the ledger has none.",
                       count, item, location);
    else if (!text_equal(item, balance->item))
        add_difference(audit, "wrong_item", id, "It is %s; the ledger says %s.", item,
                       balance->item);
    else if (count != balance->count)
        add_difference(audit, "wrong_count", id, "It has %lld of %s; the ledger says %lld.", count,
                       item, (long long)balance->count);
    else if (!text_equal(location, balance->location))
        add_difference(audit, "wrong_place", id, "It is at %s; the ledger says %s.", location,
                       balance->location);
}

static void close_balance(struct audit *audit) {
    const struct balance *balance = &audit->balance;
    if (balance->count > 0 && !balance->exists)
        add_difference(audit, "missing", balance->id,
                       "The ledger has %lld of %s at %s, and it is gone.",
                       (long long)balance->count, balance->item, balance->location);
    audit->balance = (struct balance){0};
}

static void replay_ledger(struct audit *audit, struct database *database) {
    sqlite3_stmt *row = SQL(database, replay_sql);
    while (database_row(database, row)) {
        if (!text_equal(text_at(row, ID), audit->balance.id)) {
            close_balance(audit);
            text_copy(audit->balance.id, sizeof audit->balance.id, text_at(row, ID));
        }
        switch ((enum stage)sqlite3_column_int(row, STAGE)) {
        case STAGE_OPENING: apply_posting(audit, row, sqlite3_column_int64(row, COUNT)); break;
        case STAGE_POSTING: check_posting(audit, row); break;
        case STAGE_PRESENT: check_instance(audit, row); break;
        }
    }
    close_balance(audit);
}

void audit_answer(struct query_run *run) {
    struct database *database = run->database;
    struct audit audit = {run->answer};
    replay_ledger(&audit, database);
    for (const struct constraint *constraint = constraints;
         constraint < constraints + COUNT_OF(constraints); constraint++)
        for (sqlite3_stmt *row = SQL(database, constraint->sql); database_row(database, row);)
            add_difference(&audit, constraint->kind, column_text(row, 0), "%s",
                           column_text(row, 1));
    run->answer->audit.entries = SQL_INTEGER(database, "SELECT count(*) FROM ledger");
}

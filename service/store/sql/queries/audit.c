/* Replays the ledger, one instance at a time, and compares where that ends with what exists.
 * The database does the sorting, on disk if need be, so memory does not grow with the database. */
#include "store/sql/fragments.h"
#include "store/sql/queries.h"
#include "store/sql/upkeep.h"

enum stage { STAGE_OPENING, STAGE_POSTING, STAGE_OPENING_TRAITS, STAGE_PRESENT };
enum column {
    ID,
    SEQ,
    STAGE,
    KIND,
    ITEM,
    COUNT,
    CHANGE,
    BEGINS,
    WAS,
    NOW,
    HAD_CHARGES,
    HAD_VARS,
    CHARGES,
    VARS
};

// clang-format off
#define NO_TRAITS "CAST(NULL AS bigint), CAST(NULL AS text)"
static const char replay_sql[] =
    "SELECT instance, 0, 0, '', item, count, 0, false, '', location, " NO_TRAITS ", " NO_TRAITS
    "  FROM opening_balances"
    " UNION ALL SELECT instance, seq, 1, kind, item, count, change, begins, was, now,"
    "  before_charges, before_vars, charges, vars FROM (" POSTINGS_OF(ALL_EVENTS("ledger")) ") AS postings"
    " UNION ALL SELECT instance, seq, 2, '', '', 0, 0, false, '', '', NULL, NULL, charges, vars"
    "  FROM opening_traits"
    " UNION ALL SELECT id, CAST(1 AS bigint) << 62, 3, '', item, count, 0, false, '', " LOCATION_TEXT("") ","
    "  NULL, NULL, charges, vars FROM instances ORDER BY 1, 2, 3";

/* The replay meets the two sides of a merge far apart, so it notes their charges here, unless those
 * are unlimited. Their variables may differ: one may be from before a variable was declared. */
static const char merges_sql[] =
    "CREATE TEMP TABLE merged_charges (seq bigint, instance text, charges bigint)" DIALECT("", " ON COMMIT DROP");

/* Each balance that the ledger has told, from the opening one at seq 0. */
#define BALANCES_SQL \
    "SELECT player, attribute, 0 AS seq, balance AS amount, balance FROM opening_money" \
    " UNION ALL SELECT player, attribute, seq, amount, balance FROM " ALL_EVENTS("money")

/* PostgreSQL has no foreign keys, so there those of SQLite are checked one by one. */
#define BROKEN(table, column, parent) \
    "SELECT '" table "' AS child, '" parent "' AS parent FROM " table " WHERE " column " NOTNULL" \
    " AND NOT EXISTS (SELECT FROM " parent " WHERE " parent ".id = " table "." column ")"
#define BROKEN_REFERENCES DIALECT( \
    "SELECT \"table\" AS child, parent FROM pragma_foreign_key_check WHERE child <> 'instances'", \
    BROKEN("players", "room", "rooms") " UNION ALL " BROKEN("objects", "room", "rooms") \
    " UNION ALL " BROKEN("room_facts", "room", "rooms") " UNION ALL " BROKEN("timers", "room", "rooms") \
    " UNION ALL " BROKEN("player_facts", "player", "players") \
    " UNION ALL " BROKEN("player_timers", "player", "players"))

/* A float that is whole, without a fraction or an exponent. */
#define PLAINLY(real) \
    DIALECT("iif(" real " = CAST(" real " AS INTEGER), CAST(" real " AS INTEGER), " real ")", real "::text::numeric")

/* What else must hold. Each lists an instance, if there is one to name, and a sentence. */
static const struct constraint {
    const char *kind, *sql;
} constraints[] = {
    {"bad_entry",
     "SELECT max(instance), format('Ledger entry %s (merge) joins units whose charges differ.', seq)"
     " FROM merged_charges GROUP BY seq HAVING count(*) = 1 OR min(charges) <> max(charges)"},
    {"bad_entry",
     "SELECT max(instance), format('%s instances were made in place of instance %s.', count(*), remakes)"
     " FROM ledger WHERE remakes NOTNULL GROUP BY remakes HAVING count(*) > 1"},
    {"bad_entry",
     "SELECT NULL, format('Money entry %s leaves player %s with %s %s, but they had %s and it adds %s.',"
     "  seq, player, balance, attribute, had, amount)"
     " FROM (SELECT *, lag(balance, 1, 0) OVER (PARTITION BY player, attribute ORDER BY seq) AS had"
     "  FROM (" BALANCES_SQL ") AS balances) AS entries WHERE had + amount <> balance"},
    {"wrong_balance",
     "SELECT NULL, format('Player %s has %s %s; the ledger says %s.', player,"
        PLAINLY("sum(held)") ", attribute, sum(told))"
     " FROM (SELECT player, attribute, balance AS told, 0 AS held FROM ("
         LATEST_BY("player, attribute", "player, attribute, balance", "(" BALANCES_SQL ") AS balances") ") AS latest"
     "  UNION ALL SELECT player, name, 0, value FROM player_facts WHERE kind = 'balance') AS sides"
     " GROUP BY player, attribute HAVING sum(held) <> sum(told)"},
    {"shared_slot",
     "SELECT max(id), format('%s instances are in one slot, %s: %s.', count(*), at, "
        DIALECT("group_concat(id, ', ')", "string_agg(id, ', ' ORDER BY id)") ")"
     " FROM (SELECT id, " LOCATION_TEXT("") " AS at FROM instances) AS places GROUP BY at HAVING count(*) > 1"},
    {"no_holder",
     "SELECT id, format('It is with player %s, who does not exist.', player) FROM instances"
     " WHERE player IS NOT NULL AND NOT EXISTS (SELECT 1 FROM players WHERE id = player)"
     " UNION ALL SELECT id, format('It is in object %s of room %s, which is not there.', object, room)"
     " FROM instances AS held WHERE object IS NOT NULL AND NOT EXISTS (SELECT 1 FROM objects"
     "  WHERE room = held.room AND id = held.object AND presence = 'here')"
     " UNION ALL SELECT id, format('It is inside instance %s, which does not exist.', inside)"
     " FROM instances AS held WHERE inside IS NOT NULL"
     "  AND NOT EXISTS (SELECT 1 FROM instances WHERE id = held.inside)"},
    {"bad_nesting",
     "SELECT held.id, format('It is inside instance %s, which has another player, room or store.', bag.id)"
     " FROM instances AS held JOIN instances AS bag ON bag.id = held.inside"
     " WHERE held.inside IS NOT NULL AND (held.player IS DISTINCT FROM bag.player"
     "  OR held.room IS DISTINCT FROM bag.room OR held.store IS DISTINCT FROM bag.store)"},
    {"bad_nesting",
     "WITH RECURSIVE outwards (held, bag, depth) AS ("
     "  SELECT id, inside, 1 FROM instances WHERE inside IS NOT NULL"
     "  UNION ALL SELECT held, inside, depth + 1 FROM outwards JOIN instances ON id = bag"
     "   WHERE inside IS NOT NULL AND bag <> held AND depth <= ?1)"
     " SELECT held, iif(bag = held, 'It is inside itself.', format('It is inside more than %s others.', ?1))"
     " FROM outwards WHERE bag = held OR depth > ?1"},
    {"broken_reference",
     "SELECT NULL, format('%s rows of %s name a row of %s that does not exist.', count(*), child, parent)"
     " FROM (" BROKEN_REFERENCES ") AS broken GROUP BY child, parent ORDER BY child, parent"},
    {"missing_events",
     "SELECT NULL, format('%s events are missing from the feed.', newest - pruned_through - kept)"
     " FROM (SELECT max(seq) AS newest, count(*) AS kept FROM (" EVENTS_OF_ALL_TYPES("seq", ALL_EVENTS) ") AS events)"
     " AS feed, bookkeeping WHERE newest - pruned_through > kept"},
};

/* For each item and currency: what exists, what its total says, and what its days add up to.
 * Once more than 2^53 has been made and destroyed, the sums have been rounded. */
static const char totals_sql[] =
    "SELECT type, id, told, abs(held - told) > slack, held, summed"
    " FROM (SELECT type, id, sum(held) AS held, sum(told) AS told, sum(summed) AS summed,"
    "   iif(sum(gross) < CAST(1 AS bigint) << 53, 0, sum(gross) / 1e6) AS slack FROM ("
    "  SELECT type, id, 0.0 AS held, amount AS told, opening AS summed, abs(opening) AS gross FROM economy"
    "  UNION ALL SELECT type, id, 0, 0, made - destroyed, made + destroyed FROM economy_days"
       DIALECT("", " UNION ALL SELECT type, id, 0, made - destroyed, made - destroyed, made + destroyed FROM economy_changes")
    "  UNION ALL SELECT 'item', item, sum(count), 0, 0, 0 FROM instances" DIALECT(" NOT INDEXED", "") " GROUP BY item"
    "  UNION ALL SELECT 'currency', name, value, 0, 0, 0 FROM player_facts WHERE kind = 'balance') AS parts"
    "  GROUP BY type, id) AS totals"
    " WHERE abs(held - told) > slack OR abs(summed - told) > slack ORDER BY type, id";
// clang-format on

enum { LOCATION_SIZE = STORE_ADDRESS_SIZE + 2 * ID_SIZE + 64 };

struct audit {
    struct database *database;
    struct answer *answer;

    /* What the ledger has said so far of one instance. */
    struct balance {
        char id[ID_SIZE], item[ID_SIZE], location[LOCATION_SIZE];
        int64_t count, charges;
        bool begun, exists;
    } balance;
    struct buffer vars; /* Its variables, as JSON. */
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

static const char *text_at(struct statement *row, enum column column) {
    return column_is_null(row, column) ? "nowhere" : column_text(row, column);
}

static const char *vars_at(struct statement *row, enum column column) {
    return column_is_null(row, column) ? "{}" : column_text(row, column);
}

static void set_traits(struct audit *audit, int64_t charges, const char *vars) {
    audit->balance.charges = charges;
    audit->vars.size = 0;
    buffer_add_text(&audit->vars, vars);
}

static void apply_traits(struct audit *audit, struct statement *row) {
    if (!column_is_null(row, CHARGES))
        set_traits(audit, column_integer(row, CHARGES), vars_at(row, VARS));
}

/* What stops the entry from following on from those before it, or NULL. */
static const char *posting_problem(struct audit *audit, struct statement *row) {
    const struct balance *balance = &audit->balance;
    int64_t change = column_integer(row, CHANGE);
    if (column_int(row, BEGINS)) return balance->begun ? "begins it a second time" : NULL;
    if (balance->count <= 0) return "comes when it does not exist";
    if (!text_equal(text_at(row, ITEM), balance->item)) return "names another item";
    if (!text_equal(text_at(row, WAS), balance->location)) return "finds it in another place";
    if (balance->count + change < 0) return "takes more units than it has";
    if (!change && column_integer(row, COUNT) != balance->count) return "has another count";
    if (column_is_null(row, HAD_CHARGES)) return NULL;
    if (column_integer(row, HAD_CHARGES) != balance->charges) return "finds it with other charges";
    if (!text_equal(vars_at(row, HAD_VARS), buffer_text(&audit->vars)))
        return "finds it with other variables";
    return NULL;
}

static void apply_posting(struct audit *audit, struct statement *row, int64_t change) {
    struct balance *balance = &audit->balance;
    if (!balance->begun) text_copy(balance->item, sizeof balance->item, text_at(row, ITEM));
    text_copy(balance->location, sizeof balance->location, text_at(row, NOW));
    balance->count += change;
    balance->begun = true;
    apply_traits(audit, row);
}

static void check_posting(struct audit *audit, struct statement *row) {
    const char *problem = posting_problem(audit, row);
    if (problem)
        add_difference(audit, "bad_entry", audit->balance.id, "Ledger entry %s (%s) %s.",
                       text_at(row, SEQ), text_at(row, KIND), problem);
    if (audit->balance.charges != CHARGES_UNLIMITED && text_equal(text_at(row, KIND), "merge"))
        SQL_RUN(audit->database, "INSERT INTO merged_charges VALUES (?, ?, ?)",
                as_integer(column_integer(row, SEQ)), as_text(audit->balance.id),
                as_integer(audit->balance.charges));
    apply_posting(audit, row, column_integer(row, CHANGE));
}

static void check_traits(struct audit *audit, struct statement *row) {
    const struct balance *balance = &audit->balance;
    long long charges = column_integer(row, CHARGES);
    const char *vars = vars_at(row, VARS), *told = buffer_text(&audit->vars);
    char excerpts[2][EXCERPT_SIZE];
    if (charges != balance->charges)
        add_difference(audit, "wrong_charges", balance->id,
                       "Its charges are %lld; the ledger says %lld.", charges,
                       (long long)balance->charges);
    else if (!text_equal(vars, told))
        add_difference(audit, "wrong_vars", balance->id,
                       "Its variables are %s; the ledger says %s.", text_excerpt(excerpts[0], vars),
                       text_excerpt(excerpts[1], told));
}

static void check_instance(struct audit *audit, struct statement *row) {
    struct balance *balance = &audit->balance;
    const char *id = balance->id, *item = text_at(row, ITEM), *location = text_at(row, NOW);
    long long count = column_integer(row, COUNT);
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
    else
        check_traits(audit, row);
}

static void close_balance(struct audit *audit) {
    const struct balance *balance = &audit->balance;
    if (balance->count > 0 && !balance->exists)
        add_difference(audit, "missing", balance->id,
                       "The ledger has %lld of %s at %s, and it is gone.",
                       (long long)balance->count, balance->item, balance->location);
    audit->balance = (struct balance){0};
    set_traits(audit, CHARGES_UNLIMITED, "{}");
}

static void replay_ledger(struct audit *audit) {
    struct database *database = audit->database;
    database_script(database, merges_sql);
    struct statement *row = database_stream(SQL(database, replay_sql));
    while (database_row(database, row)) {
        if (!text_equal(text_at(row, ID), audit->balance.id)) {
            close_balance(audit);
            text_copy(audit->balance.id, sizeof audit->balance.id, text_at(row, ID));
        }
        switch ((enum stage)column_int(row, STAGE)) {
        case STAGE_OPENING: apply_posting(audit, row, column_integer(row, COUNT)); break;
        case STAGE_POSTING: check_posting(audit, row); break;
        case STAGE_OPENING_TRAITS: apply_traits(audit, row); break;
        case STAGE_PRESENT: check_instance(audit, row); break;
        }
    }
    close_balance(audit);
}

static void check_totals(struct audit *audit) {
    struct statement *row = SQL(audit->database, totals_sql);
    while (database_row(audit->database, row)) {
        char instead[512];
        if (column_int(row, 3))
            text_format(instead, sizeof instead, "%.0f exist", column_real(row, 4));
        else
            text_format(instead, sizeof instead, "its days add up to %.0f", column_real(row, 5));
        add_difference(audit, "wrong_total", NULL, "The economy has %.0f of the %s %s, but %s.",
                       column_real(row, 2), column_text(row, 0), column_text(row, 1), instead);
    }
}

void audit_answer(struct query_run *run) {
    struct database *database = run->database;
    if (erase_is_unfinished(database)) {
        refuse(&run->answer->refusal, REASON_OVERLOADED,
               "A player is being erased from the ledger. Audit it once `latch serve` has finished "
               "that.");
        return;
    }
    struct audit audit = {database, run->answer};
    replay_ledger(&audit);
    buffer_free(&audit.vars);
    for (const struct constraint *constraint = constraints;
         constraint < constraints + COUNT_OF(constraints); constraint++) {
        struct statement *row =
            database_stream(SQL(database, constraint->sql, as_integer(NESTING_DEPTH_MAX)));
        while (database_row(database, row))
            add_difference(&audit, constraint->kind, column_text(row, 0), "%s",
                           column_text(row, 1));
    }
    /* The totals follow the ledger, so where that is at odds with what exists they only echo it. */
    if (!run->answer->audit.difference_count) check_totals(&audit);
    if (run->indexes->are_whole && !run->indexes->are_whole(database))
        add_difference(&audit, "bad_index", NULL,
                       "The index of the ledger does not list the entries that it has, so a "
                       "history may be wrong.");
    run->answer->audit.entries = SQL_INTEGER(
        database, "SELECT (SELECT count(*) FROM ledger) + (SELECT count(*) FROM money)");
}

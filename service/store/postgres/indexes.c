/* Finds the ledger entries of an instance or a player, by indexes that PostgreSQL keeps. */
#include "store/postgres/reading.h"
#include "store/sql/fragments.h"

// clang-format off
#define NAMES_IT "(instance = ?1 OR other = ?1 OR remakes = ?1)"
/* NULL if it has yet to be numbered. */
#define SEQ "(SELECT first_seq FROM batches WHERE id = batch) + n"

static const char entries_sql[] = "SELECT " SEQ " FROM ledger WHERE " NAMES_IT;
/* OFFSET 0 keeps the planner from going back through the whole ledger to save a sort. */
#define LAST_ENTRY(condition) \
    "SELECT * FROM (SELECT * FROM ledger WHERE " condition " OFFSET 0) AS entries ORDER BY batch DESC, n DESC LIMIT 1"

/* A player's entries go by their place, which is the order of their seq but for mail that was sent
 * from another node during one of their own rounds. The pages go on from the place (?3, ?4). */
#define LATEST(table, condition) \
    "(SELECT batch, n FROM " table " WHERE " condition " AND (batch, n) < (?3, ?4)" \
    " AND at_ms >= ?5 AND at_ms < ?6 AND " SEQ " NOTNULL ORDER BY batch DESC, n DESC LIMIT ?7)"
#define CHANGES_HANDS(end, other_end) \
    OWNER_AT(end) " = ?1 AND " OWNER_AT(end) " <> coalesce(" OWNER_AT(other_end) ", '') AND (?2 IS NULL OR item = ?2)"
static const char player_sql[] =
    "SELECT " SEQ " FROM (" LATEST("ledger", CHANGES_HANDS("from", "to"))
    " UNION ALL " LATEST("ledger", CHANGES_HANDS("to", "from"))
    " UNION ALL " LATEST("money", "player = ?1 AND ?2 IS NULL") ") AS entries"
    " ORDER BY batch DESC, n DESC LIMIT ?7";
static const char place_sql[] = "SELECT id, ?1 - first_seq FROM " BATCH_OF("?1") " AS batches";
// clang-format on

static void add_seqs(struct database *database, struct statement *row, seq_vec *into) {
    while (database_row(database, row))
        if (!column_is_null(row, 0)) VEC_PUSH(*into, column_integer(row, 0));
}

static void list_entries(struct ledger_index *index, struct instance_entries *entries) {
    struct database *database = index->database;
    add_seqs(database, SQL(database, entries_sql, as_text(entries->id)), &entries->seqs);
}

static struct statement *last_entry(struct ledger_index *index, const char *id, bool with_traits) {
    return SQL(index->database,
               with_traits ? LAST_ENTRY("instance = ?1 AND charges NOTNULL") : LAST_ENTRY(NAMES_IT),
               as_text(id));
}

static void search_player(struct database *database, const struct player_search *search,
                          seq_vec *into) {
    int64_t batch = INT64_MAX, n = 0;
    if (search->before_seq != INT64_MAX) {
        batch = 0; /* If it has been pruned, so has all before it. */
        struct statement *row = SQL(database, place_sql, as_integer(search->before_seq));
        while (database_row(database, row)) {
            batch = column_integer(row, 0);
            n = column_integer(row, 1);
        }
    }
    add_seqs(database,
             SQL(database, player_sql, as_text(search->player), as_text(search->item),
                 as_integer(batch), as_integer(n), as_integer(search->since_ms),
                 as_integer(search->until_ms), as_integer((int64_t)search->most)),
             into);
}

const struct ledger_indexes postgres_indexes = {list_entries, last_entry, search_player};

/* Which ledger and money entries are a player's gains and losses. What lies in their mailbox is
 * theirs, and a move between two places of their own is neither.
 *
 * It is a batched index, so a reader scans the newest few thousand
 * entries. Its rows are kept by period first. Kept by player alone, each filling would write a
 * page for every player who is online; as it is, a reader looks once in each period. */
#include "store/sqlite/internal.h"

/* The period is part of the saved format. */
enum { EVENTS_PER_PERIOD = 1 << 18 };

// clang-format off
#define INDEXED_THROUGH "(SELECT players_indexed_through FROM bookkeeping)"
#define PRUNED_THROUGH "(SELECT pruned_through FROM bookkeeping)"

/* Who had it before and who has it after, for each entry after `seq`. */
#define OWNERS_AFTER(seq) \
    "SELECT seq, at_ms, " OWNER_AT("from") " AS loser, " OWNER_AT("to") " AS gainer FROM ledger WHERE seq > " seq \
    " UNION ALL SELECT seq, at_ms, NULL, player FROM money WHERE seq > " seq
#define CHANGES_AFTER(seq) \
    "SELECT loser, seq FROM (" OWNERS_AFTER(seq) ") WHERE loser NOTNULL AND loser IS NOT gainer" \
    " UNION ALL SELECT gainer, seq FROM (" OWNERS_AFTER(seq) ") WHERE gainer NOTNULL AND loser IS NOT gainer"

static const char unindexed_of_player_sql[] =
    "SELECT seq FROM ledger WHERE seq > " INDEXED_THROUGH " AND seq < ?2"
    " AND (from_player IS ?1 OR from_store IS " MAILBOX_OF("?1") ") <> (to_player IS ?1 OR to_store IS " MAILBOX_OF("?1") ")"
    " UNION ALL SELECT seq FROM money WHERE seq > " INDEXED_THROUGH " AND seq < ?2 AND player = ?1"
    " ORDER BY seq DESC";
static const char rows_of_player_sql[] =
    "SELECT seqs FROM player_index WHERE period = ?1 AND player = ?2 AND last_ms >= ?3 AND first_ms < ?4"
    " AND last_seq <= " INDEXED_THROUGH " ORDER BY last_seq DESC";
static const char listed_sql[] =
    "SELECT player, value FROM player_index, json_each(seqs) WHERE value > " PRUNED_THROUGH " AND last_seq <= " INDEXED_THROUGH
    " UNION ALL " CHANGES_AFTER(INDEXED_THROUGH);
// clang-format on

bool player_index_is_whole(struct database *database) {
    return index_checksum(database, listed_sql) == index_checksum(database, CHANGES_AFTER("0"));
}

static void gather(struct database *database, int64_t after_seq, int64_t end_seq,
                   struct map *rows) {
    struct statement *entry =
        SQL(database, OWNERS_AFTER("?1 AND seq <= ?2"), as_integer(after_seq), as_integer(end_seq));
    while (database_row(database, entry)) {
        int64_t seq = column_integer(entry, 0), at_ms = column_integer(entry, 1);
        const char *loser = column_text(entry, 2), *gainer = column_text(entry, 3);
        if (text_equal(loser, gainer)) continue;
        index_row_note(rows, loser, seq, at_ms);
        index_row_note(rows, gainer, seq, at_ms);
    }
}

static void save(struct database *database, const struct index_row *row, const char *seqs_json) {
    SQL_RUN(database, "INSERT OR REPLACE INTO player_index VALUES (?,?,?,?,?,?)",
            as_integer(row->last_seq / EVENTS_PER_PERIOD), as_text(row->key),
            as_integer(row->last_seq), as_integer(row->first_ms), as_integer(row->last_ms),
            as_text(seqs_json));
}

/* Half way between two batches of the index by instance, so that no commit gathers both. */
const struct index_kind index_by_player = {
    EVENTS_PER_INDEXING / 2, "SELECT " INDEXED_THROUGH,
    "UPDATE OR FAIL bookkeeping SET players_indexed_through = ?", gather, save};

void player_index_rename(struct store *store, const char *player, const char *alias,
                         int64_t last_seq) {
    struct database *database = &store->database;
    batched_index_all(&sqlite_of(store)->by_player, database, last_seq);
    for (int64_t period = ledger_pruned_through(database) / EVENTS_PER_PERIOD;
         period <= last_seq / EVENTS_PER_PERIOD; period++)
        SQL_RUN(database, "UPDATE player_index SET player = ?3 WHERE period = ?1 AND player = ?2",
                as_integer(period), as_text(player), as_text(alias));
}

// clang-format off
/* Only the players that the pruned events name can have a row that ends among them. */
static const char prune_sql[] =
    "DELETE FROM player_index WHERE period = ?1 AND last_seq <= ?2 AND player IN ("
    "SELECT " OWNER_AT("from") " FROM ledger WHERE seq <= ?2"
    " UNION ALL SELECT " OWNER_AT("to") " FROM ledger WHERE seq <= ?2"
    " UNION ALL SELECT player FROM money WHERE seq <= ?2)";
// clang-format on

void player_index_prune(struct database *database, int64_t from_seq, int64_t seq) {
    for (int64_t period = from_seq / EVENTS_PER_PERIOD; period <= seq / EVENTS_PER_PERIOD; period++)
        SQL_RUN(database, prune_sql, as_integer(period), as_integer(seq));
}

/* Adds the entry if the search is for it. False once there are enough. */
static bool visit(struct database *database, const struct player_search *search, int64_t seq,
                  seq_vec *into) {
    if (SQL_INTEGER(database,
                    "SELECT 1 FROM ledger WHERE seq = ?1 AND at_ms >= ?2 AND at_ms < ?3"
                    " AND (?4 IS NULL OR item = ?4) UNION ALL SELECT 1 FROM money"
                    " WHERE seq = ?1 AND at_ms >= ?2 AND at_ms < ?3 AND ?4 IS NULL",
                    as_integer(seq), as_integer(search->since_ms), as_integer(search->until_ms),
                    as_text(search->item)))
        VEC_PUSH(*into, seq);
    return into->count < search->most;
}

/* One row's. False once there are enough. */
static bool visit_row(struct database *database, const struct player_search *search,
                      const char *json, int64_t pruned_seq, seq_vec *into) {
    seq_vec seqs = {0};
    for (char *at = (char *)json; *at == '[' || *at == ',';) {
        int64_t seq = strtoll(at + 1, &at, 10);
        if (seq > pruned_seq && seq < search->before_seq) VEC_PUSH(seqs, seq);
    }
    LIST_SORT(seqs, seq_compare);
    bool goes_on = true;
    while (goes_on && seqs.count) goes_on = visit(database, search, seqs.at[--seqs.count], into);
    VEC_FREE(seqs);
    return goes_on;
}

void player_index_search(struct database *database, const struct player_search *search,
                         seq_vec *into) {
    bool goes_on = true;
    struct statement *row = SQL(database, unindexed_of_player_sql, as_text(search->player),
                                as_integer(search->before_seq));
    while (goes_on && database_row(database, row))
        goes_on = visit(database, search, column_integer(row, 0), into);
    statement_reset(row);

    int64_t pruned_seq = ledger_pruned_through(database);
    for (int64_t period = SQL_INTEGER(database, "SELECT max(period) FROM player_index");
         goes_on && period >= pruned_seq / EVENTS_PER_PERIOD; period--) {
        row = SQL(database, rows_of_player_sql, as_integer(period), as_text(search->player),
                  as_integer(search->since_ms), as_integer(search->until_ms));
        while (goes_on && database_row(database, row))
            goes_on = visit_row(database, search, column_text(row, 0), pruned_seq, into);
        statement_reset(row);
    }
}

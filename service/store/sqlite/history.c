/* Reading the ledger: one instance's past, and the feed of all events. */
#include "base/text.h"
#include "store/sqlite/ledger.h"
#include "store/sqlite/reading.h"

// clang-format off
#define IS_PLAYERS(end) end "_place IN ('carried', 'stash')"
#define LOCATION_JSON(end) \
    "iif(" end "_place IS NULL, NULL, json_object(" \
    "  'place', json_object('type', " end "_place," \
    "    'section', iif(" IS_PLAYERS(end) ", " end "_part, NULL), 'slot', " end "_slot," \
    "    'object', iif(" IS_PLAYERS(end) ", NULL, " end "_part))," \
    "  iif(" IS_PLAYERS(end) ", 'player', 'room'), " end "_owner))"
#define ENTRY_MEMBERS \
    "'type', 'item', 'kind', kind, 'at_ms', at_ms, 'instance', instance, 'other', other," \
    "'item', item, 'count', count, 'from', json(" LOCATION_JSON("from") ")," \
    "'to', json(" LOCATION_JSON("to") "), 'actor', actor, 'room', room, 'cause', cause," \
    "'object', object, 'option', option"

/* Follows the chain back from entry ?1 of instance ?2. It also steps across to the stack that one
 * was split from, and to each that merged into it; never to where its units went. */
#define WITH_TRAIL \
    "WITH RECURSIVE trail (seq, followed) AS (VALUES (?1, ?2)" \
    "  UNION SELECT previous, instance FROM trail JOIN ledger USING (seq)" \
    "   WHERE previous IS NOT NULL AND (instance = followed OR kind = 'merge')" \
    "  UNION SELECT other_previous, other FROM trail JOIN ledger USING (seq)" \
    "   WHERE other_previous IS NOT NULL AND (other = followed OR kind = 'split'))"

static const char history_sql[] =
    WITH_TRAIL " SELECT seq, " SPARSE_JSON(ENTRY_MEMBERS) " FROM ledger"
    " WHERE seq IN (SELECT seq FROM trail) AND seq > CAST(?3 AS INTEGER) ORDER BY seq LIMIT ?4";

/* An entry is player ?5's if they are at either end of it, or caused it. An admin may have a
 * player's name, and is told apart by the cause. */
#define ENTRY_IS_PLAYERS \
    "(from_owner = ?5 AND " IS_PLAYERS("from") ") OR (to_owner = ?5 AND " IS_PLAYERS("to") ")" \
    " OR (actor = ?5 AND cause NOT IN ('admin', 'reset_room', 'delete_room'))"
#define ENTRY_IS_ROOMS \
    "room = ?6 OR (from_owner = ?6 AND NOT " IS_PLAYERS("from") ")" \
    " OR (to_owner = ?6 AND NOT " IS_PLAYERS("to") ")"

/* Those after ?2 and up to ?4, of player ?5, room ?6, item ?7 and type ?8. */
static const char events_sql[] =
    "SELECT seq, " SPARSE_JSON(ENTRY_MEMBERS ", 'cursor', ?1 || seq") " FROM ledger"
    " WHERE seq > ?2 AND seq <= ?4 AND (?5 IS NULL OR " ENTRY_IS_PLAYERS ")"
    "  AND (?6 IS NULL OR " ENTRY_IS_ROOMS ") AND (?7 IS NULL OR item = ?7)"
    "  AND (?8 IS NULL OR ?8 = 'item')"
    " UNION ALL SELECT seq, json_object('type', 'use', 'at_ms', at_ms, 'use', id, 'room', room,"
    "  'player', player, 'object', object, 'option', option, 'cursor', ?1 || seq) FROM uses"
    " WHERE seq > ?2 AND seq <= ?4 AND (?5 IS NULL OR player = ?5) AND (?6 IS NULL OR room = ?6)"
    "  AND ?7 IS NULL AND (?8 IS NULL OR ?8 = 'use')"
    " ORDER BY seq LIMIT ?3";
// clang-format on

static int64_t pruned_through(struct database *database) {
    return SQL_INTEGER(database, "SELECT pruned_through FROM bookkeeping");
}

void history_answer(struct reading *reading) {
    struct database *database = reading->database;
    struct value id = as_text(reading->query->id);
    sqlite3_stmt *head =
        SQL(database,
            "SELECT last_entry, true FROM instances WHERE id = ?1"
            " UNION ALL SELECT last_entry, false FROM ended_instances WHERE id = ?1",
            id);
    if (!database_row(database, head)) {
        refuse(&reading->answer->refusal, REASON_NOT_FOUND, "Nothing is known of that instance.");
        return;
    }
    struct value last_entry = as_integer(sqlite3_column_int64(head, 0));
    char *after = page_start(reading);
    if (reading->answer->refusal.reason) return;

    page_write(reading, SQL(database, history_sql, last_entry, id, as_text(after ? after : "0"),
                            as_integer(reading->limit + 1)));
    free(after);
    int64_t pruned = pruned_through(database);
    write_bool(reading->writer, "exists", sqlite3_column_int(head, 1));
    write_bool(reading->writer, "complete",
               !pruned || SQL_INTEGER(database, WITH_TRAIL " SELECT min(seq) FROM trail",
                                      last_entry, id) > pruned);
}

enum { TIMELINE_DIGITS = 16, CURSOR_SIZE = 48 };

/* An event's cursor is the database's timeline, a dash and its seq. `prefix` is the first two. */
static bool read_cursor(struct reading *reading, const char *prefix, int64_t *seq) {
    const char *cursor = reading->query->after;
    int64_t oldest = pruned_through(reading->database), newest = ledger_last_seq(reading->database);
    *seq = cursor ? newest : oldest;
    if (!cursor || text_equal(cursor, "now")) return true;

    if (strspn(cursor, "0123456789abcdef") != TIMELINE_DIGITS || cursor[TIMELINE_DIGITS] != '-')
        return refuse_cursor(reading);
    const char *number = cursor + TIMELINE_DIGITS + 1;
    if (!*number || number[strspn(number, "0123456789")]) return refuse_cursor(reading);

    *seq = strtoll(number, NULL, 10);
    if (!text_starts_with(cursor, prefix) || *seq > newest)
        return refuse(&reading->answer->refusal, REASON_CURSOR_EXPIRED,
                      "The database has been restored or replaced since that cursor. Read the "
                      "present state, and follow on from after=now.");
    if (*seq < oldest)
        return refuse(&reading->answer->refusal, REASON_CURSOR_EXPIRED,
                      "Events after that cursor are older than retention, and have been pruned. "
                      "Leave out `after` to start from the oldest that is kept.");
    return true;
}

void events_answer(struct reading *reading) {
    struct database *database = reading->database;
    char prefix[CURSOR_SIZE] = "", cursor[CURSOR_SIZE];
    sqlite3_stmt *row = SQL(database, "SELECT timeline || '-' FROM bookkeeping");
    while (database_row(database, row)) text_copy(prefix, sizeof prefix, column_text(row, 0));
    int64_t seq;
    if (!read_cursor(reading, prefix, &seq)) return;

    /* The feed has no index, so that a write only appends. A page bounds its search instead. */
    const struct query *query = reading->query;
    int64_t newest = ledger_last_seq(database), last = MIN(newest, seq + QUERY_EVENTS_SEARCHED_MAX);
    int count = 0;
    row = SQL(database, events_sql, as_text(prefix), as_integer(seq),
              as_integer(reading->limit + 1), as_integer(last), as_text(query->player),
              as_text(query->room), as_text(query->item), as_text(query->type));
    write_array(reading->writer, "data");
    while (database_row(database, row) && ++count <= reading->limit) {
        seq = sqlite3_column_int64(row, 0);
        write_raw(reading->writer, NULL, column_text(row, 1));
    }
    write_array_end(reading->writer);
    if (count <= reading->limit) seq = last;
    text_format(cursor, sizeof cursor, "%s%lld", prefix, (long long)seq);
    write_text(reading->writer, "next", seq < newest ? cursor : NULL);
    write_text(reading->writer, "cursor", cursor);
}

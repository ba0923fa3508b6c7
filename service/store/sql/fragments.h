/* Pieces of SQL that several files use. Each serves both databases. */
#pragma once

#include "store/sql/database.h"

// clang-format off
#define GREATEST DIALECT("max", "greatest")
#define AS_JSON(text) DIALECT(text, text "::json")
/* The texts in a JSON array, as the right side of IN. */
#define TEXTS_IN(array) "(SELECT value FROM " DIALECT("json_each", "json_array_elements_text") "(" AS_JSON(array) "))"
/* Ends a list that has contains(text, `folded`) among its conditions. See query_search(). */
#define SEARCH_LIMIT(rows, folded) " LIMIT " DIALECT(rows, "CASE WHEN " folded " IS NULL THEN " rows " END")
/* Of each group of rows with one `key`, the columns of that which has the highest `seq`. Beside
 * max(), SQLite takes the plain columns from the row that has the maximum. */
#define LATEST_BY(key, columns, rows) \
    DIALECT("SELECT " columns ", max(seq) FROM " rows " GROUP BY " key, \
            "SELECT DISTINCT ON (" key ") " columns " FROM " rows " ORDER BY " key ", seq DESC")

/* ---- Events ----
 * On PostgreSQL an event has no `seq` of its own, but a place in a batch that is numbered
 * afterwards. So the five tables of events are read through these, each of which stands after FROM
 * and has `seq` as its first column. OFFSET 0 holds the planner to one look-up for each batch. */

#define BATCH_OF(seq) "(SELECT * FROM batches WHERE first_seq <= " seq " ORDER BY first_seq DESC LIMIT 1)"

/* Those after one seq and up to another. ORDER BY IN_ORDER needs no sorting of them all. */
#define EVENTS_BETWEEN(table, after, through) \
    DIALECT("(SELECT * FROM " table " WHERE seq > " after " AND seq <= " through ")", \
            "(SELECT first_seq + n AS seq, first_seq, event.* FROM batches, LATERAL (SELECT *, ctid AS address" \
            "  FROM " table " WHERE batch = batches.id AND n > " after " - first_seq" \
            "  AND n <= " through " - first_seq OFFSET 0) AS event" \
            " WHERE has_" table " AND first_seq <= " through \
            " AND first_seq >= coalesce((SELECT first_seq FROM " BATCH_OF(after) " AS first), 0))") \
    " AS " table
#define IN_ORDER DIALECT("seq", "first_seq, n")

/* Those whose seq is in a JSON array, in any order. */
#define EVENTS_AT(table, array) \
    DIALECT("(SELECT * FROM " table " WHERE seq IN (SELECT value FROM json_each(" array ")))", \
            "(SELECT seq, event.* FROM unnest(translate(" array ", '[]', '{}')::bigint[]) AS seq," \
            " LATERAL " BATCH_OF("seq") " AS batches, LATERAL (SELECT * FROM " table \
            "  WHERE batch = batches.id AND n = seq - first_seq OFFSET 0) AS event)") \
    " AS " table

/* All that the snapshot has. One that has yet to be numbered gets the seq that it would now. */
#define ALL_EVENTS(table) \
    DIALECT(table, "(SELECT first_seq + n AS seq, event.* FROM all_batches JOIN " table " AS event" \
                   " ON batch = all_batches.id) AS " table)

/* A condition on the table itself, for deleting from it. */
#define IS_EVENT_BETWEEN(table, after, through) \
    DIALECT("seq > " after " AND seq <= " through, \
            "ctid = ANY (ARRAY(SELECT address FROM " EVENTS_BETWEEN(table, after, through) "))")

/* These columns of the events of each type in FEED_USUAL, or of every type. `from` is a macro. */
#define USUAL_EVENTS(columns, from) \
    "SELECT " columns " FROM " from("ledger") " UNION ALL SELECT " columns " FROM " from("uses") \
    " UNION ALL SELECT " columns " FROM " from("money") " UNION ALL SELECT " columns " FROM " from("emits")
#define EVENTS_OF_ALL_TYPES(columns, from) \
    USUAL_EVENTS(columns, from) " UNION ALL SELECT " columns " FROM " from("joins_and_leaves")

#define NEWEST_SEQ_IN(table) \
    "coalesce((" DIALECT("SELECT max(seq) FROM " table, \
                         "SELECT first_seq + (SELECT max(n) FROM " table " WHERE batch = batches.id)" \
                         " FROM batches WHERE has_" table " ORDER BY first_seq DESC LIMIT 1") "), 0)"
/* Of the newest event ever saved of a type in FEED_USUAL, and of any type, whether or not it has
 * been pruned. They read columns of `bookkeeping`. */
#define LAST_USUAL_SEQ \
    GREATEST "(usual_pruned_through, " NEWEST_SEQ_IN("ledger") ", " NEWEST_SEQ_IN("uses") ", " \
    NEWEST_SEQ_IN("money") ", " NEWEST_SEQ_IN("emits") ")"
#define LAST_SEQ \
    DIALECT("max(pruned_through, " LAST_USUAL_SEQ ", " NEWEST_SEQ_IN("joins_and_leaves") ")", \
            "(SELECT value FROM counters WHERE name = 'seq')")

/* ---- The game ---- */

/* The location in the columns that have this prefix, like "carried ada/quick/2" or "item in room
 * hall/BAG/0". No name holds a '/' but a store's address, which has exactly one. Opening balances
 * are saved with it, so it must not change. */
#define LOCATION_TEXT(at) \
    at "place || CASE WHEN " at "inside ISNULL THEN ' '" \
    " WHEN " at "store NOTNULL THEN ' in store '" \
    " WHEN " at "room ISNULL THEN ' with player ' ELSE ' in room ' END" \
    " || coalesce(" at "player, " at "room, " at "store)" \
    " || coalesce('/' || coalesce(" at "object, " at "inside), '')" \
    " || coalesce('/' || " at "section, '') || coalesce('/' || " at "slot, '')"

/* The address of the player's mailbox. */
#define MAILBOX_OF(player) "'" MAIL_KIND "/' || " player

/* Of a line of the admin's log: whether its path begins so, and whether it is for admins alone. */
#define UNDER(path) "instr(action, ' " path "') = instr(action, ' ')"
#define ABOUT_ACCESS \
    "(" UNDER("/accounts") " OR " UNDER("/keys") " OR " UNDER("/backups") \
    " OR " UNDER("/session") " OR " UNDER("/setup") ")"

/* Whether the player has a ban that lasts beyond that time. For EXISTS, PostgreSQL may read all bans. */
#define IS_BANNED(id, at_ms) \
    "(0 < (SELECT count(*) FROM player_facts WHERE player = " id " AND kind = 'ban'" \
    " AND (value = 0 OR value > " at_ms ")))"

/* Whose the units are at the end "from" or "to" of a ledger entry. Their mail is theirs. */
#define OWNER_AT(end) \
    DIALECT("coalesce(" end "_player, iif(" end "_store GLOB '" MAIL_KIND "/*'," \
            " substr(" end "_store, length('" MAIL_KIND "/') + 1), NULL))", \
            "owner_of(" end "_player, " end "_store)")

/* An admin may have a player's name, and content may give any cause, so it takes both to tell. */
#define ACTOR_IS_NO_ADMIN \
    "(cause NOT IN ('admin', 'reset_room', 'delete_room', 'return', 'erase') OR actor NOT IN" \
    " (SELECT name FROM accounts UNION ALL SELECT name || ' (key)' FROM credentials" \
    " UNION ALL SELECT 'admin key'))"

/* The instance that a ledger entry names besides its own, if any. */
#define SECOND_INSTANCE "coalesce(other, remakes)"

/* Whether the address has that kind and that key, either of which may be NULL for any. */
#define ADDRESS_MATCHES(address, kind, key) \
    "((" kind " IS NULL OR substr(" address ", 1, instr(" address ", '/') - 1) = " kind ")" \
    " AND (" key " IS NULL OR substr(" address ", instr(" address ", '/') + 1) = " key "))"

/* The ledger as double-entry books: a posting is what one entry does to one instance.
 * Pruning and the audit both add these up, and so cannot disagree about what an entry means.
 *
 * `change` is the units gained. `begins` marks the instance's first posting; any other finds it at
 * `was`, and with `before_charges` and `before_vars` unless the charges are NULL. It is then at
 * `now`, and likewise has `charges` and `vars`. */
#define POSTINGS_OF(ledger) \
    "SELECT instance, seq, kind, item, count," \
    "  CASE kind WHEN 'move' THEN 0 WHEN 'change' THEN 0 WHEN 'create' THEN count" \
    "    WHEN 'split' THEN count ELSE -count END AS change," \
    "  kind IN ('create', 'split') AS begins, " LOCATION_TEXT("from_") " AS was," \
    "  iif(kind IN ('merge', 'destroy'), " LOCATION_TEXT("from_") ", " LOCATION_TEXT("to_") ") AS now," \
    "  before_charges, before_vars, charges, vars FROM " ledger \
    " UNION ALL SELECT other, seq, kind, item, count, -count, false," \
    "  " LOCATION_TEXT("from_") ", " LOCATION_TEXT("from_") ", before_charges, before_vars, NULL, NULL" \
    "  FROM " ledger " WHERE kind = 'split'" \
    " UNION ALL SELECT other, seq, kind, item, count, count, false," \
    "  " LOCATION_TEXT("to_") ", " LOCATION_TEXT("to_") ", NULL, NULL, NULL, NULL" \
    "  FROM " ledger " WHERE kind = 'merge'"
// clang-format on

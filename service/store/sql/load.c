/* What the running server reads. Each goes by an index, so none slows as the database grows.
 * Each ORDER BY is that of SQLite's index, so both databases give the same order. */
#include "store/sql/load.h"

#include "store/sql/fragments.h"
#include "store/sql/revisions.h"

#include <assert.h>

enum { SELECTIONS_MAX = 9 };

/* On SQLite the transaction takes the log's lock once. */
static void load_together(struct database *database, const struct selection *selections,
                          size_t count, const struct sql_value *values, size_t value_count,
                          struct records *into) {
    assert(count <= SELECTIONS_MAX);
    struct statement *statements[SELECTIONS_MAX + 2], **rows = statements + 1;
    statements[0] = SQL(database, "BEGIN" DIALECT("", " ISOLATION LEVEL REPEATABLE READ"));
    for (size_t i = 0; i < count; i++)
        rows[i] = database_bind(database, selections[i].sql, values, value_count);
    rows[count] = SQL(database, "COMMIT");
    database_send_ahead(database, statements, count + 2);

    database_run(database, statements[0]);
    for (size_t i = 0; i < count; i++) table_load(database, selections[i].table, rows[i], into);
    database_run(database, rows[count]);
}

bool load_selections(struct store *store, const struct selection *selections, size_t count,
                     const struct sql_value *values, size_t value_count, struct records *into) {
    struct database *database = &store->database;
    size_t first = into->list.count;
    do {
        into->list.count = first;
        if (count > 1)
            load_together(database, selections, count, values, value_count, into);
        else
            table_load(database, selections->table,
                       database_bind(database, selections->sql, values, value_count), into);
    } while (store_retries(store));
    return !database->error.failed;
}

#define LOAD_ALL(store, selections, id, into)                                                      \
    load_selections(store, selections, COUNT_OF(selections),                                       \
                    (const struct sql_value[]){{0}, as_text(id)}, 2, into)

/* Given an array, PostgreSQL goes by the index whatever its statistics say. */
#define OF_ITS_PLAYERS                                                                             \
    " WHERE player " DIALECT(                                                                      \
        "IN (", "= ANY (ARRAY(") "SELECT id FROM players WHERE room = ?)" DIALECT("", ")")

bool store_load_room(struct store *store, const char *room, struct records *into) {
    static const struct selection parts[] = {
        {TABLE_ROOMS, "SELECT * FROM rooms WHERE id = ?"},
        {TABLE_PLAYERS, "SELECT * FROM players WHERE room = ? ORDER BY id"},
        {TABLE_OBJECTS, "SELECT * FROM objects WHERE room = ? ORDER BY id"},
        {TABLE_INSTANCES, "SELECT * FROM instances WHERE room = ? ORDER BY object, id"},
        {TABLE_INSTANCES, "SELECT * FROM instances" OF_ITS_PLAYERS " ORDER BY player, id"},
        {TABLE_ROOM_FACTS, "SELECT * FROM room_facts WHERE room = ? ORDER BY object, kind, name"},
        {TABLE_PLAYER_FACTS,
         "SELECT * FROM player_facts" OF_ITS_PLAYERS " ORDER BY player, kind, name"},
        {TABLE_TIMERS, "SELECT * FROM timers WHERE room = ? ORDER BY kind, name"},
        {TABLE_PLAYER_TIMERS,
         "SELECT * FROM player_timers" OF_ITS_PLAYERS " ORDER BY player, kind, name"},
    };
    return LOAD_ALL(store, parts, room, into);
}

bool store_load_player(struct store *store, const char *player, struct records *into) {
    static const struct selection parts[] = {
        {TABLE_PLAYERS, "SELECT * FROM players WHERE id = ?"},
        {TABLE_INSTANCES, "SELECT * FROM instances WHERE player = ? ORDER BY id"},
        {TABLE_PLAYER_FACTS, "SELECT * FROM player_facts WHERE player = ? ORDER BY kind, name"},
        {TABLE_PLAYER_TIMERS, "SELECT * FROM player_timers WHERE player = ? ORDER BY kind, name"},
    };
    size_t first = into->list.count;
    if (!LOAD_ALL(store, parts, player, into)) return false;
    if (into->list.count == first || into->list.at[first].kind != RECORD_PLAYER) {
        into->list.count = first;
        return true;
    }
    const char *room = into->list.at[first].player.room;
    if (!room) return true;
    into->list.count = first; /* The player comes again, with the room. */
    return store_load_room(store, room, into);
}

bool store_load_shared_store(struct store *store, const char *address, struct records *into) {
    static const struct selection parts[] = {
        {TABLE_INSTANCES, "SELECT * FROM instances WHERE store = ? ORDER BY id"},
        {TABLE_STORE_FACTS, "SELECT * FROM store_facts WHERE store = ? ORDER BY kind, name"},
    };
    return LOAD_ALL(store, parts, address, into);
}

bool store_load_content(struct store *store, struct records *into) {
    size_t first = into->list.count;
    LOAD(store, TABLE_REVISIONS, into, "SELECT * FROM revisions ORDER BY number DESC LIMIT 1");
    if (into->list.count > first) {
        do revisions_load_pack(&store->database, &into->list.at[first].revision, &into->arena);
        while (store_retries(store));
    }
    return !store->database.error.failed;
}

bool store_load_access(struct store *store, struct records *into) {
    static const struct selection parts[] = {
        {TABLE_ACCOUNTS, "SELECT * FROM accounts ORDER BY name"},
        {TABLE_CREDENTIALS, "SELECT * FROM credentials ORDER BY id"},
    };
    return LOAD_ALL(store, parts, NULL, into);
}

bool store_load_webhook(struct store *store, const char *id, struct records *into) {
    return LOAD(store, TABLE_WEBHOOKS, into, "SELECT * FROM webhooks WHERE id = ?", as_text(id));
}

bool store_find_linked_player(struct store *store, const char *login,
                              char player[PLAYER_ID_BYTES_MAX + 1]) {
    do {
        *player = '\0';
        struct statement *row =
            SQL(&store->database, "SELECT id FROM players WHERE login = ?", as_text(login));
        while (database_row(&store->database, row))
            text_copy(player, PLAYER_ID_BYTES_MAX + 1, column_text(row, 0));
    } while (store_retries(store));
    return !store->database.error.failed;
}

bool store_find_room(struct store *store, const char *group, const char *layout,
                     struct records *into) {
    // clang-format off
    static const char sql[] =
        "SELECT * FROM rooms WHERE layout = ?2"
        " AND " DIALECT("room_group IS ?1", "(room_group = ?1 OR room_group ISNULL AND ?1 ISNULL)")
        " ORDER BY NOT EXISTS (SELECT 1 FROM players WHERE room = rooms.id), created_ms, id LIMIT 1";
    // clang-format on
    return LOAD(store, TABLE_ROOMS, into, sql, as_text(group), as_text(layout));
}

bool store_find_due_rooms(struct store *store, int64_t after_ms, int64_t until_ms,
                          struct records *into) {
    return LOAD(
        store, TABLE_ROOMS, into,
        "SELECT * FROM rooms"
        " WHERE id IN (SELECT room FROM timers WHERE due_ms > ? AND due_ms <= ?) ORDER BY id",
        as_integer(after_ms), as_integer(until_ms));
}

bool store_find_occupied_rooms(struct store *store, struct records *into) {
    return LOAD(store, TABLE_ROOMS, into,
                "SELECT * FROM rooms WHERE id IN (SELECT room FROM players WHERE room IS NOT NULL)"
                " ORDER BY id");
}

bool store_count_owned_rooms(struct store *store, const char *player, int *count) {
    do
        *count = (int)SQL_INTEGER(&store->database, "SELECT count(*) FROM rooms WHERE owner = ?",
                                  as_text(player));
    while (store_retries(store));
    return !store->database.error.failed;
}

// clang-format off
#define IDLE_SINCE DIALECT("seen_ms", "idle_since_ms")
static const char stale_guests_sql[] =
    "SELECT * FROM players WHERE guest AND room IS NULL AND " IDLE_SINCE " < ?1"
    " AND NOT " IS_BANNED("id", "?1") " ORDER BY " IDLE_SINCE " LIMIT 64";
// clang-format on

bool store_find_stale_guests(struct store *store, int64_t before_ms, struct records *into) {
    return LOAD(store, TABLE_PLAYERS, into, stale_guests_sql, as_integer(before_ms));
}

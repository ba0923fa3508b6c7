/* What the running server reads. Each goes by an index, so none slows as the database grows. */
#include "store/sqlite/internal.h"

#define LOAD(store, table, into, ...)                                                              \
    table_load(&(store)->database, table, SQL(&(store)->database, __VA_ARGS__), into)

#define OF_ITS_PLAYERS " WHERE player IN (SELECT id FROM players WHERE room = ?)"

/* In one transaction, which takes the log's lock once. */
bool store_load_room(struct store *store, const char *room, struct records *into) {
    struct sql_value id = as_text(room);
    SQL_RUN(&store->database, "BEGIN");
    LOAD(store, TABLE_ROOMS, into, "SELECT * FROM rooms WHERE id = ?", id);
    LOAD(store, TABLE_PLAYERS, into, "SELECT * FROM players WHERE room = ?", id);
    LOAD(store, TABLE_OBJECTS, into, "SELECT * FROM objects WHERE room = ?", id);
    LOAD(store, TABLE_INSTANCES, into, "SELECT * FROM instances WHERE room = ?", id);
    LOAD(store, TABLE_INSTANCES, into, "SELECT * FROM instances" OF_ITS_PLAYERS, id);
    LOAD(store, TABLE_ROOM_FACTS, into, "SELECT * FROM room_facts WHERE room = ?", id);
    LOAD(store, TABLE_PLAYER_FACTS, into, "SELECT * FROM player_facts" OF_ITS_PLAYERS, id);
    LOAD(store, TABLE_TIMERS, into, "SELECT * FROM timers WHERE room = ?", id);
    LOAD(store, TABLE_PLAYER_TIMERS, into, "SELECT * FROM player_timers" OF_ITS_PLAYERS, id);
    return SQL_RUN(&store->database, "COMMIT");
}

bool store_load_player(struct store *store, const char *player, struct records *into) {
    struct sql_value id = as_text(player);
    size_t first = into->list.count;
    if (!LOAD(store, TABLE_PLAYERS, into, "SELECT * FROM players WHERE id = ?", id)) return false;
    if (into->list.count == first) return true;

    const char *room = into->list.at[first].player.room;
    if (room) {
        into->list.count = first; /* The player comes again, with the room. */
        return store_load_room(store, room, into);
    }
    SQL_RUN(&store->database, "BEGIN");
    LOAD(store, TABLE_INSTANCES, into, "SELECT * FROM instances WHERE player = ?", id);
    LOAD(store, TABLE_PLAYER_FACTS, into, "SELECT * FROM player_facts WHERE player = ?", id);
    LOAD(store, TABLE_PLAYER_TIMERS, into, "SELECT * FROM player_timers WHERE player = ?", id);
    return SQL_RUN(&store->database, "COMMIT");
}

bool store_load_shared_store(struct store *store, const char *address, struct records *into) {
    struct sql_value id = as_text(address);
    SQL_RUN(&store->database, "BEGIN");
    LOAD(store, TABLE_INSTANCES, into, "SELECT * FROM instances WHERE store = ?", id);
    LOAD(store, TABLE_STORE_FACTS, into, "SELECT * FROM store_facts WHERE store = ?", id);
    return SQL_RUN(&store->database, "COMMIT");
}

bool store_load_content(struct store *store, struct records *into) {
    size_t first = into->list.count;
    LOAD(store, TABLE_REVISIONS, into, "SELECT * FROM revisions ORDER BY number DESC LIMIT 1");
    if (into->list.count > first)
        revisions_load_pack(&store->database, &into->list.at[first].revision, &into->arena);
    return !store->database.error.failed;
}

bool store_load_access(struct store *store, struct records *into) {
    return LOAD(store, TABLE_ACCOUNTS, into, "SELECT * FROM accounts") &&
           LOAD(store, TABLE_CREDENTIALS, into, "SELECT * FROM credentials");
}

bool store_load_webhook(struct store *store, const char *id, struct records *into) {
    return LOAD(store, TABLE_WEBHOOKS, into, "SELECT * FROM webhooks WHERE id = ?", as_text(id));
}

bool store_find_linked_player(struct store *store, const char *login,
                              char player[PLAYER_ID_BYTES_MAX + 1]) {
    *player = '\0';
    struct statement *row =
        SQL(&store->database, "SELECT id FROM players WHERE login = ?", as_text(login));
    while (database_row(&store->database, row))
        text_copy(player, PLAYER_ID_BYTES_MAX + 1, column_text(row, 0));
    return !store->database.error.failed;
}

bool store_find_room(struct store *store, const char *group, const char *layout,
                     struct records *into) {
    return LOAD(store, TABLE_ROOMS, into,
                "SELECT * FROM rooms WHERE room_group IS ? AND layout = ?"
                " ORDER BY NOT EXISTS (SELECT 1 FROM players WHERE room = rooms.id),"
                " created_ms, id LIMIT 1",
                as_text(group), as_text(layout));
}

bool store_find_due_rooms(struct store *store, int64_t after_ms, int64_t until_ms,
                          struct records *into) {
    return LOAD(store, TABLE_ROOMS, into,
                "SELECT * FROM rooms"
                " WHERE id IN (SELECT room FROM timers WHERE due_ms > ? AND due_ms <= ?)",
                as_integer(after_ms), as_integer(until_ms));
}

bool store_find_occupied_rooms(struct store *store, struct records *into) {
    return LOAD(
        store, TABLE_ROOMS, into,
        "SELECT * FROM rooms WHERE id IN (SELECT room FROM players WHERE room IS NOT NULL)");
}

bool store_count_owned_rooms(struct store *store, const char *player, int *count) {
    *count = (int)SQL_INTEGER(&store->database, "SELECT count(*) FROM rooms WHERE owner = ?",
                              as_text(player));
    return !store->database.error.failed;
}

bool store_find_stale_guests(struct store *store, int64_t before_ms, struct records *into) {
    return LOAD(store, TABLE_PLAYERS, into,
                "SELECT * FROM players WHERE guest AND room IS NULL AND seen_ms < ?1"
                " AND NOT " IS_BANNED("id", "?1") " ORDER BY seen_ms LIMIT 64",
                as_integer(before_ms));
}

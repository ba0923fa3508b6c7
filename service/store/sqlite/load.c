/* What the running server reads. Each goes by an index, so none slows as the database grows. */
#include "store/sqlite/store.h"

struct load {
    enum table_id table;
    const char *sql;
};

#define LOAD(store, table, into, ...)                                                              \
    table_load(&(store)->database, table, SQL(&(store)->database, __VA_ARGS__), into)

/* In one transaction, which takes the log's lock once. */
static bool load_all(struct store *store, const struct load *loads, size_t count, const char *id,
                     struct records *into) {
    SQL_RUN(&store->database, "BEGIN");
    for (size_t i = 0; i < count; i++) LOAD(store, loads[i].table, into, loads[i].sql, as_text(id));
    return SQL_RUN(&store->database, "COMMIT");
}

#define OF_ITS_PLAYERS " WHERE player IN (SELECT id FROM players WHERE room = ?)"

bool store_load_room(struct store *store, const char *room, struct records *into) {
    static const struct load loads[] = {
        {TABLE_ROOMS, "SELECT * FROM rooms WHERE id = ?"},
        {TABLE_PLAYERS, "SELECT * FROM players WHERE room = ?"},
        {TABLE_OBJECTS, "SELECT * FROM objects WHERE room = ?"},
        {TABLE_INSTANCES, "SELECT * FROM instances WHERE room = ?"},
        {TABLE_INSTANCES, "SELECT * FROM instances" OF_ITS_PLAYERS},
        {TABLE_ROOM_FACTS, "SELECT * FROM room_facts WHERE room = ?"},
        {TABLE_PLAYER_FACTS, "SELECT * FROM player_facts" OF_ITS_PLAYERS},
        {TABLE_TIMERS, "SELECT * FROM timers WHERE room = ?"},
    };
    return load_all(store, loads, COUNT_OF(loads), room, into);
}

bool store_load_player(struct store *store, const char *player, struct records *into) {
    static const struct load loads[] = {
        {TABLE_INSTANCES, "SELECT * FROM instances WHERE player = ?"},
        {TABLE_PLAYER_FACTS, "SELECT * FROM player_facts WHERE player = ?"},
    };
    size_t first = into->list.count;
    if (!LOAD(store, TABLE_PLAYERS, into, "SELECT * FROM players WHERE id = ?", as_text(player)))
        return false;
    if (into->list.count == first) return true;

    const char *room = into->list.at[first].player.room;
    if (!room) return load_all(store, loads, COUNT_OF(loads), player, into);
    into->list.count = first; /* The player comes again, with the room. */
    return store_load_room(store, room, into);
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
                "SELECT * FROM players WHERE guest AND room IS NULL AND seen_ms < ?"
                " ORDER BY seen_ms LIMIT 64",
                as_integer(before_ms));
}

#include "store/copy/ends.h"
#include "store/sql/fragments.h"

// clang-format off
#define NAMED(name) name, "Copying " name, "SELECT 1 FROM " name " LIMIT 1"
#define TABLE_WHERE(name, more) {NAMED(name), "SELECT * FROM " name more}
#define TABLE(name) TABLE_WHERE(name, "")
#define EVENTS(name) {NAMED(name), "SELECT * FROM " ALL_EVENTS(name) " ORDER BY seq", true, {"batch", "n"}}

static const struct copied_table list[] = {
    TABLE("chunks"), TABLE("revisions"), TABLE("icons"), TABLE("accounts"), TABLE("credentials"),
    TABLE("admin_log"), TABLE("webhooks"), TABLE("runs"),
    TABLE("rooms"), TABLE("instances"),
    {NAMED("players"), "SELECT * FROM players", .left_out = {"idle_since_ms"}},
    {NAMED("objects"), "SELECT * FROM objects", .left_out = {"item"}}, /* Nothing reads it now. */
    TABLE("player_facts"), TABLE("room_facts"), TABLE("store_facts"), TABLE("timers"), TABLE("player_timers"),
    EVENTS("ledger"), EVENTS("uses"), EVENTS("money"), EVENTS("emits"), EVENTS("joins_and_leaves"),
    TABLE("opening_balances"), TABLE("opening_traits"), TABLE("opening_money"),
    TABLE("economy"), TABLE("economy_days"),
    /* SQLite may have two answers to one key, of which the later holds. */
    TABLE_WHERE("receipts", DIALECT(" WHERE seq IN (SELECT max(seq) FROM receipts GROUP BY scope, key)", "")),
};
// clang-format on

const copied_table_list copied_tables = {list, COUNT_OF(list)};

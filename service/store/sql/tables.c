#include "store/sql/tables.h"

#include <assert.h>

static const char *const origin_names[] = {"layout", "spawned", "dropped"};
static const char *const presence_names[] = {"here", "gone", "withdrawn"};
static const char *const match_names[] = {"never", "whole", "word"};
static const char *const timer_names[] = {"actions", "respawn", "rejoin", "expire",
                                          "use",     "object",  "player"};
static const char *const steady_of_players[] = {"guest", "room", "login"};
static const char *const steady_of_instances[] = {"item", "store", "inside", "spoils_ms"};
static const char *const credential_names[] = {"api_key", "session"};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be parenthesised.
#define COLUMN(name, type, field) {name, FIELD_##type, offsetof(struct record, field), {0}}
#define ENUM(name, field, names) {name, FIELD_ENUM, offsetof(struct record, field), {names, COUNT_OF(names)}}
#define VEC3(prefix, field) \
    COLUMN(prefix "x", DOUBLE, field.x), COLUMN(prefix "y", DOUBLE, field.y), COLUMN(prefix "z", DOUBLE, field.z)
#define LOCATION(prefix, field) \
    COLUMN(prefix "place", PLACE, field.type), COLUMN(prefix "player", TEXT, field.player), \
    COLUMN(prefix "room", TEXT, field.room), COLUMN(prefix "object", TEXT, field.object), \
    COLUMN(prefix "inside", TEXT, field.instance), COLUMN(prefix "section", TEXT, field.section), \
    COLUMN(prefix "slot", SLOT, field.slot), COLUMN(prefix "store", TEXT, field.store)
#define TRAIT_COLUMN(type, name) \
    {#name, _Generic((type)0, int: FIELD_INT, bool: FIELD_BOOL), offsetof(struct record, instance.traits.name), {0}},
#define COLUMN_COUNT(...) COUNT_OF(((const struct table_column[]){__VA_ARGS__}))
#define COLUMNS(...) {(const struct table_column[]){__VA_ARGS__}, COLUMN_COUNT(__VA_ARGS__) + \
    0 * sizeof(struct { int unused; static_assert(COLUMN_COUNT(__VA_ARGS__) <= COLUMNS_MAX, "Raise COLUMNS_MAX."); })}
// NOLINTEND(bugprone-macro-parentheses)

const struct table record_tables[TABLE_COUNT] = {
    [TABLE_ROOMS] = {"rooms", RECORD_ROOM, 1, COLUMNS(
        COLUMN("id", TEXT, room.id),
        COLUMN("layout", TEXT, room.layout),
        COLUMN("room_group", TEXT, room.group),
        COLUMN("owner", TEXT, room.owner),
        COLUMN("on_demand", BOOL, room.on_demand),
        COLUMN("seed", INT64, room.seed),
        COLUMN("created_ms", INT64, room.created_ms)), .never_updated = true},
    [TABLE_PLAYERS] = {"players", RECORD_PLAYER, 1, COLUMNS(
        COLUMN("id", TEXT, player.id),
        COLUMN("name", TEXT, player.name),
        COLUMN("guest", BOOL, player.guest),
        COLUMN("room", TEXT, player.room),
        VEC3("", player.pos),
        VEC3("look_", player.look),
        COLUMN("selected", SLOT, player.selected),
        COLUMN("travel_layout", TEXT, player.travel.layout),
        COLUMN("travel_spawn", TEXT, player.travel.spawn),
        COLUMN("travel_has_pos", BOOL, player.travel.has_pos),
        VEC3("travel_", player.travel.pos),
        COLUMN("seen_ms", INT64, player.seen_ms),
        COLUMN("travel_room", TEXT, player.travel.room),
        COLUMN("login", TEXT, player.login)),
        .steady = {steady_of_players, COUNT_OF(steady_of_players)}},
    [TABLE_OBJECTS] = {"objects", RECORD_OBJECT, 2, COLUMNS(
        COLUMN("room", TEXT, object.room),
        COLUMN("id", TEXT, object.id),
        ENUM("origin", object.origin, origin_names),
        ENUM("presence", object.presence, presence_names),
        COLUMN("placed", TEXT, object.placed),
        COLUMN("state", TEXT, object.state),
        COLUMN("enabled", BOOL, object.enabled),
        COLUMN("moved", BOOL, object.moved),
        VEC3("", object.pos),
        COLUMN("yaw_deg", DOUBLE, object.yaw_deg),
        COLUMN("created_ms", INT64, object.created_ms),
        COLUMN("added_by", TEXT, object.added_by))},
    [TABLE_INSTANCES] = {"instances", RECORD_INSTANCE, 1, COLUMNS(
        COLUMN("id", TEXT, instance.id),
        COLUMN("item", TEXT, instance.item),
        COLUMN("count", INT, instance.count),
        TRAITS(TRAIT_COLUMN)
        COLUMN("vars", VARS, instance.traits.vars),
        COLUMN("spoils_ms", INT64, instance.spoils_ms),
        LOCATION("", instance.location)),
        .steady = {steady_of_instances, COUNT_OF(steady_of_instances)}},
    [TABLE_PLAYER_FACTS] = {"player_facts", RECORD_FACT, 3, COLUMNS(
        COLUMN("player", TEXT, fact.player),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_ROOM_FACTS] = {"room_facts", RECORD_FACT, 4, COLUMNS(
        COLUMN("room", TEXT, fact.room),
        COLUMN("object", KEY_TEXT, fact.object),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_STORE_FACTS] = {"store_facts", RECORD_FACT, 3, COLUMNS(
        COLUMN("store", TEXT, fact.store),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_TIMERS] = {"timers", RECORD_TIMER, 3, COLUMNS(
        COLUMN("room", TEXT, timer.room),
        ENUM("kind", timer.kind, timer_names),
        COLUMN("name", TEXT, timer.name),
        COLUMN("due_ms", INT64, timer.due_ms),
        COLUMN("actions", TEXT, timer.actions),
        COLUMN("object", TEXT, timer.object),
        COLUMN("player", TEXT, timer.player),
        COLUMN("target", TEXT, timer.target),
        COLUMN("added_by", TEXT, timer.added_by),
        COLUMN("instance", TEXT, timer.instance),
        COLUMN("repeat_ms", INT64, timer.repeat_ms),
        COLUMN("catch_up", INT, timer.catch_up),
        COLUMN("params", TEXT, timer.params))},
    [TABLE_PLAYER_TIMERS] = {"player_timers", RECORD_TIMER, 3, COLUMNS(
        COLUMN("player", TEXT, timer.player),
        ENUM("kind", timer.kind, timer_names),
        COLUMN("name", TEXT, timer.name),
        COLUMN("due_ms", INT64, timer.due_ms),
        COLUMN("actions", TEXT, timer.actions),
        COLUMN("object", TEXT, timer.object),
        COLUMN("target", TEXT, timer.target),
        COLUMN("added_by", TEXT, timer.added_by),
        COLUMN("instance", TEXT, timer.instance),
        COLUMN("repeat_ms", INT64, timer.repeat_ms),
        COLUMN("catch_up", INT, timer.catch_up),
        COLUMN("params", TEXT, timer.params))},
    [TABLE_LEDGER] = {"ledger", RECORD_LEDGER, 0, COLUMNS(
        COLUMN("at_ms", INT64, ledger.at_ms),
        ENUM("kind", ledger.kind, ledger_kind_names),
        COLUMN("item", TEXT, ledger.item),
        COLUMN("count", INT, ledger.count),
        COLUMN("instance", TEXT, ledger.instance),
        COLUMN("other", TEXT, ledger.other),
        LOCATION("from_", ledger.from),
        LOCATION("to_", ledger.to),
        COLUMN("actor", TEXT, ledger.actor),
        COLUMN("room", TEXT, ledger.room),
        COLUMN("cause", TEXT, ledger.cause),
        COLUMN("object", TEXT, ledger.object),
        COLUMN("option", TEXT, ledger.option),
        COLUMN("ref", TEXT, ledger.ref),
        COLUMN("charges", CHARGES, ledger.traits.charges),
        COLUMN("vars", VARS, ledger.traits.vars),
        COLUMN("before_charges", CHARGES, ledger.before.charges),
        COLUMN("before_vars", VARS, ledger.before.vars),
        COLUMN("remakes", TEXT, ledger.remakes))},
    [TABLE_OPENING_TRAITS] = {"opening_traits", RECORD_INSTANCE, 1, COLUMNS(
        COLUMN("instance", TEXT, instance.id),
        COLUMN("charges", INT, instance.traits.charges),
        COLUMN("vars", VARS, instance.traits.vars))},
    [TABLE_USES] = {"uses", RECORD_USE, 0, COLUMNS(
        COLUMN("at_ms", INT64, use.at_ms),
        COLUMN("id", TEXT, use.id),
        COLUMN("room", TEXT, use.room),
        COLUMN("player", TEXT, use.player),
        COLUMN("object", TEXT, use.object),
        COLUMN("option", TEXT, use.option))},
    [TABLE_MONEY] = {"money", RECORD_MONEY, 0, COLUMNS(
        COLUMN("at_ms", INT64, money.at_ms),
        COLUMN("player", TEXT, money.player),
        COLUMN("attribute", TEXT, money.attribute),
        COLUMN("amount", INT64, money.amount),
        COLUMN("balance", INT64, money.balance),
        COLUMN("actor", TEXT, money.actor),
        COLUMN("room", TEXT, money.room),
        COLUMN("cause", TEXT, money.cause),
        COLUMN("object", TEXT, money.object),
        COLUMN("option", TEXT, money.option),
        COLUMN("ref", TEXT, money.ref))},
    [TABLE_EMITS] = {"emits", RECORD_EMIT, 0, COLUMNS(
        COLUMN("at_ms", INT64, emit.at_ms),
        COLUMN("name", TEXT, emit.name),
        COLUMN("data", TEXT, emit.data),
        COLUMN("room", TEXT, emit.room),
        COLUMN("player", TEXT, emit.player),
        COLUMN("object", TEXT, emit.object),
        COLUMN("ref", TEXT, emit.ref))},
    [TABLE_JOINS_AND_LEAVES] = {"joins_and_leaves", RECORD_MEMBERSHIP, 0, COLUMNS(
        COLUMN("at_ms", INT64, membership.at_ms),
        COLUMN("joined", BOOL, membership.joined),
        COLUMN("player", TEXT, membership.player),
        COLUMN("room", TEXT, membership.room),
        COLUMN("cause", TEXT, membership.cause))},
    [TABLE_WEBHOOKS] = {"webhooks", RECORD_WEBHOOK, 1, COLUMNS(
        COLUMN("id", TEXT, webhook.id),
        COLUMN("cursor", TEXT, webhook.cursor),
        COLUMN("batch_events", INT, webhook.batch_events),
        ENUM("gap", webhook.gap, feed_gap_names),
        COLUMN("missed_events", INT64, webhook.missed_events),
        COLUMN("missed_ms", INT64, webhook.missed_ms))},
    [TABLE_ERASURES] = {"erasures", RECORD_ERASURE, 1, COLUMNS(
        COLUMN("alias", TEXT, erasure.alias),
        COLUMN("id", TEXT, erasure.terms[TERM_ID].text),
        COLUMN("login", TEXT, erasure.terms[TERM_LOGIN].text),
        COLUMN("name", TEXT, erasure.terms[TERM_NAME].text),
        ENUM("id_match", erasure.terms[TERM_ID].match, match_names),
        ENUM("login_match", erasure.terms[TERM_LOGIN].match, match_names),
        ENUM("name_match", erasure.terms[TERM_NAME].match, match_names))},
    [TABLE_REVISIONS] = {"revisions", RECORD_REVISION, 0, COLUMNS(
        COLUMN("number", INT64, revision.number),
        COLUMN("at_ms", INT64, revision.at_ms),
        COLUMN("author", TEXT, revision.author),
        COLUMN("changes", TEXT, revision.changes))},
    [TABLE_RECEIPTS] = {"receipts", RECORD_RECEIPT, 2, COLUMNS(
        COLUMN("scope", TEXT, receipt.scope),
        COLUMN("key", TEXT, receipt.key),
        COLUMN("fingerprint", INT64, receipt.fingerprint),
        COLUMN("answer", TEXT, receipt.answer),
        COLUMN("at_ms", INT64, receipt.at_ms))},
    [TABLE_ICONS] = {"icons", RECORD_ICON, 1, COLUMNS(
        COLUMN("id", TEXT, icon.id),
        COLUMN("media_type", TEXT, icon.media_type),
        COLUMN("bytes", ICON_BYTES, icon))},
    [TABLE_ACCOUNTS] = {"accounts", RECORD_ACCOUNT, 1, COLUMNS(
        COLUMN("name", TEXT, account.name),
        ENUM("role", account.role, role_names),
        COLUMN("password_hash", TEXT, account.password_hash),
        COLUMN("created_ms", INT64, account.created_ms))},
    [TABLE_CREDENTIALS] = {"credentials", RECORD_CREDENTIAL, 1, COLUMNS(
        COLUMN("id", TEXT, credential.id),
        ENUM("kind", credential.kind, credential_names),
        COLUMN("name", TEXT, credential.name),
        ENUM("role", credential.role, role_names),
        COLUMN("secret_hash", TEXT, credential.secret_hash),
        COLUMN("created_ms", INT64, credential.created_ms),
        COLUMN("expires_ms", INT64, credential.expires_ms))},
    [TABLE_ADMIN_LOG] = {"admin_log", RECORD_ADMIN_LOG, 0, COLUMNS(
        COLUMN("at_ms", INT64, admin_log.at_ms),
        COLUMN("actor", TEXT, admin_log.actor),
        COLUMN("action", TEXT, admin_log.action),
        COLUMN("detail", TEXT, admin_log.detail))},
};
// clang-format on

enum table_id table_of(const struct record *record) {
    switch (record->kind) {
    case RECORD_ROOM: return TABLE_ROOMS;
    case RECORD_PLAYER: return TABLE_PLAYERS;
    case RECORD_OBJECT: return TABLE_OBJECTS;
    case RECORD_INSTANCE: return TABLE_INSTANCES;
    case RECORD_FACT:
        if (record->fact.store) return TABLE_STORE_FACTS;
        return record->fact.player ? TABLE_PLAYER_FACTS : TABLE_ROOM_FACTS;
    case RECORD_TIMER:
        return record->timer.kind == TIMER_PLAYER ? TABLE_PLAYER_TIMERS : TABLE_TIMERS;
    case RECORD_LEDGER: return TABLE_LEDGER;
    case RECORD_USE: return TABLE_USES;
    case RECORD_MONEY: return TABLE_MONEY;
    case RECORD_EMIT: return TABLE_EMITS;
    case RECORD_MEMBERSHIP: return TABLE_JOINS_AND_LEAVES;
    case RECORD_RECEIPT: return TABLE_RECEIPTS;
    case RECORD_REVISION: return TABLE_REVISIONS;
    case RECORD_ICON: return TABLE_ICONS;
    case RECORD_ACCOUNT: return TABLE_ACCOUNTS;
    case RECORD_CREDENTIAL: return TABLE_CREDENTIALS;
    case RECORD_ADMIN_LOG: return TABLE_ADMIN_LOG;
    case RECORD_WEBHOOK: return TABLE_WEBHOOKS;
    case RECORD_ERASURE: return TABLE_ERASURES;
    case RECORD_LEASE:
    case RECORD_NODE:
    case RECORD_KIND_COUNT: break;
    }
    return TABLE_COUNT;
}

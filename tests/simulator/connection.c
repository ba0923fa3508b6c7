#include "simulator/connection.h"

#include "protocol/encode.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/readings.h"
#include "simulator/retries.h"
#include "simulator/run.h"

/* So many are checked as clients of the compact wire too, which is slow. */
enum { COMPACT_CONNECTIONS = 2 };

static struct connection connections[CONNECTION_COUNT], admin;

/* The command that is inside app_submit(). */
static struct asking {
    const struct command *command;
    void (*inspect)(const struct result *result, void *context);
    void *context;
    bool answered, refused, changes_told;
} asking;

static bool anything_told;
static uint64_t records_checked;

static void trace_event(const struct client *client, const struct event *event, bool urgent) {
    struct buffer json = {0};
    encode_event(&json, event, true, NULL);
    trace("to %d%s: %.*s", (int)(CONTAINER_OF(client, struct connection, client) - connections),
          urgent ? " at once" : "", (int)json.size - 1, json.bytes);
    buffer_free(&json);
}

static void hear_event(struct client *client, const struct event *event, bool urgent) {
    if (run_is_traced()) trace_event(client, event, urgent);
    if (event->type == EVENT_POSES) return; /* They wait for no gate. */
    machine_note_output();
    /* These may follow from an earlier move, and come with any request. */
    bool is_change = event->type != EVENT_VIEW && event->type != EVENT_CORRECTION &&
                     event->type != EVENT_MENU && event->type != EVENT_MENU_CLOSED;
    anything_told |= is_change;
    asking.changes_told |= is_change;
    if (event->type == EVENT_LEFT)
        census_add("Told of leaving by", leave_cause_names[event->left.cause]);
    properties_hear_told(client->kind, event);
    struct connection *connection = CONTAINER_OF(client, struct connection, client);
    mirror_hear(&connection->mirror, event);
    if (connection - connections < COMPACT_CONNECTIONS)
        REQUIRE(receiver_agrees(&connection->receiver, event, client->kind != CLIENT_PLAYER),
                TRUE_MIRROR, "The compact wire's changes do not add up to a whole `%s`.",
                event_name(event->type));
}

/* Either side's request keeps a trade, which is its opener's use, from being idle. */
static void note_haggling(const struct connection *connection, const struct command *command) {
    const struct seen_trade *trade =
        &connection->mirror.players[player_index(command->player)].trade;
    if (trade->open && (command->type == COMMAND_OFFER || command->type == COMMAND_ACCEPT))
        claims_note_reply(trade->theirs.player, connection, "");
}

static void hear_reply(struct client *client, const struct command *command,
                       const struct result *result) {
    struct connection *connection = CONTAINER_OF(client, struct connection, client);
    enum reason reason = result->refusal.reason;
    trace("%s for %s: %s", command_specs[command->type].name,
          command->player ? command->player
          : command->room ? command->room
                          : command->store,
          reason             ? result->refusal.message
          : result->replayed ? "replayed"
                             : "ok");
    REQUIRE(connection->unanswered-- > 0, KEEPS_RUNNING, "A command was answered twice.");
    census_try("Commands", command_specs[command->type].name, !reason);
    if (reason) census_add("Refusals", reason_names[reason]);
    machine_note_output();
    mirror_hear_reply(&connection->mirror, command, result);
    if (command->key) retries_check_reply(command, result);
    if (!reason && command->player && client->kind != CLIENT_ADMIN)
        claims_note_reply(player_index(command->player), connection,
                          result->replayed ? "" : result->use);
    if (!reason && command->player) note_haggling(connection, command);
    if (!reason && result->player) readings_check_player(result->player);
    if (!reason && result->room) readings_check_room(result->room);
    if (!reason && result->store) readings_check_store(result->store);
    properties_hear_reply(client->kind, command, result);
    if (command != asking.command) return;
    asking.answered = true;
    asking.refused = reason != REASON_NONE;
    if (asking.inspect) asking.inspect(result, asking.context);
}

static void flush(struct client *client) {
    (void)client;
}

static void dismiss(struct client *client, enum dismissal reason) {
    census_add("Connections closed as", dismissal_names[reason]);
    CONTAINER_OF(client, struct connection, client)->open = false;
}

static void begin(struct connection *connection, enum client_kind kind, int player) {
    static const struct client_calls calls = {
        .reply = hear_reply, .event = hear_event, .flush = flush, .dismiss = dismiss};
    mirror_free(&connection->mirror);
    receiver_free(&connection->receiver);
    *connection = (struct connection){{.calls = &calls, .kind = kind}, true, player};
    connection->mirror.secrets = kind != CLIENT_PLAYER;
}

struct connection *connection_at(size_t index) {
    return &connections[index];
}

struct connection *connection_open(enum client_kind kind, int player) {
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        if (connections[i].open) continue;
        begin(&connections[i], kind, player);
        return &connections[i];
    }
    return NULL;
}

struct connection *connection_of_admin(void) {
    if (!admin.open) begin(&admin, CLIENT_ADMIN, 0);
    return &admin;
}

void connection_close(struct connection *connection) {
    connection->open = false;
    app_disconnect(machine_app(), &connection->client);
}

void connections_close_all(void) {
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        if (connections[i].open) connection_close(&connections[i]);
}

bool connection_ask(struct connection *connection, struct command command,
                    void (*inspect)(const struct result *result, void *context), void *context) {
    bool calm = machine_is_calm();
    uint64_t records = model_record_count();
    asking = (struct asking){&command, inspect, context};
    connection->unanswered++;
    app_submit(machine_app(), &connection->client, &command);
    asking.command = NULL;
    if (!asking.answered) census_add("Also", "commands that had to wait");
    if (calm && asking.refused)
        REQUIRE(records == model_record_count() && !asking.changes_told, ALL_OR_NOTHING,
                "A refused %s changed something.", command_specs[command.type].name);
    return asking.answered;
}

void connection_send(struct connection *connection, struct command command) {
    connection_ask(connection, command, NULL, NULL);
}

void connections_check(void) {
    if (!anything_told && records_checked == model_record_count()) return;
    anything_told = false;
    records_checked = model_record_count();
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        if (connections[i].open) mirror_check(&connections[i].mirror);
}

void connections_check_answered(void) {
    for (size_t i = 0; i <= CONNECTION_COUNT; i++) {
        const struct connection *connection = i < CONNECTION_COUNT ? &connections[i] : &admin;
        REQUIRE(!connection->open || !connection->unanswered, KEEPS_RUNNING,
                "A command was never answered.");
    }
}

void connections_vanish(void) {
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        VEC_FREE(connections[i].client.players);
        VEC_FREE(connections[i].client.rooms);
        mirror_free(&connections[i].mirror);
        receiver_free(&connections[i].receiver);
        connections[i] = (struct connection){0};
    }
    admin.open = false;
}

/* What other nodes' apps say to this one. A message is a JSON object with a `type`. One of a type
 * that this release does not know is ignored, as a lost one would be.
 *
 *   give      {kind, id}               Please offer me that lease.
 *   given     {kind, id}               It has gone to somebody, so ask the database again.
 *   player    {id, and debts}          That player has been offered to you.
 *   reserve   {room, player, invited}  How does the room stand? Keep any player a place.
 *   reserved  {room, player, layout, group, players, reason, message}
 */
#include "app/internal.h"

static void ignore_reply(struct client *client, const struct command *command,
                         const struct result *result) {
    (void)client, (void)command, (void)result;
}

static void take_reserve(struct app *app, int64_t node, const cJSON *message) {
    static const struct client_calls calls = {.reply = ignore_reply};
    struct command command = {.type = COMMAND_RESERVE_PLACE,
                              .room = json_text(message, "room", ""),
                              .player = json_text(message, "player", NULL),
                              .invited = json_bool(message, "invited", false),
                              .asking_node = node};
    app->node.asker.calls = &calls;
    app->node.asker.kind = CLIENT_ADMIN;
    if (id_valid(command.room) && (!command.player || player_id_valid(command.player)))
        app_submit(app, &app->node.asker, &command);
}

/* A store is taken up even if nothing waits for it any more, or its offer would keep others out. */
static void take_given(struct app *app, enum lease_kind kind, const char *id) {
    struct command_queue *queue = leases_find(app, kind, id);
    if (!queue) return;
    leases_stop_asking(app, queue);
    if (kind == LEASE_STORE) residency_load_store(app, residency_store(app, id));
}

/* They are loaded even if none of their connections follows, so that a teleport is finished. */
static void take_player(struct app *app, const cJSON *message) {
    const char *id = json_text(message, "id", "");
    if (!player_id_valid(id) || app->winding_down) return;
    struct player_handle *player = residency_player(app, id);
    player->queue.used_ms = app->now_ms;
    world_add_debts(app->world, player->in_world,
                    (struct player_debts){json_integer(message, "rooms_ms", 0),
                                          json_integer(message, "invitations_ms", 0),
                                          json_integer(message, "scripts_ms", 0),
                                          json_integer(message, "travels", 0),
                                          json_integer(message, "travelling_ms", 0)});
    residency_load_player(app, player);
}

static void take_about_lease(struct app *app, int64_t node, const cJSON *message, bool is_wish) {
    const char *id = json_text(message, "id", NULL);
    for (enum lease_kind kind = LEASE_ROOM; id && kind < LEASE_KIND_COUNT; kind++) {
        if (!text_equal(json_text(message, "kind", NULL), lease_kind_names[kind])) continue;
        if (is_wish)
            giving_note_wish(app, node, kind, id);
        else
            take_given(app, kind, id);
    }
}

void app_take_message(struct app *app, int64_t from_node, const char *text, size_t size) {
    if (app->halted) return;
    clock_advance(app);
    cJSON *message = json_parse(text, size, NULL);
    const char *type = json_text(message, "type", "");
    if (text_equal(type, "give") || text_equal(type, "given"))
        take_about_lease(app, from_node, message, text_equal(type, "give"));
    else if (text_equal(type, "player"))
        take_player(app, message);
    else if (text_equal(type, "reserve"))
        take_reserve(app, from_node, message);
    else if (text_equal(type, "reserved"))
        far_rooms_take_answer(app, from_node, message);
    cJSON_Delete(message);
}

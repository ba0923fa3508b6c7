/* Hands each message of the server to the mirror that it concerns. */
#include "client.h"

static struct room *find_room(const struct latch_client *client, const char *id) {
    return id ? latch_map_get(&client->rooms, text_key(id)) : NULL;
}

static void replace(struct player *player, const void *before, enum latch_event_type type) {
    latch_retire(heap_of(player), before);
    latch_tell(player, (struct latch_event){.type = type});
}

/* Returns true if it has kept the message's block. */
static bool apply_to_player(struct player *player, struct room *room,
                            const struct latch_message *message) {
    struct latch_player *api = &player->api;
    switch (message->type) {
    case LATCH_MESSAGE_INVENTORY:
        replace(player, api->inventory, LATCH_EVENT_INVENTORY);
        api->inventory = message->as.inventory;
        return true;
    case LATCH_MESSAGE_CHARACTER:
        replace(player, api->character, LATCH_EVENT_CHARACTER);
        api->character = message->as.character;
        return true;
    case LATCH_MESSAGE_CONTAINER:
        replace(player, api->container, LATCH_EVENT_CONTAINER);
        api->container = message->as.container;
        return true;
    case LATCH_MESSAGE_DIALOGUE:
        replace(player, api->dialogue, LATCH_EVENT_DIALOGUE);
        api->dialogue = message->as.dialogue;
        return true;
    case LATCH_MESSAGE_MENU: latch_show_menu(player, message->as.menu); return true;
    case LATCH_MESSAGE_MENU_CLOSED: latch_close_menu(player, message->as.menu_closed->cause); break;
    case LATCH_MESSAGE_TRADE: latch_show_trade(player, message->as.trade); return true;
    case LATCH_MESSAGE_VIEW: {
        const struct latch_view_message *view = message->as.view;
        latch_player_enter(player, room);
        latch_handles_see(
            player, view,
            (struct latch_view){view->json, view->focus, view->nearby, view->nearby_count});
        return true;
    }
    case LATCH_MESSAGE_CORRECTION:
        latch_player_enter(player, room);
        latch_player_place(player, message->as.correction->pos, message->as.correction->epoch);
        break;
    case LATCH_MESSAGE_LEFT:
        if (!player->room || room == player->room)
            latch_player_depart(player, message->as.left->cause);
        break;
    default: break;
    }
    return false;
}

static void apply_reply(struct latch_client *client, struct player *player,
                        const struct latch_reply_message *reply) {
    /* The sample that was least delayed is the best. */
    if (reply->has_now_ms && reply->now_ms > latch_server_now_ms(client))
        client->connection.server_ahead_ms = reply->now_ms - client->now_ms;
    double id = latch_json_number(reply->id, 0);
    if (id > 0 && id <= (double)client->last_id)
        latch_requests_receive(client, (latch_request_id)id, reply);
    if (reply->ok || reply->id.size) return;

    /* A move has no id, and is answered only when it is refused. */
    struct latch_error *error = latch_allocate(&client->heap, sizeof *error);
    if (error) *error = latch_error_of(reply);
    latch_emit(client, (struct latch_event){.type = LATCH_EVENT_REFUSED,
                                            .player = player ? &player->api : NULL,
                                            .error = error});
    latch_retire(&client->heap, error);
}

/* Returns true if it has kept the message's block. */
static bool apply_event(struct latch_client *client, struct player *player, struct room *room,
                        const struct latch_message *message) {
    struct latch_event event = {.player = player ? &player->api : NULL,
                                .room = room ? &room->api : NULL,
                                .message = message};
    bool kept = false;
    if (message->type == LATCH_MESSAGE_CONTENT) {
        latch_content_apply(client, message->as.content);
        struct latch_event changed = {.type = LATCH_EVENT_CONTENT, .player = event.player};
        latch_emit(client, changed);
        latch_tell_listeners(client, changed);
    } else if (message->type == LATCH_MESSAGE_ROOM) {
        kept = latch_room_start(client, message->as.room, player);
    } else if (message->type == LATCH_MESSAGE_CUE) {
        event.type = LATCH_EVENT_CUE;
        if (room && !player)
            latch_announce(client, room, event);
        else
            latch_emit(client, event);
    } else {
        kept = room && latch_room_apply(client, room, message);
        if (player && apply_to_player(player, room, message)) kept = true;
    }
    if (message->type == LATCH_MESSAGE_USE) {
        const char *id = message->as.use->player;
        struct player *user =
            client->options.host ? latch_map_get(&client->players, text_key(id)) : player;
        if (user && same_text(user->api.id, id)) latch_uses_receive(user, message->as.use);
    }
    event.type = LATCH_EVENT_MESSAGE;
    latch_emit(client, event);
    return kept;
}

void latch_apply_message(struct latch_client *client, struct latch_json json) {
    struct latch_heap *heap = &client->heap;
    struct latch_json type = latch_json_member(json, "type");
    const struct latch_message_layout *known = latch_message_layouts;
    while (known->name && !latch_json_is(type, known->name)) known++;
    /* With no fields, an unknown message is only a copy of its text. */
    static const struct latch_layout unknown = {.size = sizeof json};
    const struct latch_layout *layout = known->name ? known->layout : &unknown;

    const struct latch_json *record = latch_read_record(heap, layout, json);
    struct latch_message *message = latch_allocate(heap, sizeof *message);
    bool kept = false;
    if (message) {
        *message = (struct latch_message){.type = known->type, .json = *record, .as.any = record};
        struct player *player = latch_map_get(
            &client->players, text_key(latch_text_field(layout, record, "for_player")));
        if (message->type == LATCH_MESSAGE_REPLY)
            apply_reply(client, player, message->as.reply);
        else if (message->type == LATCH_MESSAGE_CLOSING)
            latch_connection_closing(client, message->as.closing);
        else
            kept =
                apply_event(client, player,
                            find_room(client, latch_text_field(layout, record, "room")), message);
    }
    latch_retire(heap, message);
    if (!kept) latch_retire(heap, record);
}

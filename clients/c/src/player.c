/* A player's life, and their way into and out of rooms. */
#include "client.h"

struct player *latch_player_create(struct latch_client *client, const char *acting) {
    struct latch_heap *heap = &client->heap;
    char *id = latch_duplicate(heap, acting ? acting : "");
    struct latch_inventory_message *inventory = latch_allocate(heap, sizeof *inventory);
    struct latch_character_message *character = latch_allocate(heap, sizeof *character);
    struct player *player = latch_allocate(heap, sizeof *player);
    if (!latch_map_put(heap, &client->players, text_key(acting), player)) {
        latch_free(heap, id);
        latch_free(heap, inventory);
        latch_free(heap, character);
        return NULL;
    }
    player->api = (struct latch_player){
        .client = client, .id = id, .inventory = inventory, .character = character};
    player->acting = acting ? id : NULL;
    player->rejoin.heap = heap;
    list_init(&player->uses);
    return player;
}

void latch_player_name(struct player *player, const char *id) {
    char *copy = latch_duplicate(heap_of(player), id);
    if (!copy) return;
    latch_retire(heap_of(player), player->api.id);
    player->api.id = copy;
}

/* They are in no room, and have no request and so no press. The rest is what a server that is at
 * fault may have sent them since. */
void latch_player_retire(struct player *player) {
    struct latch_heap *heap = heap_of(player);
    latch_close_opened(player, NULL);
    latch_close_menu(player, "left");
    latch_lose_trade(player, "left", false);
    latch_uses_lose_track(player, "left");
    latch_handles_see(player, NULL, (struct latch_view){0});
    list_remove(&player->unsettled);
    player->retired = true;
    latch_buffer_free(&player->rejoin);
    latch_map_retire(heap, &player->handles);
    latch_retire(heap, player->api.inventory);
    latch_retire(heap, player->api.character);
    latch_retire(heap, player->api.id);
    latch_map_remove(heap, &player->api.client->players, text_key(player->acting));
}

struct latch_player *latch_own_player(const struct latch_client *client) {
    return client->options.host ? NULL : latch_map_at(&client->players, 0);
}

struct latch_player *latch_hosted_player(struct latch_client *client, const char *id) {
    if (!client->options.host || !id || !*id) return NULL;
    struct player *player = latch_map_get(&client->players, text_key(id));
    if (!player) player = latch_player_create(client, id);
    return player ? &player->api : NULL;
}

void latch_listen(struct latch_player *player, bool on) {
    struct player *self = player_of(player);
    self->listening = on && self->acting;
    list_remove(&self->listener);
    if (self->listening && self->room) list_append(&self->room->listeners, &self->listener);
}

void latch_player_touch(struct player *player) {
    if (!player->retired && !is_linked(&player->unsettled))
        list_append(&player->api.client->unsettled, &player->unsettled);
}

void latch_update(struct latch_player *player) {
    latch_player_touch(player_of(player));
}

/* A use's or a trade's last message follows `left` in the same frame, if it comes at all. */
void latch_player_settle(struct player *player) {
    list_remove(&player->unsettled);
    if (player->departed || (player->removing && !player->room)) {
        player->departed = false;
        latch_uses_lose_track(player, "left");
        latch_lose_trade(player, "left", false);
    }
    latch_handles_update(player);
    latch_filter_menu(player);
    if (!player->removing || player->requests > 0) return;
    player->removing = false;
    if (player->room) return;
    latch_player_retire(player);
    latch_queue(player->api.client, &player->removed,
                (struct latch_event){.type = LATCH_EVENT_REMOVED, .player = &player->api});
}

void latch_player_enter(struct player *player, struct room *room) {
    if (!room || room == player->room) return;
    if (player->room && !same_text(room->api.id, player->room->api.id))
        latch_player_depart(player, "travel");
    list_append(&room->members, &player->member);
    if (player->listening) list_append(&room->listeners, &player->listener);
    player->travelling = false;
    player->room = room;
    player->api.room = &room->api;
    latch_handles_see(player, NULL, (struct latch_view){0});
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_ROOM, .room = &room->api});
}

void latch_player_depart(struct player *player, const char *cause) {
    struct room *room = player->room;
    player->travelling = same_text(cause, "travel");
    if (!room) return;
    list_remove(&player->member);
    list_remove(&player->listener);
    list_remove(&player->moving);
    if (list_is_empty(&room->members)) latch_room_forget(player->api.client, room);
    player->room = NULL;
    player->api.room = NULL;
    player->placed = false;
    player->departed = true;
    latch_player_touch(player);
    latch_close_opened(player, NULL);
    latch_close_menu(player, "left");
    latch_handles_see(player, NULL, (struct latch_view){0});
    latch_tell(player,
               (struct latch_event){.type = LATCH_EVENT_LEFT, .room = &room->api, .cause = cause});
}

void latch_player_place(struct player *player, struct latch_vec3 pos, int64_t epoch) {
    list_remove(&player->moving);
    player->api.pos = pos;
    player->epoch = epoch;
    player->placed = player->room != NULL;
    if (player->room) latch_room_place_body(player->room, player->api.id, pos, NULL);
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_CORRECTION, .pos = pos});
}

void latch_player_disconnected(struct player *player) {
    const struct latch_trade_message *trade = player->api.trade;
    latch_close_opened(player, NULL);
    latch_close_menu(player, LATCH_REASON_DISCONNECTED);
    latch_lose_trade(player, LATCH_REASON_DISCONNECTED,
                     player->accepts > 0 || (trade && trade->mine.accepted));
    latch_uses_lose_track(player, LATCH_REASON_DISCONNECTED);
    if (latch_client_status(player->api.client) == LATCH_CLOSED)
        latch_player_depart(player, LATCH_REASON_DISCONNECTED);
    player->departed = false;
}

void latch_move(struct latch_player *player, struct latch_vec3 pos, const struct latch_vec3 *look,
                const struct latch_vec3 *camera) {
    struct player *self = player_of(player);
    if (!self->placed) return;
    player->pos = pos;
    latch_room_place_body(self->room, player->id, pos, look);
    if (latch_client_status(player->client) != LATCH_ONLINE) return;
    self->move = (struct latch_move){.player = self->acting,
                                     .pos = pos,
                                     .epoch = self->epoch,
                                     .has_epoch = true,
                                     .has_look = look != NULL,
                                     .has_camera = camera != NULL};
    if (look) self->move.look = *look;
    if (camera) self->move.camera = *camera;
    list_append(&player->client->moving, &self->moving);
}

static void arrive(struct player *player, const struct latch_reply_message *reply) {
    latch_player_enter(player, latch_map_get(&player->api.client->rooms, text_key(reply->room)));
    latch_player_place(player, reply->pos ? *reply->pos : player->api.pos, reply->epoch);
}

static void on_join(struct request *request, const struct latch_reply_message *reply,
                    const struct latch_error *error) {
    if (error) return;
    struct latch_buffer *rejoin = &request->player->rejoin;
    latch_buffer_cut(rejoin, 0);
    latch_write_all_but(rejoin, json_of(&request->body), "resume");
    if (rejoin->heap->failed) latch_buffer_cut(rejoin, 0);
    arrive(request->player, reply);
}

latch_request_id latch_join(struct latch_player *player, const struct latch_join_request *join) {
    latch_connect(player->client);
    player_of(player)->removing = false;
    return latch_request_submit(
        latch_request_of(player, "join", &latch_join_request_layout, join, on_join));
}

static void on_rejoin(struct request *request, const struct latch_reply_message *reply,
                      const struct latch_error *error) {
    struct player *player = request->player;
    if (error) {
        /* A traveller has no room to be told that they have left. */
        if (player->travelling)
            latch_tell(player, (struct latch_event){.type = LATCH_EVENT_REFUSED, .error = error});
        latch_player_depart(player, error->reason);
        return;
    }
    arrive(player, reply);
    if (!*player->detection && !*player->tracking) return;
    struct latch_configure_request chosen = {
        .detection = *player->detection ? player->detection : NULL,
        .tracking = *player->tracking ? player->tracking : NULL};
    latch_request_prepare(latch_request_of(&player->api, "configure",
                                           &latch_configure_request_layout, &chosen, NULL));
}

void latch_player_rejoin(struct player *player) {
    bool joined = player->room || (player->travelling && player->rejoin.size);
    /* A leave may have gone through unheard, and coming back would fire `join` wiring afresh. */
    if (!joined || player->leaves > 0) return;
    struct request *request = latch_request_begin(player->api.client, player, "join", on_rejoin);
    if (!request) return;
    if (player->rejoin.size) {
        latch_buffer_cut(&request->body, 0);
        latch_add(&request->body, player->rejoin.bytes, player->rejoin.size);
    } else {
        latch_write_text(&request->body, "room", player->room->api.id);
    }
    /* This finds the player wherever they have travelled, while their place is kept. */
    latch_write_bool(&request->body, "resume", true);
    latch_request_prepare(request);
}

static void on_leave(struct request *request, const struct latch_reply_message *reply,
                     const struct latch_error *error) {
    (void)reply;
    request->player->leaves--;
    /* After a reconnection, another connection may have the player. This one has them no longer. */
    if (!error || same_text(error->reason, LATCH_REASON_NOT_JOINED))
        latch_player_depart(request->player, error ? error->reason : "leave");
}

latch_request_id latch_leave(struct latch_player *player) {
    struct request *request =
        latch_request_begin(player->client, player_of(player), "leave", on_leave);
    if (request) request->player->leaves++;
    return latch_request_submit(request);
}

latch_request_id latch_remove_player(struct latch_player *player) {
    struct player *self = player_of(player);
    self->removing = self->acting != NULL;
    /* A join may be on its way. */
    if (self->room || self->travelling || self->requests > 0) return latch_leave(player);
    struct request *request = latch_request_begin(player->client, self, "leave", NULL);
    if (!request) return 0;
    latch_request_answer(request, NULL, NULL);
    return request->id;
}

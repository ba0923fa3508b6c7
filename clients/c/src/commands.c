/* The requests that start no use, and move nobody between rooms. */
#include "client.h"

/* One with a single text, or with none if that is NULL. */
static latch_request_id send_text(struct latch_player *player, const char *type, const char *name,
                                  const char *text) {
    struct request *request = latch_request_begin(player->client, player_of(player), type, NULL);
    if (request) latch_write_text(&request->body, name, text);
    return latch_request_submit(request);
}

static latch_request_id send_fields(struct latch_player *player, const char *type,
                                    const struct latch_layout *layout, const void *fields) {
    return latch_request_submit(latch_request_of(player, type, layout, fields, NULL));
}

latch_request_id latch_release(struct latch_player *player) {
    return send_text(player, "release", NULL, NULL);
}

latch_request_id latch_cancel(struct latch_player *player, const char *cause) {
    return send_text(player, "cancel", "cause", cause);
}

latch_request_id latch_open_menu(struct latch_player *player, const char *object) {
    return send_text(player, "menu", "object", object);
}

latch_request_id latch_close(struct latch_player *player, const char *only) {
    return send_text(player, "close", "only", only);
}

latch_request_id latch_choose(struct latch_player *player,
                              const struct latch_choose_request *choose) {
    return send_fields(player, "choose", &latch_choose_request_layout, choose);
}

latch_request_id latch_select(struct latch_player *player, int64_t slot) {
    struct request *request =
        latch_request_begin(player->client, player_of(player), "select", NULL);
    if (request && slot < 0)
        latch_write_json(&request->body, "slot", (struct latch_json){"null", 4});
    if (request && slot >= 0) latch_write_integer(&request->body, "slot", slot);
    return latch_request_submit(request);
}

latch_request_id latch_drop(struct latch_player *player, const struct latch_drop_request *drop) {
    return send_fields(player, "drop", &latch_drop_request_layout, drop);
}

latch_request_id latch_transfer(struct latch_player *player,
                                const struct latch_transfer_request *transfer) {
    struct latch_transfer_request sent = *transfer;
    /* A mailbox is no destination to the server, which says why when asked for what is open. */
    if (same_text(sent.to.type, "mail")) sent.to.type = "container";
    return send_fields(player, "transfer", &latch_transfer_request_layout, &sent);
}

latch_request_id latch_offer(struct latch_player *player, const struct latch_offer_request *offer) {
    return send_fields(player, "offer", &latch_offer_request_layout, offer);
}

static void on_accept(struct request *request, const struct latch_reply_message *reply,
                      const struct latch_error *error) {
    (void)reply, (void)error;
    request->player->accepts--;
}

latch_request_id latch_accept(struct latch_player *player,
                              const struct latch_accept_request *accept) {
    struct request *request =
        latch_request_of(player, "accept", &latch_accept_request_layout, accept, on_accept);
    if (request) request->player->accepts++;
    return latch_request_submit(request);
}

static void keep_choice(const struct request *request, const char *name,
                        char choice[LATCH_ID_SIZE]) {
    struct latch_json sent = latch_json_member(json_of(&request->body), name);
    if (sent.size) latch_json_string(sent, choice, LATCH_ID_SIZE);
}

static void on_configure(struct request *request, const struct latch_reply_message *reply,
                         const struct latch_error *error) {
    (void)reply;
    if (error) return;
    keep_choice(request, "detection", request->player->detection);
    keep_choice(request, "tracking", request->player->tracking);
}

latch_request_id latch_configure(struct latch_player *player,
                                 const struct latch_configure_request *configure) {
    return latch_request_submit(latch_request_of(
        player, "configure", &latch_configure_request_layout, configure, on_configure));
}

static void on_refresh(struct request *request, const struct latch_reply_message *reply,
                       const struct latch_error *error) {
    if (!error) latch_handles_see_reply(request->player, reply);
}

latch_request_id latch_refresh(struct latch_player *player) {
    return latch_request_submit(
        latch_request_begin(player->client, player_of(player), "refresh", on_refresh));
}

latch_request_id latch_act(struct latch_player *player, const struct latch_act_request *act) {
    return send_fields(player, "act", &latch_act_request_layout, act);
}

latch_request_id latch_act_on_room(struct latch_client *client,
                                   const struct latch_act_request *act) {
    struct request *request = latch_request_begin(client, NULL, "act", NULL);
    if (request)
        request->malformed = !latch_write_fields(&request->body, &latch_act_request_layout, act);
    return latch_request_submit(request);
}

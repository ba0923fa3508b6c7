/* The requests that start a use. */
#include "client.h"

/* What is known of an option from its row. */
struct offered {
    const char *input;
    int64_t duration_ms;
};

/* A part and its parent may each have an option of the same name. */
static struct offered find_offer(const struct latch_player *player, const char *object,
                                 const char *option) {
    const struct latch_handle *handle = latch_find_handle(player, object);
    for (size_t i = 0; handle && i < handle->rows_count; i++) {
        const struct latch_row *row = &handle->rows[i];
        if (same_text(row->option, option) &&
            same_text(row->object ? row->object : handle->id, object))
            return (struct offered){row->input, row->duration_ms};
    }
    const struct latch_menu_message *menu = player->menu;
    for (size_t i = 0; menu && same_text(menu->object, object) && i < menu->rows_count; i++)
        if (same_text(menu->rows[i].option, option))
            return (struct offered){menu->rows[i].input, menu->rows[i].duration_ms};
    return (struct offered){0};
}

/* A request with a use, which does not yet say what is pressed. If there was no memory for the use,
 * it has none, and fails as the connection closes. */
static struct request *begin_press(struct latch_player *player,
                                   const struct latch_interact_request *given) {
    struct latch_interact_request rest = given ? *given : (struct latch_interact_request){0};
    const char *input = rest.input;
    rest.object = rest.option = rest.input = NULL;
    struct request *request =
        latch_request_of(player, "interact", &latch_interact_request_layout, &rest, NULL);
    struct use *use = request ? latch_use_create(player_of(player), request) : NULL;
    if (use) {
        use->optimistic = rest.optimistic || rest.predicted_state;
        COPY_TEXT(use->predicted_state, rest.predicted_state);
        COPY_TEXT(use->input, input);
    }
    return request;
}

static void aim(struct request *request, const char *object, const char *option,
                const char *input) {
    latch_write_text(&request->body, "object", object);
    latch_write_text(&request->body, "option", option);
    /* One spelling of the default, so that a retry by hand is the same request. */
    if (!same_text(input, LATCH_INPUT_INTERACT)) latch_write_text(&request->body, "input", input);
    if (!request->use) return;
    COPY_TEXT(request->use->api.object, object);
    COPY_TEXT(request->use->api.option, option);
}

static latch_request_id press_option(struct latch_player *player, const char *object,
                                     const char *option, const char *input,
                                     const struct latch_interact_request *press) {
    struct request *request = begin_press(player, press);
    if (!request) return 0;
    if (object && !*object) object = NULL;
    struct offered offered = find_offer(player, object, option);
    aim(request, object, option, input ? input : offered.input);
    latch_request_submit(request);
    if (request->use) latch_use_predict(request->use, offered.duration_ms);
    return request->id;
}

latch_request_id latch_interact(struct latch_player *player,
                                const struct latch_interact_request *press) {
    return press_option(player, press->object, press->option, press->input, press);
}

latch_request_id latch_press_row(const struct latch_handle *handle, const struct latch_row *row,
                                 const struct latch_interact_request *press) {
    return press_option(handle->player, row->object ? row->object : handle->id, row->option,
                        row->input, press);
}

static latch_request_id answer_at_once(struct latch_player *player,
                                       const struct latch_error *error) {
    struct request *request =
        latch_request_begin(player->client, player_of(player), "interact", NULL);
    if (!request) return 0;
    latch_request_answer(request, NULL, error);
    return request->id;
}

latch_request_id latch_press_menu_row(struct latch_player *player, const struct latch_menu_row *row,
                                      const struct latch_interact_request *press) {
    /* Sent with no object, it could press an option of the player's own that has the same name. */
    static const struct latch_error shut = {.reason = LATCH_REASON_NO_OPTION,
                                            .message = "No menu is open."};
    if (!player->menu) return answer_at_once(player, &shut);
    return press_option(player, player->menu->object, row->option, row->input, press);
}

static bool looks_on_demand(const struct player *player) {
    if (!player->room) return false;
    const char *tracking =
        *player->tracking ? player->tracking : player->room->api.rules->interactor.tracking;
    return same_text(tracking, LATCH_TRACKING_ON_DEMAND);
}

latch_request_id latch_press(struct latch_player *player,
                             const struct latch_interact_request *press) {
    if (looks_on_demand(player_of(player))) {
        struct request *request = begin_press(player, press);
        if (request) request->looking = true;
        return latch_request_submit(request);
    }
    const struct latch_row *row = latch_find_row(player->focus, press ? press->input : NULL);
    return row ? latch_press_row(player->focus, row, press) : answer_at_once(player, NULL);
}

void latch_press_looked(struct request *request, const struct latch_reply_message *reply) {
    struct player *player = request->player;
    struct use *use = request->use;
    latch_handles_see_reply(player, reply);
    const struct latch_handle *focus = player->api.focus;
    const struct latch_row *row =
        use ? latch_find_row(focus, *use->input ? use->input : NULL) : NULL;
    if (!row) {
        latch_request_answer(request, NULL, NULL);
        return;
    }
    aim(request, row->object ? row->object : focus->id, row->option, row->input);
    latch_request_resume(request);
    latch_use_predict(use, row->duration_ms);
}

latch_request_id latch_use_item(struct latch_player *player,
                                const struct latch_use_item_request *use) {
    struct request *request =
        latch_request_of(player, "use_item", &latch_use_item_request_layout, use, NULL);
    struct use *hold = request ? latch_use_create(player_of(player), request) : NULL;
    if (hold) COPY_TEXT(hold->api.option, "use");
    return latch_request_submit(request);
}

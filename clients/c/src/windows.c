/* What a player has open: a container, a dialogue, a menu and a trade. */
#include "client.h"

/* What a player's own option opens has no object, and closes with any use. */
static bool closes_with(const char *opened, const char *object) {
    return !object || !opened || same_text(opened, object);
}

void latch_close_opened(struct player *player, const char *object) {
    struct latch_player *api = &player->api;
    if (api->container && closes_with(api->container->object, object)) {
        latch_retire(heap_of(player), api->container);
        api->container = NULL;
        latch_tell(player, (struct latch_event){.type = LATCH_EVENT_CONTAINER});
    }
    if (api->dialogue && closes_with(api->dialogue->object, object)) {
        latch_retire(heap_of(player), api->dialogue);
        api->dialogue = NULL;
        latch_tell(player, (struct latch_event){.type = LATCH_EVENT_DIALOGUE});
    }
}

/* The menu that the game sees. Its rows point into the whole one. */
struct shown_menu {
    struct latch_menu_message menu;
    struct latch_menu_row rows[];
};

static bool same_rows(const struct latch_menu_message *a, const struct latch_menu_message *b) {
    for (size_t i = 0; i < a->rows_count && i < b->rows_count; i++)
        if (a->rows[i].json.text != b->rows[i].json.text) return false;
    return a->rows_count == b->rows_count;
}

void latch_filter_menu(struct player *player) {
    const struct latch_menu_message *whole = player->whole_menu;
    if (!whole) return;
    struct shown_menu *shown =
        latch_allocate(heap_of(player), sizeof *shown + whole->rows_count * sizeof *whole->rows);
    if (!shown) return;
    shown->menu = *whole;
    shown->menu.rows = shown->rows;
    shown->menu.rows_count = 0;
    /* The player's own menu has no handle to ask about, so all its rows pass. */
    const struct latch_handle *handle = latch_find_handle(&player->api, whole->object);
    for (size_t i = 0; i < whole->rows_count; i++) {
        const struct latch_menu_row *row = &whole->rows[i];
        if (!handle ||
            latch_judge_row(handle, row->client, row->client_count, NULL, 0) == ROW_PASSES)
            shown->rows[shown->menu.rows_count++] = *row;
    }
    if (player->api.menu && same_rows(player->api.menu, &shown->menu)) {
        latch_free(heap_of(player), shown);
        return;
    }
    latch_retire(heap_of(player), player->api.menu);
    player->api.menu = &shown->menu;
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_MENU});
}

static void replace_menu(struct player *player, const struct latch_menu_message *whole) {
    latch_retire(heap_of(player), player->api.menu);
    latch_retire(heap_of(player), player->whole_menu);
    player->api.menu = NULL;
    player->whole_menu = whole;
}

void latch_show_menu(struct player *player, const struct latch_menu_message *menu) {
    replace_menu(player, menu);
    latch_filter_menu(player);
}

void latch_close_menu(struct player *player, const char *cause) {
    if (!player->whole_menu) return;
    replace_menu(player, NULL);
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_MENU, .cause = cause});
}

static void replace_trade(struct player *player, const struct latch_trade_message *trade) {
    if (trade || player->api.trade)
        latch_tell(player, (struct latch_event){.type = LATCH_EVENT_TRADE});
    latch_retire(heap_of(player), player->api.trade);
    player->api.trade = trade;
}

void latch_show_trade(struct player *player, const struct latch_trade_message *trade) {
    replace_trade(player, trade->outcome ? NULL : trade);
    if (!trade->outcome) return;
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_TRADE_ENDED, .trade = trade});
    latch_retire(heap_of(player), trade);
}

void latch_lose_trade(struct player *player, const char *cause, bool may_have_completed) {
    struct latch_trade_message *last = (struct latch_trade_message *)player->api.trade;
    if (!last) return;
    last->outcome = may_have_completed ? NULL : LATCH_OUTCOME_CANCELLED;
    last->cause = cause;
    replace_trade(player, NULL);
    latch_tell(player, (struct latch_event){.type = LATCH_EVENT_TRADE_ENDED, .trade = last});
}

#include "tools/deals.h"

#include "base/text.h"
#include "tools/requests.h"

/* It pauses as a person would, so that one who watches can follow. */
enum { THINKING_STEPS = 4, ROWS_PER_VISIT_MAX = 3, AMOUNT_OFFERED_MAX = 5 };

static void forget_menu(struct bot *bot) {
    cJSON_Delete(bot->menu.rows);
    bot->menu = (struct bot_menu){0};
}

void bot_forget_deals(struct bot *bot) {
    forget_menu(bot);
    bot->trade = (struct bot_trade){0};
}

void bot_on_menu(struct bot *bot, const cJSON *message) {
    struct bot_menu *menu = &bot->menu;
    if (!menu->rows) {
        menu->steps_thinking = THINKING_STEPS;
        menu->presses_left = 1 + bot_pick(bot, ROWS_PER_VISIT_MAX);
    }
    if (!menu->more_rows) {
        cJSON_Delete(menu->rows);
        menu->rows = cJSON_CreateArray();
    }
    menu->more_rows = json_bool(message, "more", false);
    text_copy(menu->object, sizeof menu->object, json_text(message, "object", ""));
    JSON_EACH(row, json_get(message, "rows"))
        if (json_bool(row, "usable", false))
            cJSON_AddItemToArray(menu->rows, cJSON_Duplicate(row, true));
}

void bot_on_menu_closed(struct bot *bot, const cJSON *message) {
    (void)message;
    forget_menu(bot);
}

static void shop(struct bot *bot) {
    struct bot_menu *menu = &bot->menu;
    if (menu->steps_thinking-- > 0) return;
    const cJSON *row = bot_pick_element(bot, menu->rows);
    if (!row || menu->presses_left-- <= 0) {
        bot_send(bot, "close", "only", "menu");
        forget_menu(bot);
    } else if (bot_can_answer(bot, row)) {
        bot_press(bot, *menu->object ? menu->object : NULL, row);
        menu->steps_thinking = THINKING_STEPS;
    }
}

/* One unit of something, or a little money, or both. */
static void offer(struct bot *bot) {
    const cJSON *instance = bot_pick_element(bot, bot->inventory);
    struct writer writer = bot_request(bot, "offer");
    write_array(&writer, "items");
    if (instance) {
        write_object(&writer, NULL);
        write_text(&writer, "instance", json_text(instance, "id", ""));
        write_integer(&writer, "count", 1);
        write_object_end(&writer);
    }
    write_array_end(&writer);
    if (bot->balance >= 1 && (!instance || bot_pick(bot, 2))) {
        write_object(&writer, "amounts");
        write_integer(&writer, bot->currency,
                      1 + bot_pick(bot, (int)MIN(bot->balance, AMOUNT_OFFERED_MAX)));
        write_object_end(&writer);
    }
    write_object_end(&writer);
}

/* Both sides hear of it, so between two bots the one whose id sorts first counts it. */
static void count_trade(struct bot *bot, const char *partner) {
    if (!map_get(&bot->group->players, partner) || strcmp(bot->player, partner) < 0)
        bot->group->trades++;
}

void bot_on_trade(struct bot *bot, const cJSON *message) {
    struct bot_trade *trade = &bot->trade;
    if (json_bool(message, "more", false)) return;
    const char *outcome = json_text(message, "outcome", NULL);
    if (outcome) {
        if (text_equal(outcome, "completed")) count_trade(bot, json_text(message, "with", ""));
        *trade = (struct bot_trade){0};
        return;
    }
    if (!trade->open) {
        *trade = (struct bot_trade){.open = true, .steps_left = BOT_PATIENCE_STEPS};
        offer(bot);
    }
    trade->version = json_integer(message, "version", 0);
    trade->accepted = json_bool(json_get(message, "mine"), "accepted", false);
    trade->steps_thinking = THINKING_STEPS;
}

static void haggle(struct bot *bot) {
    struct bot_trade *trade = &bot->trade;
    if (trade->steps_left-- == 0) bot_send(bot, "close", "only", "trade");
    if (trade->accepted || trade->steps_thinking-- != 0) return;
    struct writer writer = bot_request(bot, "accept");
    write_integer(&writer, "version", trade->version);
    write_object_end(&writer);
}

bool bot_deal(struct bot *bot) {
    if (bot->trade.open)
        haggle(bot);
    else if (bot->menu.rows && bot->activity == BOT_WANDERING)
        shop(bot);
    else
        return false;
    return true;
}

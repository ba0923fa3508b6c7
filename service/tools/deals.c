#include "tools/deals.h"

#include "base/text.h"
#include "tools/requests.h"

/* It pauses as a person would, so that one who watches can follow. */
enum { THINKING_STEPS = 4, ROWS_PER_VISIT_MAX = 3, AMOUNT_OFFERED_MAX = 5 };

void bot_on_menu(struct bot *bot) {
    if (!bot->player->menu)
        bot->menu.open = false;
    else if (!bot->menu.open)
        bot->menu = (struct bot_menu){true, THINKING_STEPS, 1 + bot_pick(bot, ROWS_PER_VISIT_MAX)};
}

static const struct latch_menu_row *pick_usable(struct bot *bot,
                                                const struct latch_menu_message *menu) {
    const struct latch_menu_row *picked = NULL;
    size_t seen = 0;
    for (size_t i = 0; i < menu->rows_count; i++)
        if (menu->rows[i].usable && bot_pick(bot, ++seen) == 0) picked = &menu->rows[i];
    return picked;
}

static void shop(struct bot *bot) {
    struct bot_menu *menu = &bot->menu;
    if (menu->steps_thinking-- > 0) return;
    const struct latch_menu_row *row = pick_usable(bot, bot->player->menu);
    if (!row || menu->presses_left-- <= 0) {
        latch_close(bot->player, "menu");
        menu->open = false;
    } else if (bot_can_answer(bot, row->ask, row->ask_count)) {
        bot_press_menu_row(bot, row);
        menu->steps_thinking = THINKING_STEPS;
    }
}

/* The first that may be traded, or NULL. */
static const char *currency_of(const struct latch_room *room) {
    for (size_t i = 0; room && i < room->rules->attributes_count; i++) {
        const struct latch_rules_attribute *attribute = &room->rules->attributes[i];
        struct latch_json tradable = latch_json_member(attribute->json, "tradable");
        if (attribute->ledger && latch_json_type_of(tradable) != LATCH_JSON_FALSE)
            return attribute->name;
    }
    return NULL;
}

/* One unit of something, or a little money, or both. */
static void offer(struct bot *bot) {
    const struct latch_instance *instance = bot_pick_carried(bot);
    struct latch_offered item = {.instance = instance ? instance->id : NULL, .count = 1};
    struct latch_value money = {.name = currency_of(bot->player->room)};
    double balance = latch_balance(bot->player, money.name);
    if (balance >= 1 && (!instance || bot_pick(bot, 2)))
        money.number = 1 + bot_pick(bot, (size_t)MIN(balance, AMOUNT_OFFERED_MAX));
    latch_offer(bot->player, &(struct latch_offer_request){.items = &item,
                                                           .items_count = instance != NULL,
                                                           .amounts = &money,
                                                           .amounts_count = money.number > 0});
}

void bot_on_trade(struct bot *bot) {
    if (!bot->player->trade) {
        bot->trade.open = false;
    } else if (!bot->trade.open) {
        bot->trade = (struct bot_trade){.open = true, .steps_left = BOT_PATIENCE_STEPS};
        offer(bot);
    }
    bot->trade.steps_thinking = THINKING_STEPS;
}

/* Both sides hear of it, so between two bots the one whose id sorts first counts it. */
void bot_on_trade_ended(struct bot *bot, const struct latch_trade_message *last) {
    if (!text_equal(last->outcome, LATCH_OUTCOME_COMPLETED)) return;
    if (!map_get(&bot->group->players, last->with) || strcmp(bot->id, last->with) < 0)
        bot->group->trades++;
}

static void haggle(struct bot *bot, const struct latch_trade_message *trade) {
    if (bot->trade.steps_left-- == 0) latch_close(bot->player, "trade");
    if (trade->mine.accepted || bot->trade.steps_thinking-- != 0) return;
    latch_accept(bot->player, &(struct latch_accept_request){.version = trade->version});
}

bool bot_deal(struct bot *bot) {
    if (bot->player->trade)
        haggle(bot, bot->player->trade);
    else if (bot->menu.open && bot->player->menu && bot->activity == BOT_WANDERING)
        shop(bot);
    else
        return false;
    return true;
}

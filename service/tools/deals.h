/* How a bot shops and trades. It knows no game: it goes by the menus and trades that it is sent. */
#pragma once

#include "tools/bot.h"

void bot_on_menu(struct bot *bot);
void bot_on_trade(struct bot *bot);
void bot_on_trade_ended(struct bot *bot, const struct latch_trade_message *last);

/* True if a trade or a menu took up this step. */
bool bot_deal(struct bot *bot);

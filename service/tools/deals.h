/* How a bot shops and trades. It knows no game: it goes by the menus and trades that it is sent. */
#pragma once

#include "tools/bot.h"

void bot_on_menu(struct bot *bot, const cJSON *message);
void bot_on_menu_closed(struct bot *bot, const cJSON *message);
void bot_on_trade(struct bot *bot, const cJSON *message);
/* For a new room, where no menu or trade is open. */
void bot_forget_deals(struct bot *bot);

/* True if a trade or a menu took up this step. */
bool bot_deal(struct bot *bot);

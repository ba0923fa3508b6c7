/* How a bot chooses, and makes up what a press asks for. */
#pragma once

#include "tools/bot.h"

/* From 0 to count - 1. */
int bot_pick(struct bot *bot, size_t count);
/* NULL if it carries nothing. */
const struct latch_instance *bot_pick_carried(struct bot *bot);

/* Whether it has all that a row or a choice asks for. */
bool bot_can_answer(const struct bot *bot, const struct latch_question *ask, size_t count);
void bot_press(struct bot *bot, const struct latch_handle *handle, const struct latch_row *row);
void bot_press_menu_row(struct bot *bot, const struct latch_menu_row *row);
/* Does nothing if it cannot answer. */
void bot_choose(struct bot *bot, const struct latch_dialogue_choice *choice);

/* How a bot chooses, and writes what it sends. */
#pragma once

#include "tools/bot.h"

/* From 0 to count - 1. */
int bot_pick(struct bot *bot, int count);
/* NULL if the array is empty. */
const cJSON *bot_pick_element(struct bot *bot, const cJSON *array);

/* Begins a message, which the caller ends. */
struct writer bot_request(struct bot *bot, const char *type);
/* A whole message with one text, or with none if that is NULL. */
void bot_send(struct bot *bot, const char *type, const char *key, const char *text);

/* Whether it has all that a row or a choice asks for. */
bool bot_can_answer(const struct bot *bot, const cJSON *row);
/* Writes `params`, if it asks for any. */
void bot_answer(struct bot *bot, struct writer *writer, const cJSON *row);
/* Presses a row of a view or a menu. With no `object` it is one of the bot's own. */
void bot_press(struct bot *bot, const char *object, const cJSON *row);

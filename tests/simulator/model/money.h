/* Each player's balances, going by the money records alone. */
#pragma once

#include "model/record.h"

/* Fails unless the line's balance is the sum of all its like. */
void money_post(const struct money_record *line);
int64_t money_balance(const char *player, const char *currency);
/* Fails unless each saved balance of the player is that sum. Only between changes. */
void money_check(const char *player);

/* The attributes that content.json or an edit makes currencies. */
enum { CURRENCY_COUNT = 3 };
extern const char *const currencies[CURRENCY_COUNT];

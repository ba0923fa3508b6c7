/* Requests with idempotency keys, sent again at any later time, and what must come of them. */
#pragma once

#include "simulator/connection.h"

/* Sends it under a new key that starts with `prefix`, and remembers it. */
void retries_send(struct connection *connection, struct command command, const char *prefix);
/* Now and then that, and otherwise with no key. */
void retries_perhaps_send(struct connection *connection, struct command command);
/* Sends one of the player's again, if there is one, or now and then another under its key. */
void retries_repeat(struct connection *connection, int player);
void retries_check_reply(const struct command *command, const struct result *result);
void retries_clear(void);

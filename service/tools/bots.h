/* `latch bots`: players that fill a room, walk about honestly, use what they find, shop and trade.
 */
#pragma once

#include "auth/token.h"

struct bots_options {
    const char *host; /* The game port's address, without brackets. */
    int port;
    const char *room;
    const char *layout; /* To make the room from if there is none; or NULL. */
    int count;
    int64_t duration_ms; /* 0 to run until SIGINT or SIGTERM. */
    uint64_t seed;
    struct token_secrets secrets; /* With no `current`, they come as guests. */
};

/* Runs its own loop, and prints a summary. True if every bot joined and stayed to the end. */
bool bots_run(const struct bots_options *options);

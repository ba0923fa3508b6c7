/* The game port: WebSocket connections from players and hosts, on the app's loop. */
#pragma once

#include "app/app.h"
#include "auth/token.h"
#include "gateway/limits.h"
#include "protocol/traffic.h"

#include <uv.h>

struct game_options {
    struct sockaddr_storage address; /* IPv4 or IPv6. Port 0 picks a free one. */
    bool guests;
    struct token_secrets secrets; /* Borrowed. */
    /* Addresses and CIDR ranges, with commas between, whose X-Forwarded-For is believed; or NULL.
     */
    const char *trusted_proxies;
    struct game_limits limits;
};

struct game;

/* Sets the process's descriptor limit to fit `limits.connections`, or lowers that to fit.
 * NULL, with a sentence in `error`, if it cannot listen. */
struct game *game_start(uv_loop_t *uv, struct app *app, const struct game_options *options,
                        char *error, size_t error_size);
int game_port(const struct game *game);

/* Takes no more connections or messages, sends each client what it is owed and then `closing`, and
 * calls `stopped` when the last has gone, within a few seconds. The app must keep turning until
 * then, and is not touched afterwards. */
void game_stop(struct game *game, void (*stopped)(void *context), void *context);
/* After `stopped`, once uv_run() has returned and before uv_loop_close(). */
void game_free(struct game *game);

struct game_stats game_stats(const struct game *game);

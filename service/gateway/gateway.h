/* The game port: WebSocket connections from players and hosts, on the app's loop. */
#pragma once

#include "app/app.h"
#include "gateway/limits.h"
#include "login/logins.h"
#include "peer/peers.h"
#include "protocol/gateway_stats.h"

#include <uv.h>

struct gateway_options {
    struct sockaddr_storage address; /* IPv4 or IPv6. Port 0 picks a free one. */
    bool guests;
    struct token_secrets secrets; /* Borrowed. They sign and verify guests' tokens. */
    struct logins *logins;
    /* Comma-separated addresses and CIDR ranges whose X-Forwarded-For is believed, or NULL. */
    const char *trusted_proxies;
    struct gateway_limits limits;
    struct peers *peers; /* NULL on a single server. */
};

struct gateway;

/* Sets the process's descriptor limit to fit `limits.connections`, or lowers that to fit.
 * NULL, with a sentence in `error`, if it cannot listen. */
struct gateway *gateway_start(uv_loop_t *uv, struct app *app, const struct gateway_options *options,
                              char *error, size_t error_size);
int gateway_port(const struct gateway *gateway);

/* For a node: takes no more connections, and within a few seconds closes those that it has. It
 * goes on serving other nodes' clients. */
void gateway_drain(struct gateway *gateway);
/* Whether those have gone, and these too. */
bool gateway_drained(const struct gateway *gateway);

/* Takes no more connections or messages, sends each client what it is owed and then `closing`, and
 * calls `stopped` when the last has gone, within a few seconds. The app must keep turning until
 * then, and is not touched afterwards. */
void gateway_stop(struct gateway *gateway, void (*stopped)(void *context), void *context);
/* After `stopped`, once uv_run() has returned and before uv_loop_close(). */
void gateway_free(struct gateway *gateway);

struct gateway_stats gateway_stats(const struct gateway *gateway);

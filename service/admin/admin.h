/* The admin port: the REST API, the live streams and the embedded pages, on the app's loop. */
#pragma once

#include "app/app.h"
#include "protocol/gateway_stats.h"

#include <uv.h>

struct admin;
struct peers;
struct token_secrets;
struct webhook;

/* What it points to is borrowed until admin_stop() has finished. */
struct admin_options {
    const struct sockaddr *address; /* IPv4 or IPv6. Port 0 picks a free one. */
    const struct records *access;   /* From store_load_access(). Read only while starting. */
    const char *admin_key;          /* A key with the admin role, or NULL. */
    const struct token_secrets *token_secrets;
    const struct compiler_config *compiler_config;

    /* Where browsers reach this port, like https://latch.example.com, or NULL. Without it they
     * must use an IP address or localhost. */
    const char *public_url;
    /* Where browsers reach the game port. If NULL, that is /game under an https `public_url`,
     * and otherwise `game_port` on the host that they asked for. */
    const char *game_url;
    int game_port;
    bool guests;
    const char *trusted_proxies; /* As for proxies_parse(). */

    struct peers *peers;           /* NULL on a single server. */
    const struct webhook *webhook; /* Or NULL. */
    struct gateway_stats (*gateway_stats)(void *context);
    void *context;
};

enum { ADMIN_CONNECTIONS_MAX = 256 };

/* NULL, with a sentence in `error`, if the options are wrong or it cannot listen. */
struct admin *admin_start(uv_loop_t *uv, struct app *app, const struct admin_options *options,
                          char *error, size_t error_size);
int admin_port(const struct admin *admin);

/* While there is no account, writes the address of the admin with a new, short-lived secret that
 * lets its holder in. Other nodes know it once the pending round is saved. False once there is one.
 */
bool admin_setup_link(struct admin *admin, char *link, size_t link_size);

/* Stops listening, answers what has been asked, ends the streams, frees the admin and then calls
 * `stopped`, within a few seconds whatever clients do. The app must keep turning until then. */
void admin_stop(struct admin *admin, void (*stopped)(void *context), void *context);

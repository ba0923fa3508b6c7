/* libwebsockets on a libuv loop, as both the game port and the bots need it. */
#pragma once

#include <libwebsockets.h>
#include <uv.h>

/* Sets the descriptor limit for so many connections, and returns how many the system allows.
 * Call it first: the library sizes its tables by that limit, so a huge one is lowered too. */
int64_t websockets_fit_descriptors(int64_t connections);

/* Makes a context that listens nowhere, and returns its one vhost, or NULL. `port` is
 * CONTEXT_PORT_NO_LISTEN for clients, and CONTEXT_PORT_NO_LISTEN_SERVER to adopt accepted sockets.
 * `protocols` must outlive it, and lws_context_user() gives `user`. *context is set to NULL when it
 * has been freed, which takes one lws_context_destroy() while the loop runs and, if it is still
 * set, another after. */
struct lws_vhost *websockets_start(uv_loop_t *uv, int port, const struct lws_protocols *protocols,
                                   void *user, struct lws_context **context);
extern const char websockets_missing[]; /* What to say if that fails. */

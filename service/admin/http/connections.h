/* The sockets under the requests. libmicrohttpd's own timeout is for silence only, so a client that
 * trickles its request would keep a connection for ever. The deadlines here cover all of it. */
#pragma once

#include "admin/http/server.h"

enum awaited { AWAIT_HEADERS, AWAIT_BODY, AWAIT_NOTHING };

/* libmicrohttpd's callback for a connection that starts or ends. */
void connections_notify(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode code);
/* Starts the clock on what the client is to send next. */
void connections_await(struct admin *admin, struct MHD_Connection *connection,
                       enum awaited awaited);
/* Whether the client has closed its end, if only for sending. */
bool connections_hung_up(struct MHD_Connection *connection);
/* Keeps reading, for a moment, from a socket that is about to be closed. Closing on unread bytes
 * resets the connection, and a client that is still sending would then never read its refusal.
 * libmicrohttpd has no lingering close, and SO_LINGER covers only unsent bytes, so this reads from
 * a duplicate of the descriptor. */
void connections_linger(struct admin *admin, struct MHD_Connection *connection);
/* Drops those whose time was up at `now_ms`. */
void connections_expire(struct admin *admin, int64_t now_ms);

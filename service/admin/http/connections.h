/* The sockets under the requests. libmicrohttpd times out silence only, and closes abruptly. */
#pragma once

#include "admin/http/server.h"

enum awaited { AWAIT_HEADERS, AWAIT_BODY, AWAIT_NOTHING };

/* libmicrohttpd's callback for a connection that starts or ends. */
void peer_notify(void *context, struct MHD_Connection *connection, void **state,
                 enum MHD_ConnectionNotificationCode code);
/* Starts the clock on what the client is to send next. */
void peer_await(struct admin *admin, struct MHD_Connection *connection, enum awaited awaited);
/* Whether the client has closed its end, if only for sending. */
bool peer_hung_up(struct MHD_Connection *connection);
/* Keeps reading, for a moment, from a socket that is about to be closed. Closing on unread bytes
 * resets the connection, and a client that is still sending would then never read its refusal. */
void peer_linger(struct admin *admin, struct MHD_Connection *connection);
/* Drops those whose time was up at `now_ms`. */
void peers_expire(struct admin *admin, int64_t now_ms);

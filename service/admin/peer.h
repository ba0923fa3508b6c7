/* The sockets under the requests. libmicrohttpd times out silence only, and closes abruptly. */
#pragma once

#include "admin/server.h"

enum { HEADERS_WITHIN_MS = 30000, BODY_WITHIN_MS = 120000 };

/* libmicrohttpd's callback for a connection that starts or ends. */
void peer_notify(void *context, struct MHD_Connection *connection, void **state,
                 enum MHD_ConnectionNotificationCode code);
/* Gives the client this long to finish what it is sending; 0 for as long as it likes. */
void peer_allow(struct admin *admin, struct MHD_Connection *connection, int64_t within_ms);
/* Keeps reading, for a moment, from a socket that is about to be closed. Closing on unread bytes
 * resets the connection, and a client that is still sending would then never read its refusal. */
void peer_linger(struct admin *admin, struct MHD_Connection *connection);
/* Drops those whose time was up at `now_ms`. */
void peers_expire(struct admin *admin, int64_t now_ms);

/* What the rest of the gateway calls of the relay. relay/internal.h tells how it works. */
#pragma once

#include "gateway/output/outbox.h"
#include "peer/peers.h"
#include "protocol/gateway_stats.h"

struct connection;
struct gateway;
struct relay;

/* ---- relay.c ---- */
NEVER_NULL struct relay *relay_start(struct gateway *gateway, struct peers *peers);
/* As a turn ends: the first before output is sent, and the second after. */
void relay_resume(struct relay *relay);
void relay_flush(struct relay *relay);
void relay_sweep(struct relay *relay);
/* Once there is no connection or channel. */
void relay_stop(struct relay *relay);

/* ---- lanes.c ---- */
/* To whichever node holds its subject. */
void lanes_submit(struct connection *connection, const struct command *command);
/* Has a player's `answered` catch up with `submitted`, once all that is answered. */
void lanes_mark(struct connection *connection);
/* Whether too much of its input waits for a node to run it. */
bool lanes_full(const struct connection *connection);
/* For one that is `leaving`: closes it once all that it has submitted is answered. Call it now and
 * then until that happens. */
void lanes_settle(struct connection *connection);

/* ---- channel_output.c ---- */
/* Passes on what is released. False if the link takes no more for now. */
bool channel_send(struct connection *channel);
/* What has its front close the socket. It is the gateway's scratch `messages`. */
message_vec channel_ending(struct gateway *gateway, enum closing reason, const char *message);

/* ---- routes.c ---- */
/* Tells the owner whether a player's socket is behind, so that it is sent no poses meanwhile. */
void routes_tell_behind(struct connection *connection, bool behind);
/* Other nodes forget the client, and its commands that wait are dropped. */
void routes_free(struct connection *connection);

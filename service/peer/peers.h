/* The private links between the nodes of a cluster, on the app's loop. Both ends of a link prove
 * that they hold the cluster's secret, but what follows is not encrypted. It also carries the app's
 * own messages. */
#pragma once

#include "app/cluster.h"

#include <uv.h>

enum { PEER_MESSAGE_BYTES_MAX = 32 * 1024 * 1024 };

enum peer_topic { PEER_APP, PEER_GAME, PEER_ADMIN, PEER_TOPIC_COUNT };

/* Neither is called from within a callback of the app's, so both may submit and disconnect. */
struct peer_listener {
    /* What one node sends comes in order, whatever its topics. */
    void (*received)(struct peer_listener *listener, int64_t node, const char *bytes, size_t size);
    /* The link was cut, or could not be made. Of what was sent since the last call, an unknown part
     * at the end has not arrived, and never will. Sending again makes a new link. */
    void (*lost)(struct peer_listener *listener, int64_t node);
};

struct peers_options {
    struct sockaddr_storage address; /* Where to listen. Port 0 picks a free one. */
    /* Where the others are to connect: the same, unless that is a wildcard or is translated on the
     * way. Port 0 stands for the one that is listened on. */
    struct sockaddr_storage advertised;
    const char *secret, *previous_secret; /* Borrowed. The second is for a rotation, or NULL. */
    /* It has come to reach none of several live nodes, or that has ceased to be so. */
    void (*cut_off)(void *context, bool is_cut_off);
    void *context;
};

struct peers;

/* Binds the port. NULL, with a sentence in `error`, if it cannot. */
struct peers *peers_open(const struct peers_options *options, char *error, size_t error_size);
/* ADDRESS:PORT, for this node's row. */
const char *peers_address(const struct peers *peers);
/* From now on it keeps a link to every node. Call it before starting what sends: observers hear of
 * a turn's end from the last to the first, and this one writes what the others have queued. */
void peers_start(struct peers *peers, uv_loop_t *uv, struct app *app);
/* Writes what the sockets will take, and closes them. No listener is called. */
void peers_stop(struct peers *peers);
/* Once uv_run() has returned, or if it was never started. Accepts NULL. */
void peers_free(struct peers *peers);

/* NULL stops listening. */
void peers_listen(struct peers *peers, enum peer_topic topic, struct peer_listener *listener);
/* Queues a copy, and makes the link if there is none. It does not call back. */
void peers_send(struct peers *peers, int64_t node, enum peer_topic topic, const void *bytes,
                size_t size);
/* How much is queued for that node, so that a sender can hold back. */
size_t peers_queued_bytes(const struct peers *peers, int64_t node);
/* Whether the link to that node is made, so that what is sent is written as this turn ends. */
bool peers_linked(const struct peers *peers, int64_t node);

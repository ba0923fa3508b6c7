/* The private links between the nodes of a cluster, on the app's loop. Both ends of a link prove
 * that they hold the cluster's secret. It also carries the app's own messages. */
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

struct peers;

/* NULL stops listening. */
void peers_listen(struct peers *peers, enum peer_topic topic, struct peer_listener *listener);
/* Queues a copy, and makes the link if there is none. It does not call back. */
void peers_send(struct peers *peers, int64_t node, enum peer_topic topic, const void *bytes,
                size_t size);
/* How much is queued for that node, so that a sender can hold back. */
size_t peers_queued_bytes(const struct peers *peers, int64_t node);

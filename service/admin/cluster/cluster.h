/* What the admin port adds in a cluster, so that any node can answer any request. On a single
 * server none of it waits, and nothing is sent. */
#pragma once

#include "admin/http/request.h"
#include "editing/edit.h"
#include "peer/peers.h"

/* How long a request waits for a node that cannot be reached, or for this one to catch up. It is
 * long enough for a dead node to be taken over. */
enum { CLUSTER_WAIT_MS = 8000 };

struct admin_cluster {
    struct peer_listener listener;
    int64_t serial; /* Of the last request that was relayed, or question that was asked. */

    struct content_follower content;
    struct {
        int64_t version;       /* That of the accounts and credentials in memory. */
        int64_t asked_version; /* What the load that is out will bring. */
        bool loading;
        bool overtaken; /* That load may be older than a change, or than the end of a lapse. */
    } access;
    /* Since it lapsed, the others may have answered a change without waiting for it. */
    bool catching_up;
};

/* ---- messages.c ---- */
/* A message is a JSON object with a `type`, a newline, and then any bytes. */
struct message {
    struct buffer bytes;
    struct writer writer; /* Inside the object. */
};

/* `serial` ties an answer to what it answers, or is 0. */
void message_begin(struct message *message, const char *type, int64_t serial);
/* Both of these free it. */
void message_send(struct admin *admin, int64_t node, struct message *message, const char *payload,
                  size_t size);
void message_broadcast(struct admin *admin, struct message *message);
/* Whether it is another node, and one that is likely to answer. */
bool node_is_live_peer(const struct admin *admin, const struct node_record *node);

struct received {
    int64_t node, serial;
    cJSON *fields;
    const char *payload;
    size_t size;
};
typedef void message_handler(struct admin *admin, const struct received *message);

/* ---- receiving.c ---- */
void receiving_start(struct admin *admin);
void receiving_stop(struct admin *admin);

/* ---- following.c ---- */
/* Reloads the content, or the accounts and credentials, if the news is ahead of them. */
void following_check(struct admin *admin);
/* Whether all that any node has answered is in force here, so that it may authorise a request. */
bool following_is_current(const struct admin *admin);
/* Whether it has the newest of what that job's lease guards. */
bool following_has_newest(const struct admin *admin, enum shared_job job);
message_handler following_take_nudge;

/* ---- leases.c ---- */
/* Runs `then` once no other request, on any node, has that idempotency key. It is the request's
 * until it is answered. If it has to wait too long, this refuses the request. */
void leases_take_key(struct request *request, request_step *then);
/* Likewise for the right to change content or access, of which this node then has the newest. */
void leases_take_job(struct request *request, enum shared_job job, request_step *then);

/* ---- spreading.c ---- */
/* Holds back the answer of a request that had a job's lease, until every node that has not expired
 * has what it saved. */
void spreading_begin(struct request *request);
void spreading_tick(struct request *request);

/* ---- relay.c: the node that the caller is connected to ---- */
/* A client's `elsewhere`: passes the request to that node, and its answer or its stream back. */
void relay_elsewhere(struct client *client, const struct command *command, int64_t node);
void relay_tick(struct request *request);
void relay_lost(struct admin *admin, int64_t node);
message_handler relay_take_pong, relay_take_reply, relay_take_entries;

/* ---- relayed.c: the node that owns the room or the player ---- */
/* Runs a relayed request's steps, and sends back what it may. */
void relayed_proceed(struct request *request);
void relayed_lost(struct admin *admin, int64_t node);
message_handler relayed_take_ping, relayed_take_request, relayed_take_cancel;

/* ---- gather.c ---- */
/* Something that only each node's own memory can tell. */
struct peer_question {
    const char *name;
    /* Writes one JSON value. `given` is the asker's, and may be NULL. */
    void (*answer)(struct admin *admin, const cJSON *given, struct writer *writer);
};
typedef LIST(const struct peer_question *const) question_list;

/* Asks the other nodes, and runs `then` with request->gather.answers, which lacks any that were not
 * prompt. `given` is JSON, or NULL. With nobody to ask, `then` runs at once. */
void gather(struct request *request, const struct peer_question *question, const char *given,
            request_step *then);
/* This node's answer, for cJSON_Delete(). */
cJSON *gather_own_answer(struct admin *admin, const struct peer_question *question,
                         const cJSON *given);
void gather_tick(struct request *request);
void gather_lost(struct admin *admin, int64_t node);
message_handler gather_take_question, gather_take_answer;

/* Nodes and leases: who is in a cluster, and who may change what. A node changes only what it has
 * leased, so two nodes' rounds never conflict. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Counted from when the last round that was acknowledged was sent. */
enum {
    NODE_RENEW_MS = 1000,     /* The node sends a round, even with nothing to save. */
    NODE_TRUST_MS = 4000,     /* It stops speaking of what it holds. */
    NODE_EXPIRY_MS = 5000,    /* Another may take over. */
    NODE_ISOLATED_MS = 30000, /* It closes its sockets, and keeps trying. */
};

/* A lease that was offered to a node and not taken up is free after this. */
enum { LEASE_OFFER_MS = 2000 };

/* In the order that they are locked. */
enum lease_kind {
    LEASE_GROUP, /* Only its holder may hold a room that exists in it. */
    LEASE_ROOM,  /* Only its holder may hold a player who is in it. */
    LEASE_PLAYER,
    LEASE_STORE, /* By its address. */
    LEASE_KEY,   /* An HTTP request's idempotency key, while the request runs. */
    LEASE_JOB,   /* Work that one node at a time may do. */
    LEASE_KIND_COUNT,
};
extern const char *const lease_kind_names[LEASE_KIND_COUNT];

/* What a LEASE_JOB is for, where its holder is not the app itself. */
enum shared_job {
    JOB_CONTENT,       /* Saving a revision. */
    JOB_ACCESS,        /* Changing accounts, keys and sessions. */
    JOB_WEBHOOK,       /* Sending its batches, and moving its place in the feed. */
    JOB_WEBHOOK_START, /* Saving its first place. */
    JOB_COUNT,
};
extern const char *const shared_job_names[JOB_COUNT];

/* What becomes of a lease when the round commits. With a `node` of 0 it is released, and with
 * another node's id it is offered to that one; either does nothing unless the saving node holds it.
 * With the saving node's own id it is made, which is only for an id that was just generated. */
struct lease_record {
    enum lease_kind kind;
    const char *id;
    int64_t node;
};

/* One run of one server. A node saves only its own, and of that only what follows `expired`. */
struct node_record {
    int64_t id;          /* From 1, and never used twice. */
    const char *peer;    /* HOST:PORT, where the others reach it. */
    const char *version; /* Of Latch. */
    int64_t started_ms;
    bool expired; /* It has saved nothing for NODE_EXPIRY_MS, and has yet to be taken over. */

    bool draining;
    int load_pct; /* How much of the time its loop is busy. */
    int64_t rooms, players;
    int64_t content_seen, access_seen; /* The versions that it has in force. */
};

/* What the database said with its last answer to a commit or an acquisition. */
struct cluster_news {
    int64_t content_version; /* The number of the newest revision. */
    int64_t access_version;  /* It rises with each round that saves an account or a credential. */
    int64_t history_version; /* It rises each time that an erasure has rewritten the history. */
    int64_t clock_ms;        /* The database's own UTC. */
};

/* What a store that several nodes share does besides store/store.h. Only store_node() may be called
 * on one that is not shared.
 *
 * On a shared store, opening adds a node and closing marks it dead, which frees its leases. A
 * commit renews the node, and fails if it has been taken over. No call fails for a lost connection:
 * it connects again, for as long as that takes, and a commit that is sent twice is applied once. */
#pragma once

#include "store/store.h"

/* This node's id, or 0 if the store is not shared. */
int64_t store_node(const struct store *store);
struct cluster_news store_news(const struct store *store);

/* A request takes all of these or none: for a room that exists, its group, the room and the players
 * in it; for a player who is in a room, the same; and otherwise the one lease.
 * A lease is free if its node is dead, or if it was offered and that has run out. */
struct lease_request {
    enum lease_kind kind;
    const char *id;
    /* Or 0. If none of them is this node's or offered to it, those that are free are offered to
     * that one instead of being taken, as long as it lives. */
    int64_t offer_to;

    /* The answer: this node, if it now holds them all; else one that holds or is offered some. */
    int64_t holder;
};

/* One transaction, which fails if this node has been taken over. What is loaded after it has all
 * that any earlier holder saved. */
bool store_acquire(struct store *store, struct lease_request *const *requests, size_t count);

/* Blocks until the job's lease is this node's, and appends the record that would release it. */
bool store_await_job(struct store *store, enum shared_job job, struct records *release);

/* Appends a record of each node that is not dead, by id. */
bool store_load_nodes(struct store *store, struct records *into);
/* Marks that node dead and frees its leases, if it has expired. */
bool store_take_over(struct store *store, int64_t node);

/* Appends room records: up to `most` rooms whose leases are free, and that have players or a timer
 * that is due by `until_ms`. */
bool store_find_unleased_rooms(struct store *store, int64_t until_ms, int most,
                               struct records *into);

/* What the app keeps as one node of several. On a single server it all stays zeroed.
 *
 * Invariants, besides those of app/internal.h:
 *   8. Whatever is RESIDENCE_LOADED is `leased`, and so are the room and group that it is in.
 *   9. A lease is given up only while leases_may_release(). Otherwise an answer that is on its way
 *      could say that it is still ours.
 *  10. RESIDENCE_ELSEWHERE lasts until the scheduler has next run, so no holder is remembered for
 *      long enough to be wrong for long. */
#pragma once

#include "app/cluster.h"
#include "base/map.h"
#include "store/leases.h"

enum {
    ASK_AGAIN_MS = 100,  /* Any message between nodes may be lost. */
    PEER_WAIT_MS = 8000, /* Longer than it takes for a dead node to be taken over. */
};

/* Held by whoever rewrites the history, or makes a stack again from it. */
#define JOB_HISTORY "history"

/* A question that is with another node. */
struct peer_question {
    int64_t node;
    int64_t until_ms; /* It is asked again then, if it is unanswered; or its answer runs out. */
    bool answered;
};

/* A player's request for a place in a room that another node holds. */
struct place_request {
    struct peer_question question;
    struct refusal refusal;
    bool room_exists;
    bool may_make_room; /* The player's own node has found that they may. */
    char room[];
};

struct node_state {
    int64_t id; /* 0 on a single server. */
    struct messenger *messenger;
    struct cluster_news news;
    struct records records;
    VEC(struct node_record) all; /* They borrow from `records`. */
    int64_t access_seen;
    uint64_t picks; /* Counts random choices of a node. */

    /* These times are the runtime's own, which the database's clock does not move. */
    int64_t acknowledged_ms; /* When the last round that came back was sent. */
    int64_t steady_since_ms; /* Since then, it has never lapsed. */
    int64_t report_ms, reported_ms, reported_cpu_ms;
    int load_pct;
    bool renewal_due;       /* So the pending round is the filling one, even if that is empty. */
    uint64_t renewal_round; /* The last that has this node's record. */
    bool reading_nodes, news_changed, lost_a_node, draining;
    enum node_health health; /* As observers last heard. */
    int64_t clock_offset_ms; /* From the runtime's clock to the database's. */

    struct map groups, jobs;               /* Of struct lease_handle. */
    VEC(struct round_read *) deferred;     /* Loads that wait for newer content. */
    VEC(struct command_queue *) elsewhere; /* Those that are RESIDENCE_ELSEWHERE. */
    VEC(struct asked_for {
        struct command_queue *queue;
        int64_t until_ms;
    })
    asked;               /* What this node has asked others for. */
    uint64_t asks_ended; /* How many of those have been answered, or have run out. */
    VEC(struct lease_wish {
        enum lease_kind kind;
        char *id;
        int64_t node;
        int64_t since_ms;
    })
    wishes;             /* What others have asked this one for, oldest first. */
    int64_t retry_ms;   /* When all that waits for another node is next tried again, or 0. */
    bool waits_to_move; /* A command waits for leases_may_release(). */
    int64_t drain_ms;
    uint64_t drained_round;
    bool prunes; /* It holds that job, which it keeps for as long as it lives. */
    bool erasure_holds_all;
    const struct command_queue *being_erased; /* Or NULL. */
    struct client asker;                      /* Stands for the nodes that ask about rooms. */
};

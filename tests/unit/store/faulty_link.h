/* A TCP relay to the tests' PostgreSQL, on a thread of its own, which fails when it is told to.
 * It needs no cmocka. */
#pragma once

#include <stdbool.h>

/* Each strikes the next thing that a client sends, which should be a whole call. */
enum link_fault {
    LINK_SOUND,
    LINK_LOSE_REQUEST, /* The connection is cut before the server has it. */
    LINK_LOSE_REPLY,   /* It is cut once the server has answered. */
    /* The server gets all but the message that commits. The client waits, as if it were frozen,
     * until the server ends the connection. */
    LINK_FREEZE,
    /* The same, but the client is cut off, and the server is not told. */
    LINK_HALF_OPEN,
    /* The client is cut off, and the call is kept for faulty_link_deliver(). */
    LINK_DELAY,
};

/* `url` must name a server on 127.0.0.1, with a query. */
struct faulty_link *faulty_link_open(const char *url);
/* The same database, by way of the link. */
const char *faulty_link_url(const struct faulty_link *link);
void faulty_link_fail_next(struct faulty_link *link, enum link_fault fault);
/* Whether the fault has struck. Either way it is over. */
bool faulty_link_mend(struct faulty_link *link);
/* Sends the delayed call, and waits for its answer. */
void faulty_link_deliver(struct faulty_link *link);
/* How many times a client has spoken after the server had. */
int faulty_link_round_trips(const struct faulty_link *link);
void faulty_link_close(struct faulty_link *link);

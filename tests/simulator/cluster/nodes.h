/* Real apps and stores on one PostgreSQL. Their clocks, threads and messages are worked by hand,
 * and so is the database's clock. */
#pragma once

#include "app/cluster.h"

enum { NODE_COUNT = 3 };

struct node;

/* Something that reaches a node, or that it says. Embed it first: it is freed once it has run, or
 * is lost with its node. */
struct parcel {
    void (*run)(struct parcel *parcel, struct node *node);
    void (*release)(struct parcel *parcel); /* Frees what it owns. It may be NULL. */
    uint64_t gate;
};

/* Starts them all on an empty database. `pack` is JSON. */
void nodes_open(const char *url, const char *pack);
/* Stops them in good order. */
void nodes_close(void);

int64_t nodes_now_ms(void);
/* Moves time on, and lets each node do most of what it has to. */
void nodes_tick(void);
/* One of a pause, a crash, a drain, a lost link or an outage. */
void nodes_cause_fault(void);
void nodes_edit_content(void);
bool nodes_agree_on_content(void);
/* Ends the faults that are under way. Those nodes that are down start again soon. */
void nodes_heal(void);

/* NULL if its process has ended. A paused one is still there. */
struct node *nodes_find(int64_t id);
/* Or NULL, if all are down. */
struct node *nodes_pick(void);
int64_t node_id(const struct node *node);
struct app *node_app(const struct node *node);
/* How long it has been paused for, or 0. */
int64_t node_silent_ms(const struct node *node);

/* It runs when the node next reads its sockets, after those that came before. */
void node_deliver(struct node *node, struct parcel *parcel);
/* It runs once the node's pending round is saved. */
void node_say(struct node *node, struct parcel *parcel);
/* The client is disconnected if the node ends first. */
void node_add_client(struct node *node, struct client *client);
void node_disconnect(struct node *node, struct client *client);

/* The app as one node of several. A single server is node 0, and holds every lease. */
#pragma once

#include "app/app.h"

int64_t app_node(const struct app *app);
/* The nodes that are not dead, this one too, by id and up to a second old. They are borrowed until
 * the next turn. A single server has none. */
typedef LIST(const struct node_record) node_list;
node_list app_nodes(const struct app *app);
/* NULL if it is not among those. */
const struct node_record *app_find_node(const struct app *app, int64_t id);
/* Reads them again at once, as when one is heard of that is not among them. */
void app_refresh_nodes(struct app *app);

struct cluster_news app_news(const struct app *app);
/* For the other nodes to see. The version of the content is the catalogue's revision. */
void app_set_access_seen(struct app *app, int64_t version);
/* Sends a round at once, so that the news is fresh and the others see where this node has got to.
 */
void app_renew(struct app *app);

enum node_health {
    NODE_READY,
    NODE_DRAINING,
    NODE_LAPSED,   /* See NODE_TRUST_MS. app_pending_round() is then one that is not saved. */
    NODE_ISOLATED, /* See NODE_ISOLATED_MS. */
};
enum node_health app_health(const struct app *app);

/* Takes nothing more, and moves what it holds to other nodes, a little at a time. */
void app_drain(struct app *app);
void app_stop_draining(struct app *app);
/* Whether it holds no more, or there is nobody to take it. */
bool app_drained(const struct app *app);

/* Asks for a lease of a key or a job. `done` always comes, on a later turn, with its holder: which
 * is app_node() if it is ours. app_news() is then as new as all that an earlier holder saved. */
void app_acquire(struct app *app, enum lease_kind kind, const char *id,
                 void (*done)(void *context, int64_t holder), void *context);
/* In the filling round. */
void app_release(struct app *app, enum lease_kind kind, const char *id);

/* Loads what any node may have saved, once the filling round is saved. `id` is a webhook's, and
 * otherwise NULL. `done` always comes, and borrows the records. */
enum shared_state { SHARED_CONTENT, SHARED_ACCESS, SHARED_WEBHOOK, SHARED_NODES };
void app_load(struct app *app, enum shared_state state, const char *id,
              void (*done)(void *context, const struct records *records), void *context);

/* Carries the apps' messages to one another. They only ask, so any may be lost or come late. */
struct messenger {
    /* It must not call back. */
    void (*send)(struct messenger *messenger, int64_t node, const char *text, size_t size);
};
/* NULL ends it. */
void app_set_messenger(struct app *app, struct messenger *messenger);
void app_take_message(struct app *app, int64_t from_node, const char *text, size_t size);

/* A change to content or access is answered once it is in force everywhere: so the caller's next
 * request finds it, whichever node that reaches. The nodes say what they have in the database. */
#include "admin/http/server.h"

/* A node that is silent for this long has lapsed, and authorises nothing until it has caught up. So
 * only a long compilation is not waited for. */
enum { SPREAD_WAIT_MS = NODE_EXPIRY_MS + NODE_RENEW_MS };

static bool all_have_it(const struct request *request, const struct records *nodes) {
    EACH(const struct record, record, nodes->list) {
        const struct node_record *node = &record->node;
        int64_t seen = request->job == JOB_CONTENT ? node->content_seen : node->access_seen;
        if (node_is_live_peer(request->admin, node) && seen < request->spread.version) return false;
    }
    return true;
}

static void take_nodes(void *context, const struct records *nodes) {
    struct request *request = context;
    struct admin *admin = request->admin;
    request->querying = false;
    if (!all_have_it(request, nodes) && app_now_ms(admin->app) < request->spread.until_ms) {
        admin_keep_ticking(admin);
        return;
    }
    request->spread.awaited = false;
    /* Only now, so that requests that wait on other nodes get their turn. */
    request->job_lease.stage = LEASE_STAGE_NONE;
    requests_retry(admin);
}

/* The change is saved by now, and these nodes were read after it: one that has joined since has
 * loaded it. */
static void take_first_nodes(void *context, const struct records *nodes) {
    struct request *request = context;
    struct admin *admin = request->admin;
    request->spread.version = request->job == JOB_CONTENT ? app_catalogue(admin->app)->revision
                                                          : app_news(admin->app).access_version;
    request->spread.until_ms = app_now_ms(admin->app) + SPREAD_WAIT_MS;
    struct message nudge;
    message_begin(&nudge, "changed", 0);
    message_broadcast(admin, &nudge);
    take_nodes(request, nodes);
}

void spreading_begin(struct request *request) {
    request->spread.awaited = request->querying = true;
    request->job_lease.stage = LEASE_STAGE_CLAIMED;
    app_load(request->admin->app, SHARED_NODES, NULL, take_first_nodes, request);
}

void spreading_tick(struct request *request) {
    if (request->querying) return;
    request->querying = true;
    app_load(request->admin->app, SHARED_NODES, NULL, take_nodes, request);
}

/* A job's lease for a node that is starting, and has no app yet to ask for one. */
#include "store/leases.h"

#include <unistd.h>

enum { RETRY_US = 50 * 1000 };

/* Nobody else may be running, to take over from a holder that died. */
static bool take_over_if_expired(struct store *store, int64_t holder) {
    struct records nodes = {0};
    bool sound = store_load_nodes(store, &nodes);
    EACH(const struct record, record, nodes.list)
        if (sound && record->node.id == holder && record->node.expired)
            sound = store_take_over(store, holder);
    records_free(&nodes);
    return sound;
}

bool store_await_job(struct store *store, enum shared_job job, struct records *release) {
    struct lease_request request = {LEASE_JOB, shared_job_names[job]};
    while (store_acquire(store, &(struct lease_request *){&request}, 1)) {
        if (request.holder == store_node(store)) {
            records_add(release, &(struct record){RECORD_LEASE, .lease = {LEASE_JOB, request.id}});
            return true;
        }
        /* The empty commit keeps this node from expiring. */
        if (!store_commit(store, &(struct records){0}) ||
            !take_over_if_expired(store, request.holder))
            break;
        usleep(RETRY_US);
    }
    return false;
}

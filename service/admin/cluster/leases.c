/* What only one request at a time may have. It is first claimed among this node's requests, so that
 * one of them at most asks the database for its lease. */
#include "admin/http/server.h"
#include "base/text.h"

#include <sodium.h>

/* Long enough for a large import, and for a dead holder to be taken over. */
enum { LEASE_WAIT_MS = 30000 };

/* A request takes its key before its job, so no two can each wait for the other. */
static struct request_lease *wanted_by(struct request *request) {
    return request->job_lease.then ? &request->job_lease : &request->key_lease;
}

/* How many of this node's requests have it, or are older and want it. */
static size_t count_ahead(struct request *request) {
    const struct request_lease *lease = wanted_by(request);
    enum request_lease_stage least = LEASE_STAGE_WANTED;
    size_t count = 0;
    EACH(void *, it, request->admin->requests) {
        const struct request *other = *it;
        const struct request_lease *theirs =
            lease->kind == LEASE_JOB ? &other->job_lease : &other->key_lease;
        if (other == request) least = LEASE_STAGE_CLAIMED;
        count += theirs->stage >= least && text_equal(theirs->id, lease->id);
    }
    return count;
}

/* False, having refused the request. */
static bool wait_on(struct request *request, request_step *step) {
    const struct admin *admin = request->admin;
    const struct request_lease *lease = wanted_by(request);
    if (admin->stop.begun)
        return reply_error(request, REASON_OVERLOADED, "The server is stopping.");
    if (app_now_ms(admin->app) - lease->since_ms >= LEASE_WAIT_MS)
        return reply_error(
            request, REASON_OVERLOADED, "%s",
            lease->kind == LEASE_KEY
                ? "Another node is still running a request with this Idempotency-Key."
                : "Another node is still making a change, so this one was not made.");
    request_poll(request, step);
    return true;
}

static void go_on(struct request *request) {
    const struct request_lease *lease = wanted_by(request);
    if (lease->kind == LEASE_JOB && !following_has_newest(request->admin, request->job)) {
        following_check(request->admin);
        wait_on(request, go_on);
    } else if (lease->kind == LEASE_KEY || authorize_request(request)) {
        /* Again, since the last holder of the job may have revoked the caller's key. */
        lease->then(request);
    }
}

static void acquire(struct request *request);

static void on_holder(void *context, int64_t holder) {
    struct request *request = context;
    if (holder == app_node(request->admin->app)) {
        wanted_by(request)->stage = LEASE_STAGE_HELD;
        request->step = go_on;
    } else {
        wait_on(request, acquire);
    }
}

static void acquire(struct request *request) {
    const struct request_lease *lease = wanted_by(request);
    app_acquire(request->admin->app, lease->kind, lease->id, on_holder, request);
}

static void claim(struct request *request) {
    struct admin *admin = request->admin;
    struct request_lease *lease = wanted_by(request);
    if (count_ahead(request)) {
        request->retry = claim;
        return;
    }
    lease->stage = LEASE_STAGE_CLAIMED;
    lease->since_ms = app_now_ms(admin->app);
    if (app_node(admin->app))
        acquire(request);
    else
        lease->then(request);
}

/* The lease is named by a hash, since any viewer may list it, and a key may hold anything. */
void leases_take_key(struct request *request, request_step *then) {
    const char *both =
        arena_format(&request->arena, "%s\n%s", request->receipt.scope, request->receipt.key);
    unsigned char hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)both, strlen(both), NULL, 0);
    struct request_lease *lease = &request->key_lease;
    *lease = (struct request_lease){LEASE_STAGE_WANTED, LEASE_KEY, then};
    sodium_bin2hex(lease->id, sizeof lease->id, hash, sizeof hash);
    claim(request);
}

void leases_take_job(struct request *request, enum shared_job job, request_step *then) {
    struct request_lease *lease = &request->job_lease;
    if (!app_node(request->admin->app) || lease->stage == LEASE_STAGE_HELD) {
        then(request);
        return;
    }
    request->job = job;
    *lease = (struct request_lease){LEASE_STAGE_WANTED, LEASE_JOB, then};
    text_copy(lease->id, sizeof lease->id, shared_job_names[job]);
    /* Changes to access have no such limit, so that nobody can keep a revocation out. */
    if (job == JOB_CONTENT && count_ahead(request) >= CONTENT_JOBS_MAX)
        reply_error(request, REASON_OVERLOADED, "%d requests for content are waiting already.",
                    CONTENT_JOBS_MAX);
    else
        claim(request);
}

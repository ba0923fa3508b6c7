/* Checks and hashes passwords on a worker, one request at a time: each takes 64 MiB. */
#include "admin/http/server.h"
#include "base/text.h"

enum { WAITING_MAX = 16 };

static void work_on_password(struct task *task) {
    struct password_work *work = CONTAINER_OF(task, struct password_work, task);
    if (work->guess && *work->saved_hash)
        work->right = password_matches(work->guess, work->saved_hash);
    else if (work->guess)
        password_hash(work->guess, work->hash); /* So that an unknown name takes as long. */
    if (work->password && (work->right || !work->guess)) password_hash(work->password, work->hash);
}

static void conclude(struct request *request) {
    struct password_work *work = request->state;
    const struct account *account = map_get(&request->admin->access.accounts, work->account);
    work->right = work->right && account && text_equal(account->password_hash, work->saved_hash);
    work->then(request);
}

/* A wrong guess changes nothing, so a stranger cannot hold the lease. */
static void finish(struct task *task) {
    struct password_work *work = CONTAINER_OF(task, struct password_work, task);
    work->request->admin->hashing = false;
    requests_retry(work->request->admin);
    if (work->guess && !work->right)
        conclude(work->request);
    else
        leases_take_job(work->request, JOB_ACCESS, conclude);
}

static void take_turn(struct request *request) {
    struct admin *admin = request->admin;
    struct password_work *work = request->state;
    if (admin->hashing) {
        request->retry = take_turn;
        return;
    }
    admin->hashing = true;
    const struct account *account = map_get(&admin->access.accounts, work->account);
    if (account) memcpy(work->saved_hash, account->password_hash, PASSWORD_HASH_SIZE);
    work->task = (struct task){.work = work_on_password, .done = finish};
    app_offload(admin->app, &work->task);
}

bool passwords_admit(struct request *request, const char *password) {
    struct refusal refusal;
    if (password && !password_check(password, &refusal)) {
        reply_refusal(request, &refusal, NULL);
        return false;
    }
    size_t waiting = 0;
    EACH(void *, it, request->admin->requests) {
        const struct request *other = *it;
        waiting += other->retry == take_turn || other->step == take_turn;
    }
    return waiting < WAITING_MAX ||
           reply_error(request, REASON_OVERLOADED, "Too many are signing in at once. Try again.");
}

void passwords_work(struct request *request, struct password_work work) {
    if (!passwords_admit(request, work.password)) return;
    work.request = request;
    *(struct password_work *)request_state(request, sizeof work, NULL) = work;
    take_turn(request);
}

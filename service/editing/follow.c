/* Taking up the revisions that other nodes save. */
#include "base/log.h"
#include "editing/edit.h"

static void compile(struct content_job *job, const struct catalogue *present) {
    struct content_follower *follower = CONTAINER_OF(job, struct content_follower, job);
    if (follower->revision > present->revision)
        follower->catalogue = content_compile_text(follower->pack, follower->revision,
                                                   follower->queue->options, &follower->problems);
}

static void finish(struct content_follower *follower) {
    free(follower->pack);
    problems_free(&follower->problems);
    *follower = (struct content_follower){.queue = follower->queue, .failed = follower->failed};
}

/* A node that is behind can load no room or player, so one that cannot catch up makes way. */
static void refuse_revision(struct content_follower *follower) {
    const struct problem *first = follower->problems.kept.at;
    follower->failed = follower->revision;
    log_line(LOG_ERROR, "content_refused",
             "Revision %lld does not compile on this node, which is draining. Upgrade it. %s: %s",
             (long long)follower->revision, first->path, first->message);
    app_drain(follower->queue->app);
}

static void publish(struct content_job *job) {
    struct content_follower *follower = CONTAINER_OF(job, struct content_follower, job);
    struct app *app = follower->queue->app;
    if (follower->catalogue) {
        app_swap_catalogue(app, follower->catalogue);
        app_renew(app);
        log_line(LOG_INFO, "content_changed", "Revision %lld, from another node.",
                 (long long)follower->revision);
    } else if (follower->problems.total) {
        refuse_revision(follower);
    }
    finish(follower);
    content_follow(follower); /* There may be a newer one by now. */
}

static void take_newest(void *context, const struct records *saved) {
    struct content_follower *follower = context;
    const struct revision_record *newest = &saved->list.at->revision;
    follower->revision = newest->number;
    follower->pack = mem_text(newest->pack);
    follower->job = (struct content_job){.work = compile, .done = publish};
    if (!content_enqueue(follower->queue, &follower->job)) finish(follower);
}

void content_follow(struct content_follower *follower) {
    struct app *app = follower->queue->app;
    /* Again, since a node stops draining when a partition heals. */
    if (follower->failed > app_catalogue(app)->revision) app_drain(app);
    int64_t known = MAX(app_catalogue(app)->revision, follower->failed);
    if (follower->busy || app_news(app).content_version <= known) return;
    follower->busy = true;
    app_load(app, SHARED_CONTENT, NULL, take_newest, follower);
}

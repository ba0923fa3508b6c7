/* Keeping up with what other nodes save: the content, and accounts, keys and sessions. */
#include "admin/http/server.h"

static bool is_lapsed(const struct admin *admin) {
    return app_health(admin->app) >= NODE_LAPSED;
}

bool following_has_newest(const struct admin *admin, enum shared_job job) {
    struct cluster_news news = app_news(admin->app);
    return job == JOB_CONTENT ? app_catalogue(admin->app)->revision >= news.content_version
                              : admin->cluster.access.version >= news.access_version;
}

bool following_is_current(const struct admin *admin) {
    return !is_lapsed(admin) && !admin->cluster.catching_up;
}

static void take_access(void *context, const struct records *saved) {
    struct admin *admin = context;
    struct admin_cluster *cluster = &admin->cluster;
    cluster->access.loading = false;
    if (!cluster->access.overtaken) {
        access_close(&admin->access);
        access_open(&admin->access, saved, admin->options.admin_key);
        cluster->access.version = cluster->access.asked_version;
        app_set_access_seen(admin->app, cluster->access.version);
        app_renew(admin->app);
    }
    following_check(admin);
    requests_poll(admin);
}

static void load_access(struct admin *admin) {
    struct admin_cluster *cluster = &admin->cluster;
    if (cluster->access.loading) return;
    cluster->access.loading = true;
    cluster->access.overtaken = false;
    cluster->access.asked_version = app_news(admin->app).access_version;
    app_load(admin->app, SHARED_ACCESS, NULL, take_access, admin);
}

void following_check(struct admin *admin) {
    struct admin_cluster *cluster = &admin->cluster;
    if (admin->stop.begun) return;
    if (is_lapsed(admin)) {
        /* The news that ends a lapse may have been read before the others stopped waiting for this
         * node. So access is loaded again, whatever that says. */
        cluster->catching_up = cluster->access.overtaken = true;
        cluster->access.version = -1;
        return;
    }
    content_follow(&cluster->content);
    if (!following_has_newest(admin, JOB_ACCESS))
        load_access(admin);
    else if (following_has_newest(admin, JOB_CONTENT))
        cluster->catching_up = false;
}

void following_take_nudge(struct admin *admin, const struct received *message) {
    (void)message;
    app_renew(admin->app);
    requests_poll(admin); /* The sender has just released a lease. */
}

#include "simulator/cluster/designer.h"

#include "simulator/census.h"
#include "simulator/run.h"
#include "store/leases.h"

const struct compiler_config designer_compiler_config = {0};

static void follow(struct observer *observer) {
    content_follow(&CONTAINER_OF(observer, struct designer, observer)->follower);
}

void designer_start(struct designer *designer, struct app *app) {
    *designer = (struct designer){.queue = {app, &designer_compiler_config},
                                  .follower = {&designer->queue},
                                  .observer = {.cluster_changed = follow}};
    app_observe(app, &designer->observer);
}

static cJSON *draft(struct content_edit *edit, const struct catalogue *present) {
    (void)edit;
    cJSON *pack = cJSON_Duplicate(present->pack, true);
    cJSON_ReplaceItemInObject(cJSON_GetObjectItem(pack, "items")->child, "stack",
                              cJSON_CreateNumber(100 + (double)present->revision));
    return pack;
}

static void finish(struct designer *designer) {
    app_release(designer->queue.app, LEASE_JOB, shared_job_names[JOB_CONTENT]);
    designer->editing = false;
}

static void edited(struct content_edit *edit) {
    REQUIRE(edit->changed, KEEPS_RUNNING, "An edit was refused: %s", edit->refusal.message);
    census_add("Also", "edits of the content");
    content_edit_free(edit);
    finish(CONTAINER_OF(edit, struct designer, edit));
}

static void acquired(void *context, int64_t holder) {
    struct designer *designer = context;
    struct app *app = designer->queue.app;
    designer->edit = (struct content_edit){.draft = draft, .done = edited, .author = "designer"};
    if (holder != app_node(app) || app_news(app).content_version != app_catalogue(app)->revision ||
        !content_edit_submit(&designer->queue, &designer->edit))
        finish(designer);
}

void designer_edit(struct designer *designer) {
    if (designer->editing) return;
    designer->editing = true;
    app_acquire(designer->queue.app, LEASE_JOB, shared_job_names[JOB_CONTENT], acquired, designer);
}

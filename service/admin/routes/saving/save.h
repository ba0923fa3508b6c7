/* A request that saves content: what all of them share. drafts.c and revisions.c draft them. */
#pragma once

#include "admin/routes/routes.h"
#include "import/import.h"

struct save;

struct save_kind {
    /* On a worker: the whole pack as it is to be, or NULL having set save->edit.refusal.
     * An import's may be called again, and gives the same. */
    cJSON *(*draft)(struct save *save, const struct catalogue *present);
    const char *(*etag)(struct request *request, const struct catalogue *catalogue);
    /* How a fault's path is made to point into what was sent. */
    enum { SENT_PACK, SENT_PATCH, SENT_DEFINITION, SENT_FILE, SENT_NOTHING } sent;
    /* Optional. It adds to a dry run's answer, whose object is still open, and then replies. */
    request_step *ends_dry_run;
};

struct save {
    struct content_edit edit;
    struct request *request;
    struct save_kind kind;
    const char *if_match, *if_none_match;
    bool creates;

    cJSON *options; /* Of an import or an undo. */
    cJSON *body;    /* As parsed. Only on the worker, so that no two large ones are in memory. */
    struct import *import; /* Or NULL. Its icons are saved too. */
    const char *refusal_extra_name;
    cJSON *refusal_extra; /* Goes with a refusal, under that name. */
};

/* Queues it, and answers the request in the end. Takes `options`, which may be NULL. */
void save_start(struct request *request, struct save_kind kind, cJSON *options);

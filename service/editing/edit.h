/* Saving content. Jobs run one at a time, in order, on a worker, and only such a job replaces the
 * catalogue: so each job may read it freely, and no save can overtake another's check. */
#pragma once

#include "app/cluster.h"
#include "base/buffer.h"

enum { CONTENT_JOBS_MAX = 64 };

/* Embed it, zeroed but for the callbacks. It must stay put until `done`, which always comes. */
struct content_job {
    void (*work)(struct content_job *job, const struct catalogue *present); /* On a worker. */
    void (*done)(struct content_job *job);
    struct content_job *next;
};

/* Zeroed but for `app` and `options`. Keep it until `count` is 0. */
struct content_queue {
    struct app *app;
    const struct compiler_config *options;

    struct content_job *first, *last;
    size_t count;
    const struct catalogue *present;
    struct task task;
};

/* False, with no callback to come, if the queue is full. */
bool content_enqueue(struct content_queue *queue, struct content_job *job);

/* A problem in a pack, and the definition that it is in, if any. */
struct content_problem {
    const char *path, *message;
    const char *collection, *id;
    const char *path_within; /* From the definition's own root. */
};

/* Embed it, zeroed but for the first group, and free it after `done`. */
struct content_edit {
    /* On a worker: the whole pack as it is to be, or NULL having set `refusal`. */
    cJSON *(*draft)(struct content_edit *edit, const struct catalogue *present);
    /* Optional, on the worker: the draft did not compile. */
    void (*rejected)(struct content_edit *edit, const struct catalogue *present);
    /* The new revision, if any, is live, and in the round that is still filling. */
    void (*done)(struct content_edit *edit);
    const char *author;
    bool dry_run;

    struct refusal refusal;
    VEC(struct content_problem) faults; /* With REASON_INVALID_CONTENT. */
    struct problems problems;           /* Their storage, and their total. */
    struct buffer changes;              /* JSON: {added, changed, archived, entries}. */
    bool changed;
    /* For a dry run: whose instances and rooms it may touch. Ask it as it is. */
    struct query impact;

    struct content_job job;
    struct content_queue *queue;
    struct catalogue *catalogue;
    char *pack;
    struct arena arena;
};

/* Drafts, checks whole and compiles; then, unless nothing differs, saves the next revision and
 * makes it live. False as for content_enqueue(). */
bool content_edit_submit(struct content_queue *queue, struct content_edit *edit);
void content_edit_free(struct content_edit *edit);

/* ---- changes.c ---- */
/* As a revision keeps them: {added, changed, archived, entries: [{collection, id?, change}]}. */
void content_changes_write(struct buffer *out, const cJSON *diff);
/* The QUERY_IMPACT that counts what the changes may touch. Its strings go in `arena`. */
struct query content_changes_impact(const cJSON *diff, const struct catalogue *after,
                                    struct arena *arena);

/* ---- undo.c ---- */
struct content_undo {
    const cJSON *before, *after; /* The packs on either side of the save to take back. */
    const cJSON *present;
    bool overwrites; /* What a later save changed too goes back as well. Otherwise it stays. */

    cJSON *conflicts; /* The first of those: [{collection, id?, path, before?, after?, current}]. */
    size_t conflict_count;
};

/* `present` without what that one save did. Free it, and `conflicts`. Safe on any thread. */
NEVER_NULL cJSON *content_undo_draft(struct content_undo *undo);

/* ---- follow.c ---- */
/* Zeroed but for `queue`. Keep it while it is `busy`. */
struct content_follower {
    struct content_queue *queue;
    bool busy;
    int64_t failed; /* The last revision that did not compile here, or 0. */

    struct content_job job;
    int64_t revision;
    char *pack;
    struct catalogue *catalogue;
    struct problems problems;
};

/* If app_news() tells of a newer revision, starts to load it, compile it and make it live. Call it
 * whenever the cluster has changed. */
void content_follow(struct content_follower *follower);

/* ---- load.c ---- */
struct store;
/* NULL if it added to `problems`. Safe on any thread. */
struct catalogue *content_compile_text(const char *text, int64_t revision,
                                       const struct compiler_config *options,
                                       struct problems *problems);
/* Compiles the newest revision. If there is none and `first_pack` (JSON text) is given, commits
 * that as revision 1 and sets *seeded; with neither, the content is empty, at revision 0.
 * In a cluster, the node that seeds keeps the lease JOB_CONTENT, and others that start wait here
 * until it has finished the example and released that.
 * Call it before the store goes to its thread. NULL if it added to `problems`. */
struct catalogue *content_load(struct store *store, const char *first_pack, int64_t now_ms,
                               const struct compiler_config *options, bool *seeded,
                               struct problems *problems);

#include "editing/edit.h"

#include "base/log.h"
#include "base/text.h"
#include "content/pack.h"
#include "json/writer.h"

/* The limit is on growth, so that whatever has been stored can still be edited. */
enum { BYTES_ADDED_BY_A_SAVE_MAX = 128 << 20 };

static void start_job(struct content_queue *queue);

static void run_job(struct task *task) {
    struct content_queue *queue = CONTAINER_OF(task, struct content_queue, task);
    queue->first->work(queue->first, queue->present);
}

static void finish_job(struct task *task) {
    struct content_queue *queue = CONTAINER_OF(task, struct content_queue, task);
    struct content_job *job = queue->first;
    queue->first = job->next;
    /* Still counted, so that a job which `done` adds is not started twice. */
    job->done(job);
    if (--queue->count) start_job(queue);
}

static void start_job(struct content_queue *queue) {
    queue->present = app_catalogue(queue->app);
    queue->task = (struct task){.work = run_job, .done = finish_job};
    app_offload(queue->app, &queue->task);
}

bool content_enqueue(struct content_queue *queue, struct content_job *job) {
    if (queue->count >= CONTENT_JOBS_MAX) return false;
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    if (queue->count++ == 0) start_job(queue);
    return true;
}

/* The compiler takes the draft, and names definitions by their position in it. */
static text_list note_ids(const cJSON *definitions, struct arena *arena) {
    if (!cJSON_IsArray(definitions)) return (text_list){0};
    const char **ids = ARENA_NEW(arena, const char *, (size_t)cJSON_GetArraySize(definitions));
    size_t count = 0;
    JSON_EACH(definition, definitions) {
        char excerpt[EXCERPT_SIZE];
        ids[count++] = arena_text(arena, text_excerpt(excerpt, json_text(definition, "id", NULL)));
    }
    return (text_list){ids, count};
}

static struct content_problem locate(const struct problem *problem,
                                     const text_list ids[COLLECTION_COUNT]) {
    struct content_problem fault = {.path = problem->path, .message = problem->message};
    for (enum collection collection = 0; collection < COLLECTION_COUNT; collection++) {
        const char *name = collection_names[collection];
        if (!text_starts_with(fault.path, name) || fault.path[strlen(name)] != '[') continue;
        char *end;
        size_t index = strtoul(fault.path + strlen(name) + 1, &end, 10);
        if (*end != ']' || index >= ids[collection].count) continue;
        fault.collection = name;
        fault.id = ids[collection].at[index];
        fault.path_within = end + (end[1] == '.' ? 2 : 1);
    }
    return fault;
}

static bool compile(struct content_edit *edit, cJSON *draft, const struct catalogue *present) {
    text_list ids[COLLECTION_COUNT];
    for (enum collection collection = 0; collection < COLLECTION_COUNT; collection++)
        ids[collection] = note_ids(json_get(draft, collection_names[collection]), &edit->arena);
    struct compiler_config options = *edit->queue->options;
    options.bytes_max = present->bytes + BYTES_ADDED_BY_A_SAVE_MAX;
    edit->catalogue = catalogue_compile(draft, present->revision + 1, &options, &edit->problems);
    if (edit->catalogue) return true;

    EACH(const struct problem, problem, edit->problems.kept)
        VEC_PUSH(edit->faults, locate(problem, ids));
    size_t total = edit->problems.total;
    return refuse(&edit->refusal, REASON_INVALID_CONTENT,
                  "The content has %zu error%s, so nothing was saved.", total,
                  total == 1 ? "" : "s");
}

static void prepare(struct content_job *job, const struct catalogue *present) {
    struct content_edit *edit = CONTAINER_OF(job, struct content_edit, job);
    cJSON *draft = edit->draft(edit, present);
    if (!draft) return;
    if (!compile(edit, draft, present)) {
        if (edit->rejected) edit->rejected(edit, present);
        return;
    }

    cJSON *diff = pack_diff(present->pack, edit->catalogue->pack);
    edit->changed = diff->child;
    content_changes_write(&edit->changes, diff);
    if (edit->dry_run) edit->impact = content_changes_impact(diff, edit->catalogue, &edit->arena);
    cJSON_Delete(diff);

    if (edit->changed && !edit->dry_run) {
        edit->pack = json_print(edit->catalogue->pack);
    } else {
        catalogue_free(edit->catalogue);
        edit->catalogue = NULL;
    }
}

static void publish(struct content_job *job) {
    struct content_edit *edit = CONTAINER_OF(job, struct content_edit, job);
    struct app *app = edit->queue->app;
    if (edit->catalogue) {
        struct revision_record revision = {.number = edit->catalogue->revision,
                                           .at_ms = app_now_ms(app),
                                           .author = edit->author,
                                           .changes = buffer_text(&edit->changes),
                                           .pack = edit->pack};
        app_save(app, &(struct record){.kind = RECORD_REVISION, .revision = revision});
        app_swap_catalogue(app, edit->catalogue);
        edit->catalogue = NULL;
        log_line(LOG_INFO, "content_changed", "Revision %lld, by %s.", (long long)revision.number,
                 edit->author);
    }
    edit->done(edit);
}

bool content_edit_submit(struct content_queue *queue, struct content_edit *edit) {
    edit->queue = queue;
    edit->job = (struct content_job){.work = prepare, .done = publish};
    return content_enqueue(queue, &edit->job);
}

void content_edit_free(struct content_edit *edit) {
    VEC_FREE(edit->faults);
    problems_free(&edit->problems);
    buffer_free(&edit->changes);
    free(edit->pack);
    arena_free(&edit->arena);
}

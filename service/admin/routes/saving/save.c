#include "admin/routes/saving/save.h"

#include "base/text.h"
#include "protocol/info.h"

enum { LARGE_BODY_BYTES = 256 * 1024 };

static struct save *save_of(struct content_edit *edit) {
    return CONTAINER_OF(edit, struct save, edit);
}

/* Checked in the save's own turn, so that nothing can come between the check and the change. */
static bool preconditions_hold(struct save *save, const struct catalogue *present) {
    const char *etag = save->kind.etag(save->request, present);
    save->creates = !etag;
    if (save->if_match && !etag_listed(save->if_match, etag))
        return refuse(&save->edit.refusal, REASON_STALE,
                      "It has changed since it was read, so nothing was saved.");
    if (etag_listed(save->if_none_match, etag))
        return refuse(&save->edit.refusal, REASON_STALE,
                      "It exists already, so nothing was saved.");
    return true;
}

static bool icons_are_valid(struct save *save) {
    EACH(const struct icon_file, icon, save->import->icons) {
        if (!icon_media_type(icon->bytes, icon->size))
            return refuse(&save->edit.refusal, REASON_INVALID_CONTENT,
                          "The icon \"%s\" is not a PNG, JPEG or WebP image of at most %d KiB.",
                          icon->id, ICON_BYTES_MAX / 1024);
        /* Revisions do not keep pictures, so one that was replaced could not be restored. */
        if (!icon_id_fits(icon->id, icon->bytes, icon->size))
            return refuse(&save->edit.refusal, REASON_INVALID_CONTENT,
                          "The icon \"%s\" is not the picture that has that id. Give it another.",
                          icon->id);
    }
    return true;
}

static void forget_body(struct save *save) {
    cJSON_Delete(save->body);
    save->body = NULL;
}

static cJSON *draft(struct content_edit *edit, const struct catalogue *present) {
    struct save *save = save_of(edit);
    /* The last save may have run on another thread. */
    if (save->request->body.size > LARGE_BODY_BYTES) mem_give_back();
    cJSON *pack = preconditions_hold(save, present) ? save->kind.draft(save, present) : NULL;
    forget_body(save);
    if (!pack || !save->import || icons_are_valid(save)) return pack;
    cJSON_Delete(pack);
    return NULL;
}

/* Where the fault's definition is in a patch, or -1. */
static int position_sent(const struct save *save, const struct content_problem *fault) {
    const cJSON *definitions = json_get(save->body, fault->collection);
    int position = 0;
    JSON_EACH(definition, definitions) {
        if (text_equal(json_text(definition, "id", NULL), fault->id)) return position;
        position++;
    }
    return -1;
}

/* The compiler's paths are in the merged pack, which the sender has never seen. */
static const char *path_for_sender(struct save *save, const struct content_problem *fault) {
    struct request *request = save->request;
    if (!fault->collection || save->kind.sent == SENT_PACK) return fault->path;
    if (save->kind.sent == SENT_DEFINITION && text_equal(fault->id, request->id) &&
        fault->collection == collection_names[request->collection])
        return fault->path_within;

    const char *dot = *fault->path_within ? "." : "";
    int position = save->kind.sent == SENT_PATCH ? position_sent(save, fault) : -1;
    if (position >= 0)
        return arena_format(&request->arena, "%s[%d]%s%s", fault->collection, position, dot,
                            fault->path_within);
    if (!fault->id) return fault->path;
    return arena_format(&request->arena, "%s.%s%s%s", fault->collection, fault->id, dot,
                        fault->path_within);
}

/* The draft took what was sent, and the compiler has freed it. So this reads the body again. */
static void explain_rejection(struct content_edit *edit, const struct catalogue *present) {
    struct save *save = save_of(edit);
    const struct buffer *sent = &save->request->body;
    if (save->kind.sent == SENT_FILE) {
        cJSON *merged = save->kind.draft(save, present);
        import_explain(save->import, merged, &edit->problems);
        cJSON_Delete(merged);
    } else if (save->kind.sent == SENT_PATCH) {
        save->body =
            import_parse_json(sent->bytes, sent->size, import_values_max(present->pack), NULL);
    }
    EACH(struct content_problem, fault, edit->faults) fault->path = path_for_sender(save, fault);
    forget_body(save);
}

static void write_faults(struct writer *writer, const struct content_edit *edit) {
    write_array(writer, "errors");
    EACH(const struct content_problem, fault, edit->faults) {
        write_object(writer, NULL);
        write_text(writer, "path", fault->path);
        write_text(writer, "message", fault->message);
        write_optional_text(writer, "collection", fault->collection);
        write_optional_text(writer, "id", fault->id);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_integer(writer, "error_count", (int64_t)edit->problems.total);
}

static void reply_refused(struct save *save) {
    struct request *request = save->request;
    reply_refusal_begin(request, &save->edit.refusal);
    if (save->kind.sent == SENT_FILE && save->import)
        import_write(&request->writer, save->import);
    else
        write_faults(&request->writer, &save->edit);
    write_json(&request->writer, save->refusal_extra_name, save->refusal_extra);
    reply_refusal_end(request, &save->edit.refusal);
}

/* Leaves the answer open, for a dry run's impact. */
static void begin_answer(struct save *save) {
    struct request *request = save->request;
    const struct catalogue *catalogue = app_catalogue(request->admin->app);
    const char *etag = save->kind.etag(request, catalogue);
    if (etag) reply_header(request, "ETag", etag);
    write_object(&request->writer, NULL);
    write_integer(&request->writer, "revision", catalogue->revision);
    write_bool(&request->writer, "dry_run", request->dry_run);
    write_raw(&request->writer, "changes", buffer_text(&save->edit.changes));
    if (save->kind.sent == SENT_FILE) import_write(&request->writer, save->import);
}

static void reply_impact(struct request *request) {
    write_answer(&request->writer, "impact", QUERY_IMPACT, &request->query_task.answer);
    const struct save *save = request->state;
    if (save->kind.ends_dry_run) {
        save->kind.ends_dry_run(request);
        return;
    }
    write_object_end(&request->writer);
    reply_ok(request);
}

static void answer(struct save *save) {
    struct content_edit *edit = &save->edit;
    struct request *request = save->request;
    struct app *app = request->admin->app;
    if (edit->refusal.reason) {
        reply_refused(save);
        return;
    }
    begin_answer(save);
    if (request->dry_run) {
        request->query_task.query = edit->impact;
        query_ask(request, reply_impact);
        return;
    }

    if (save->import) {
        EACH(const struct icon_file, icon, save->import->icons)
            icon_save(app, icon->id, icon->bytes, icon->size);
    }
    if (edit->changed || (save->import && save->import->icons.count))
        request->reply.log_detail = arena_format(&request->arena, "{\"revision\":%lld}",
                                                 (long long)app_catalogue(app)->revision);
    write_object_end(&request->writer);
    reply_with(request, save->creates ? MHD_HTTP_CREATED : MHD_HTTP_OK);
}

/* The request lasts until its answer has been read, and the next save starts at once. */
static void finish(struct content_edit *edit) {
    struct save *save = save_of(edit);
    answer(save);
    import_free(save->import);
    save->import = NULL;
    cJSON_Delete(save->refusal_extra);
    save->refusal_extra = NULL;
    body_drop(save->request);
}

static void free_save(void *state) {
    struct save *save = state;
    content_edit_free(&save->edit);
    cJSON_Delete(save->options);
}

static void submit(struct request *request) {
    struct save *save = request->state;
    if (!content_edit_submit(&request->admin->content, &save->edit)) content_reply_busy(request);
}

void save_start(struct request *request, struct save_kind kind, cJSON *options) {
    struct save *save = request_state(request, sizeof *save, free_save);
    *save = (struct save){.edit = {.draft = draft,
                                   .rejected = explain_rejection,
                                   .done = finish,
                                   .author = request->caller.name,
                                   .dry_run = request->dry_run},
                          .request = request,
                          .kind = kind,
                          .if_match = request_header(request, "If-Match"),
                          .if_none_match = request_header(request, "If-None-Match"),
                          .options = options};
    if (request->dry_run)
        submit(request);
    else
        leases_take_job(request, JOB_CONTENT, submit);
}

/* Going back: to the whole of an old revision, or on one save alone. */
#include "admin/routes/saving/save.h"
#include "base/text.h"
#include "content/pack.h"
#include "protocol/info.h"

/* An old pack waits for its turn in the request's body, as an upload does. This adds the one that
 * was just read, and then a NUL. False, having refused the request, if there is no room. */
static bool hold_pack(struct request *request) {
    const char *pack = request->query_task.answer.rows.at->record.revision.pack;
    if (!body_add(request, pack, strlen(pack) + 1)) return false;
    answer_free(&request->query_task.answer);
    return true;
}

static cJSON *parse_held(struct save *save, const char *text) {
    cJSON *pack = json_parse(text, strlen(text), NULL);
    if (!pack) refuse(&save->edit.refusal, REASON_INTERNAL, "That revision cannot be read.");
    return pack;
}

/* ---- Restoring ---- */

static cJSON *draft_restored(struct save *save, const struct catalogue *present) {
    cJSON *pack = parse_held(save, save->request->body.bytes);
    if (pack) pack_keep_omitted(pack, present->pack);
    return pack;
}

static void reply_discards(struct request *request) {
    write_array(&request->writer, "discards");
    EACH(const struct answer_row, row, request->query_task.answer.rows)
        write_answer_row(&request->writer, QUERY_REVISION_AUTHORS, row);
    write_array_end(&request->writer);
    write_object_end(&request->writer);
    reply_ok(request);
}

static void ask_discards(struct request *request) {
    request->query_task.query =
        (struct query){QUERY_REVISION_AUTHORS, .revision = strtoll(request->id, NULL, 10)};
    query_ask(request, reply_discards);
}

static void restore(struct request *request) {
    body_drop(request);
    if (!hold_pack(request)) return;
    save_start(request, (struct save_kind){draft_restored, etag_of_pack, SENT_PACK, ask_discards},
               NULL);
}

void handle_restore_revision(struct request *request) {
    query_revision(request, restore);
}

/* ---- Undoing ---- */

static cJSON *draft_undone(struct save *save, const struct catalogue *present) {
    const char *text = save->request->body.bytes,
               *choice = json_text(save->options, "on_conflict", NULL);
    cJSON *after = parse_held(save, text), *before = parse_held(save, text + strlen(text) + 1);
    struct content_undo undo = {before, after, present->pack, text_equal(choice, "overwrite")};
    cJSON *pack = before && after ? content_undo_draft(&undo) : NULL;
    cJSON_Delete(before);
    cJSON_Delete(after);
    if (choice || !undo.conflict_count) {
        cJSON_Delete(undo.conflicts);
        return pack;
    }
    cJSON_Delete(pack);
    save->refusal_extra = undo.conflicts;
    save->refusal_extra_name = "conflicts";
    refuse(&save->edit.refusal, REASON_STALE,
           "Later saves changed %zu thing%s that this one did too, so nothing was saved. Set "
           "on_conflict to \"keep\" or \"overwrite\".",
           undo.conflict_count, undo.conflict_count == 1 ? "" : "s");
    return NULL;
}

static void undo_with_both(struct request *request) {
    if (!hold_pack(request)) return;
    cJSON *options = cJSON_CreateObject();
    const char *choice = request_parameter(request, "on_conflict");
    if (choice) cJSON_AddStringToObject(options, "on_conflict", choice);
    save_start(request, (struct save_kind){draft_undone, etag_of_pack, SENT_NOTHING}, options);
}

static void read_the_one_before(struct request *request) {
    int64_t number = request->query_task.query.revision;
    body_drop(request);
    if (number == 0)
        reply_error(request, REASON_NOT_FOUND, "Revision 0 is not a save.");
    else if (hold_pack(request))
        query_revision_numbered(request, number - 1, undo_with_both);
}

void handle_undo_revision(struct request *request) {
    const char *choice = request_parameter(request, "on_conflict");
    if (choice && !text_equal(choice, "keep") && !text_equal(choice, "overwrite"))
        reply_error(request, REASON_BAD_REQUEST, "on_conflict must be keep or overwrite.");
    else
        query_revision(request, read_the_one_before);
}

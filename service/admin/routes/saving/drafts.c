/* The routes that save content, and the pack that each would make. Drafts run on a worker. */
#include "admin/routes/saving/save.h"
#include "base/text.h"
#include "content/pack.h"
#include "json/tree.h"

enum { CONFLICTS_LISTED_MAX = 200 };

/* Sets save->body. */
static bool read_body(struct save *save, const struct catalogue *present) {
    const struct buffer *text = &save->request->body;
    struct json_error error;
    save->body = import_parse_json(text->size ? text->bytes : "", text->size,
                                   import_values_max(present->pack), &error);
    if (cJSON_IsObject(save->body)) return true;
    return refuse(&save->edit.refusal,
                  error.too_many_values ? REASON_TOO_LARGE : REASON_BAD_REQUEST, "%s",
                  save->body ? "The body must be a JSON object." : error.message);
}

static cJSON *take_body(struct save *save) {
    cJSON *body = save->body;
    save->body = NULL;
    return body;
}

/* An export carries its pictures, which belong in the database and not in the pack. */
static bool take_icons(struct save *save) {
    cJSON *icons = cJSON_DetachItemFromObjectCaseSensitive(save->body, "icons");
    if (!icons) return true;
    cJSON *carrier = pack_empty();
    cJSON_AddItemToObject(carrier, "icons", icons);
    char *text = json_print(carrier);
    cJSON_Delete(carrier);
    save->import = import_read(text, strlen(text), NULL, NULL);
    free(text);
    if (save->import->pack) return true;
    const struct import_note *first = save->import->errors.kept.at;
    return refuse(&save->edit.refusal, REASON_INVALID_CONTENT, "%s: %s", first->path,
                  first->message);
}

static cJSON *draft_whole(struct save *save, const struct catalogue *present) {
    if (!read_body(save, present) || !take_icons(save)) return NULL;
    pack_keep_omitted(save->body, present->pack);
    return take_body(save);
}

void handle_put_content(struct request *request) {
    save_start(request, (struct save_kind){draft_whole, etag_of_pack, SENT_PACK}, NULL);
}

static bool same(const cJSON *expected, const cJSON *current) {
    return current ? tree_equal(expected, current) : cJSON_IsNull(expected);
}

static void add_conflict(cJSON *conflicts, const char *part, const char *id, const cJSON *current) {
    cJSON *conflict = tree_append(conflicts);
    cJSON_AddStringToObject(conflict, "collection", part);
    if (id) cJSON_AddStringToObject(conflict, "id", id);
    cJSON_AddItemToObject(conflict, "current", current ? tree_copy(current) : cJSON_CreateNull());
}

static void find_conflicts(cJSON *conflicts, const cJSON *expected, enum collection collection,
                           const struct catalogue *present) {
    size_t found = 0;
    JSON_EACH(one, expected) {
        const struct definition *definition = catalogue_find(present, collection, one->string);
        if (same(one, definition ? definition->source : NULL)) continue;
        /* A built-in definition is absent from the pack that the sender read. */
        const cJSON *current =
            definition ? pack_find(present->pack, collection, one->string) : NULL;
        if (same(one, current)) continue;
        add_conflict(conflicts, collection_names[collection], one->string, current);
        if (++found == CONFLICTS_LISTED_MAX) return;
    }
}

static bool is_setting(const char *name) {
    return text_equal(name, "rules") || text_equal(name, "encumbrance");
}

static bool expectations_hold(struct save *save, const cJSON *expect,
                              const struct catalogue *present) {
    struct refusal *refusal = &save->edit.refusal;
    if (expect && !cJSON_IsObject(expect))
        return refuse(refusal, REASON_BAD_REQUEST, "expect must be an object.");
    cJSON *conflicts = save->refusal_extra = cJSON_CreateArray();
    save->refusal_extra_name = "conflicts";
    JSON_EACH(part, expect) {
        int collection = text_index(collection_names, COLLECTION_COUNT, part->string);
        const cJSON *current = json_get(present->pack, part->string);
        if (collection >= 0 && cJSON_IsObject(part))
            find_conflicts(conflicts, part, (enum collection)collection, present);
        else if (!is_setting(part->string))
            return refuse(
                refusal, REASON_BAD_REQUEST,
                "expect.%s must be rules, encumbrance, or a collection's definitions by id.",
                part->string);
        else if (!same(part, current) && (current || part->child))
            add_conflict(conflicts, part->string, NULL, current);
    }
    if (conflicts->child)
        return refuse(refusal, REASON_STALE,
                      "Some of it has changed since it was read, so nothing was saved.");
    cJSON_Delete(conflicts);
    save->refusal_extra = NULL;
    return true;
}

static cJSON *draft_patched(struct save *save, const struct catalogue *present) {
    if (!read_body(save, present) || !take_icons(save)) return NULL;
    cJSON *expect = cJSON_DetachItemFromObjectCaseSensitive(save->body, "expect");
    bool fresh = expectations_hold(save, expect, present);
    cJSON_Delete(expect);
    return fresh ? pack_merged_taking(present->pack, take_body(save)) : NULL;
}

void handle_patch_content(struct request *request) {
    save_start(request, (struct save_kind){draft_patched, etag_of_pack, SENT_PATCH}, NULL);
}

static cJSON *draft_rules(struct save *save, const struct catalogue *present) {
    if (!read_body(save, present)) return NULL;
    JSON_EACH(part, save->body) {
        if (is_setting(part->string)) continue;
        refuse(&save->edit.refusal, REASON_BAD_REQUEST,
               "The body is {\"rules\": {...}, \"encumbrance\": [...]}, and has no \"%s\".",
               part->string);
        return NULL;
    }
    return pack_merged_taking(present->pack, take_body(save));
}

void handle_put_rules(struct request *request) {
    save_start(request, (struct save_kind){draft_rules, etag_of_rules, SENT_PATCH}, NULL);
}

static cJSON *draft_definition(struct save *save, const struct catalogue *present) {
    const struct request *request = save->request;
    if (!read_body(save, present)) return NULL;
    if (!json_get(save->body, "id")) {
        cJSON *id = cJSON_AddStringToObject(save->body, "id", request->id);
        cJSON_InsertItemInArray(save->body, 0, cJSON_DetachItemViaPointer(save->body, id));
    }
    if (!text_equal(json_text(save->body, "id", NULL), request->id)) {
        refuse(&save->edit.refusal, REASON_BAD_REQUEST,
               "The body's id must be the one in the address, \"%s\", or be left out.",
               request->id);
        return NULL;
    }
    cJSON *patch = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(patch, collection_names[request->collection]),
                         take_body(save));
    return pack_merged_taking(present->pack, patch);
}

void handle_put_definition(struct request *request) {
    save_start(request, (struct save_kind){draft_definition, etag_of_definition, SENT_DEFINITION},
               NULL);
}

static bool can_be_archived(struct save *save, const struct catalogue *present) {
    const struct request *request = save->request;
    struct refusal *refusal = &save->edit.refusal;
    const struct definition *found = catalogue_find(present, request->collection, request->id);
    if (!found) return content_refuse_missing(request, refusal);
    if (!pack_find(present->pack, request->collection, request->id))
        return refuse(refusal, REASON_IN_USE, "\"%s\" is built in.", request->id);
    if (found->archived) return true;

    cJSON *references = pack_references(present->pack, request->collection, request->id);
    if (!references->child) {
        cJSON_Delete(references);
        return true;
    }
    save->refusal_extra = references;
    save->refusal_extra_name = "references";
    return refuse(refusal, REASON_IN_USE, "Other content refers to \"%s\", first at %s.",
                  request->id, json_text(references->child, "path", ""));
}

static cJSON *draft_archived(struct save *save, const struct catalogue *present) {
    if (!can_be_archived(save, present)) return NULL;
    cJSON *pack = tree_copy(present->pack);
    pack_archive(pack, save->request->collection, save->request->id);
    return pack;
}

void handle_archive_definition(struct request *request) {
    save_start(request, (struct save_kind){draft_archived, etag_of_definition, SENT_DEFINITION},
               NULL);
}

/* With no read_companion, a file can name only what was sent with it, and never one of ours. */
static struct import *read_upload(const struct request *request, const cJSON *options,
                                  const cJSON *present) {
    const struct buffer *body = &request->body;
    if (!request->multipart.file_count)
        return import_read(body->size ? body->bytes : "", body->size, options, present);
    struct import_file *files = multipart_files(request);
    struct import_source source = {.files = {files, request->multipart.file_count}};
    struct import *import = import_read_files(&source, options, present);
    free(files);
    return import;
}

static cJSON *draft_imported(struct save *save, const struct catalogue *present) {
    import_free(save->import);
    save->import = read_upload(save->request, save->options, present->pack);
    cJSON *patch = save->import->pack;
    save->import->pack = NULL;
    if (patch) return pack_merged_taking(present->pack, patch);
    size_t total = save->import->errors.total;
    refuse(&save->edit.refusal, REASON_INVALID_CONTENT,
           "The file has %zu error%s, so nothing was imported.", total, total == 1 ? "" : "s");
    return NULL;
}

static enum MHD_Result add_option(void *options, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
    (void)kind;
    if (!text_equal(name, "dry_run")) import_set_option(options, name, value ? value : "");
    return MHD_YES;
}

void handle_import_file(struct request *request) {
    cJSON *options = cJSON_CreateObject();
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, add_option, options);
    save_start(request, (struct save_kind){draft_imported, etag_of_pack, SENT_FILE}, options);
}

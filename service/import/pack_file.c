/* A content pack as a file to import. */
#include "import/job.h"

#include <sodium.h>

bool pack_file_recognise(const cJSON *json) {
    if (cJSON_IsNumber(json_get(json, "format")) || json_get(json, "rules") ||
        cJSON_IsArray(json_get(json, "encumbrance")))
        return true;
    for (size_t i = 0; i < COLLECTION_COUNT; i++)
        if (i != COLLECTION_ITEMS && cJSON_IsArray(json_get(json, collection_names[i])))
            return true;
    return false;
}

static bool is_table(const cJSON *json) {
    static const char *const members[] = {"weight",  "item", "table", "count",
                                          "charges", "vars", "when",  "actions"};
    const cJSON *rows = json_get(json, "rows");
    if (!json_get(json, "id") || !cJSON_IsArray(rows)) return false;
    JSON_EACH(row, rows) {
        bool fits = cJSON_IsObject(row) && !row->child;
        JSON_EACH(member, row) fits |= text_index(members, COUNT_OF(members), member->string) >= 0;
        if (!fits || json_get(row, "id") || json_get(row, "name")) return false;
    }
    return true;
}

cJSON *pack_file_wrap_tables(cJSON *json) {
    cJSON *list = cJSON_IsArray(json) ? json : json_get(json, "data");
    bool one = is_table(json);
    if (!one && !(cJSON_IsArray(list) && is_table(list->child))) return json;
    cJSON *pack = pack_empty();
    if (one) {
        cJSON_AddItemToArray(tree_array(pack, "tables"), json);
    } else if (list == json) {
        tree_set(pack, "tables", json);
    } else {
        tree_set(pack, "tables", cJSON_DetachItemViaPointer(json, list));
        cJSON_Delete(json);
    }
    return pack;
}

void *import_decode_base64(struct arena *arena, const char *text, size_t *size) {
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        if (text[i] & 0x80) return NULL; /* libsodium 1.0.18 lets these through. */
    unsigned char *bytes = arena_alloc(arena, length + 1);
    int failed = sodium_base642bin(bytes, length, text, length, " \t\r\n", size, NULL,
                                   sodium_base64_VARIANT_ORIGINAL);
    return failed ? NULL : bytes;
}

static void read_icon(struct import_job *job, const cJSON *icon) {
    static const char scheme[] = "data:", marker[] = ";base64,";
    const char *url = cJSON_IsString(icon) ? icon->valuestring : "", *data = strstr(url, marker);
    struct icon_file file = {.id = arena_text(job->arena, icon->string)};
    if (data && text_starts_with(url, scheme)) {
        url += strlen(scheme);
        file.media_type = arena_format(job->arena, "%.*s", (int)(data - url), url);
        file.bytes = import_decode_base64(job->arena, data + strlen(marker), &file.size);
    }
    if (file.bytes)
        VEC_PUSH(job->import->icons, file);
    else
        job_error(job, AT(.path = arena_format(job->arena, "icons.%s", file.id)),
                  "An icon must be written as \"data:image/png;base64,...\".");
}

/* A merge would let the later of two definitions win in silence. */
static void check_ids(struct import_job *job, const char *collection) {
    struct map seen = {0};
    size_t index = 0;
    JSON_EACH(definition, json_get(job->pack, collection)) {
        const char *id = json_text(definition, "id", NULL);
        if (map_get(&seen, id))
            job_error(job, AT(.path = arena_format(job->arena, "%s[%zu].id", collection, index)),
                      "The id %s is used twice.", job_quote(job, id));
        if (id) map_put(&seen, id, (void *)definition);
        index++;
    }
    map_free(&seen);
}

void pack_file_import(struct import_job *job, cJSON *json) {
    const cJSON *icons = json_get(json, "icons");
    if (cJSON_IsObject(icons))
        JSON_EACH(icon, icons) read_icon(job, icon);
    else if (icons)
        job_error(job, AT(.path = "icons"), "Icons must be an object, from id to picture.");
    tree_set(json, "icons", NULL);

    tree_set(job->pack, "format", NULL);
    for (cJSON *member; (member = cJSON_DetachItemFromArray(json, 0));)
        cJSON_AddItemToObject(job->pack, member->string, member);
    if (!json_get(job->pack, "format")) cJSON_AddNumberToObject(job->pack, "format", 1);
    for (size_t i = 0; i < COLLECTION_COUNT; i++) check_ids(job, collection_names[i]);
}

/* The content that a server starts with. */
#include "content/pack.h"
#include "editing/edit.h"
#include "store/store.h"
#include "json/writer.h"

static struct catalogue *compile_text(const char *text, int64_t revision,
                                      const struct compiler_config *options,
                                      struct problems *problems) {
    struct json_error error;
    cJSON *pack = json_parse(text, strlen(text), &error);
    if (pack) return catalogue_compile(pack, revision, options, problems);
    problems_add(problems, "", "%s", error.message);
    return NULL;
}

static bool commit_first(struct store *store, const struct catalogue *catalogue, int64_t now_ms) {
    cJSON *empty = pack_empty(), *diff = pack_diff(empty, catalogue->pack);
    struct buffer changes = {0};
    content_changes_write(&changes, diff);
    char *pack = json_print(catalogue->pack);

    struct records records = {0};
    struct revision_record revision = {.number = catalogue->revision,
                                       .at_ms = now_ms,
                                       .author = "first run",
                                       .changes = buffer_text(&changes),
                                       .pack = pack};
    records_add(&records, &(struct record){.kind = RECORD_REVISION, .revision = revision});
    bool committed = store_commit(store, &records);

    records_free(&records);
    free(pack);
    buffer_free(&changes);
    cJSON_Delete(diff);
    cJSON_Delete(empty);
    return committed;
}

struct catalogue *content_load(struct store *store, const char *first_pack, int64_t now_ms,
                               const struct compiler_config *options, bool *seeded,
                               struct problems *problems) {
    struct records saved = {0};
    struct catalogue *catalogue = NULL;
    *seeded = false;
    if (!store_load_content(store, &saved)) {
        problems_add(problems, "", "%s", store_error(store));
    } else if (saved.list.count) {
        const struct revision_record *newest = &saved.list.at[0].revision;
        catalogue = compile_text(newest->pack, newest->number, options, problems);
    } else if (!first_pack) {
        catalogue = catalogue_compile(pack_empty(), 0, options, problems);
    } else {
        catalogue = compile_text(first_pack, 1, options, problems);
        *seeded = catalogue && commit_first(store, catalogue, now_ms);
        if (catalogue && !*seeded) {
            problems_add(problems, "", "%s", store_error(store));
            catalogue_free(catalogue);
            catalogue = NULL;
        }
    }
    records_free(&saved);
    return catalogue;
}

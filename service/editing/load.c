/* The content that a server starts with. */
#include "content/pack.h"
#include "editing/edit.h"
#include "store/leases.h"
#include "json/writer.h"

struct catalogue *content_compile_text(const char *text, int64_t revision,
                                       const struct compiler_config *options,
                                       struct problems *problems) {
    struct json_error error;
    cJSON *pack = json_parse(text, strlen(text), &error);
    if (pack) return catalogue_compile(pack, revision, options, problems);
    problems_add(problems, "", "%s", error.message);
    return NULL;
}

static void add_first_revision(struct records *records, const struct catalogue *catalogue,
                               int64_t now_ms) {
    cJSON *empty = pack_empty(), *diff = pack_diff(empty, catalogue->pack);
    struct buffer changes = {0};
    content_changes_write(&changes, diff);
    char *pack = json_print(catalogue->pack);

    struct revision_record revision = {.number = catalogue->revision,
                                       .at_ms = now_ms,
                                       .author = "first run",
                                       .changes = buffer_text(&changes),
                                       .pack = pack};
    records_add(records, &(struct record){.kind = RECORD_REVISION, .revision = revision});

    free(pack);
    buffer_free(&changes);
    cJSON_Delete(diff);
    cJSON_Delete(empty);
}

/* While the game is new, another node may be seeding it. Then this waits for the lease, and appends
 * its release. */
static bool load_newest(struct store *store, bool would_seed, struct records *saved,
                        struct records *release) {
    if (!store_load_content(store, saved)) return false;
    bool is_new = !saved->list.count || saved->list.at->revision.number == 1;
    if (!is_new || !would_seed || !store_node(store)) return true;
    records_clear(saved);
    return store_await_job(store, JOB_CONTENT, release) && store_load_content(store, saved);
}

struct catalogue *content_load(struct store *store, const char *first_pack, int64_t now_ms,
                               const struct compiler_config *options, bool *seeded,
                               struct problems *problems) {
    struct records saved = {0}, changes = {0};
    struct catalogue *catalogue = NULL;
    bool sound = load_newest(store, first_pack, &saved, &changes);
    *seeded = false;
    if (sound && saved.list.count) {
        const struct revision_record *newest = &saved.list.at[0].revision;
        catalogue = content_compile_text(newest->pack, newest->number, options, problems);
    } else if (sound && !first_pack) {
        catalogue = catalogue_compile(pack_empty(), 0, options, problems);
    } else if (sound) {
        catalogue = content_compile_text(first_pack, 1, options, problems);
        *seeded = catalogue;
        records_clear(&changes); /* The caller releases the lease. */
        if (catalogue) add_first_revision(&changes, catalogue, now_ms);
    }
    if (!sound || (changes.list.count && !store_commit(store, &changes))) {
        problems_add(problems, "", "%s", store_error(store));
        if (catalogue) catalogue_free(catalogue);
        catalogue = NULL;
        *seeded = false;
    }
    records_free(&saved);
    records_free(&changes);
    return catalogue;
}

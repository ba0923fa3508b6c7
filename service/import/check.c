#include "import/check.h"

#include "base/schema.h"
#include "import/tree.h"

/* Rewrites items[3].use as items[rope].use: a place in the merged pack means nothing to its author.
 * For an item from a sheet, it finds the cell instead. */
static struct import_note locate(struct import_job *job, const cJSON *pack, const char *path) {
    const struct origins *origins = job->import->origins;
    const char *named = "";
    const cJSON *value = pack;
    while (*path) {
        size_t size = strcspn(path + 1, ".[") + 1;
        const char *step = arena_format(job->arena, "%.*s", (int)size, path);
        path += size;
        value = *step == '[' ? cJSON_GetArrayItem(value, (int)strtol(step + 1, NULL, 10))
                             : json_get(value, step + (*step == '.'));
        const char *id = *step == '[' ? json_text(value, "id", NULL) : NULL;
        const size_t *row = text_equal(named, "items") ? map_get(&origins->rows_by_item, id) : NULL;
        if (row) {
            const char *member = path + (*path == '.');
            member = arena_format(job->arena, "%.*s", (int)strcspn(member, ".["), member);
            return AT(.row = *row, .column = map_get(&origins->headers_by_field, member));
        }
        named = arena_format(job->arena, id ? "%s[%s]" : "%s%s", named, id ? id : step);
    }
    return AT(.path = named);
}

static void add_problems(struct import_job *job, const cJSON *pack, struct problems *problems) {
    EACH(const struct problem, problem, problems->kept)
        job_error(job, locate(job, pack, problem->path), "%s", problem->message);
    job->import->errors.total += problems->total - problems->kept.count;
    problems_free(problems);
}

/* Whether json_parse() would take it back once saved. */
static bool can_be_saved(const cJSON *value, int depth) {
    if (cJSON_IsNumber(value)) return isfinite(value->valuedouble);
    if (tree_is_container(value) && depth >= JSON_DEPTH_MAX) return false;
    JSON_EACH(member, value)
        if (!can_be_saved(member, depth + 1)) return false;
    return true;
}

void import_check_schema(struct import_job *job) {
    if (!can_be_saved(job->pack, 0)) {
        job_error(job, WHOLE_FILE, "A value is too large or nested too deeply.");
        return;
    }
    struct problems problems = {0};
    schema_check(schema_find("content.schema.json"), job->pack, "", &problems);
    add_problems(job, job->pack, &problems);
}

static cJSON *merged(const cJSON *present, const cJSON *patch) {
    cJSON *pack = present ? tree_copy(present) : pack_empty();
    pack_merge(pack, patch);
    return pack;
}

bool import_check(struct import *import, const cJSON *present) {
    if (!import->pack) return import->errors.total == 0;
    struct problems problems = {0};
    struct catalogue *catalogue = catalogue_compile(merged(present, import->pack), 0,
                                                    &(struct compile_options){0}, &problems);
    if (catalogue) {
        catalogue_free(catalogue);
        problems_free(&problems);
        return true;
    }
    cJSON *pack = merged(present, import->pack);
    add_problems(&(struct import_job){.import = import, .arena = &import->arena}, pack, &problems);
    cJSON_Delete(pack);
    cJSON_Delete(import->pack);
    import->pack = NULL;
    return false;
}

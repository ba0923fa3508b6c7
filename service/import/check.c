/* Faults in the pack that an import made, told in the terms of the file that it came from. */
#include "import/job.h"

/* The cell that gave what `path` leads to, within the definition `id`, which starts at `row`. */
static struct import_note locate_cell(struct import_job *job, const char *id, size_t row,
                                      const char *path) {
    const struct cell_origins *origins = job->import->cell_origins;
    path += *path == '.';
    size_t size = strcspn(path, ".");
    const size_t *inner =
        map_get(&origins->rows_by_id, arena_format(job->arena, "%s %.*s", id, (int)size, path));
    if (inner) path += size + (path[size] == '.');

    char *member = arena_format(job->arena, "%.*s", (int)strcspn(path, "["), path);
    for (char *dot; !map_get(&origins->headers_by_field, member) && (dot = strrchr(member, '.'));)
        *dot = '\0';
    return AT(.row = inner ? *inner : row, .column = map_get(&origins->headers_by_field, member));
}

/* Rewrites items[3].use as items[rope].use: a place in the merged pack means nothing to its author.
 * For what came from a sheet, it finds the cell instead. */
static struct import_note locate(struct import_job *job, const cJSON *pack, const char *path) {
    const struct cell_origins *cell_origins = job->import->cell_origins;
    const char *named = "";
    const cJSON *value = pack;
    while (*path) {
        size_t size = strcspn(path + 1, ".[") + 1;
        const char *step = arena_format(job->arena, "%.*s", (int)size, path);
        path += size;
        value = *step == '[' ? cJSON_GetArrayItem(value, (int)strtol(step + 1, NULL, 10))
                             : json_get(value, step + (*step == '.'));
        const char *id = *step == '[' ? json_text(value, "id", NULL) : NULL;
        const size_t *row = text_equal(named, cell_origins->collection)
                                ? map_get(&cell_origins->rows_by_id, id)
                                : NULL;
        if (row) return locate_cell(job, id, *row, path);
        char excerpt[EXCERPT_SIZE];
        named = arena_format(job->arena, id ? "%s[%s]" : "%s%s", named,
                             id ? text_excerpt(excerpt, id) : step);
    }
    return AT(.path = named);
}

void import_explain(struct import *import, const cJSON *merged, const struct problems *problems) {
    struct import_job job = {.import = import, .arena = &import->arena};
    EACH(const struct problem, problem, problems->kept)
        job_error(&job, locate(&job, merged, problem->path), "%s", problem->message);
    import->errors.total += problems->total - problems->kept.count;
}

void import_check_schema(struct import_job *job) {
    struct problems problems = {0};
    pack_check_schema(job->pack, &problems);
    import_explain(job->import, job->pack, &problems);
    problems_free(&problems);
}

bool import_check(struct import *import, const cJSON *present) {
    if (!import->pack) return import->errors.total == 0;
    struct problems problems = {0};
    struct catalogue *catalogue =
        catalogue_compile(pack_merged_taking(present, tree_copy(import->pack)), 0, NULL, &problems);
    if (!catalogue) {
        cJSON *pack = pack_merged_taking(present, import->pack);
        import->pack = NULL;
        import_explain(import, pack, &problems);
        cJSON_Delete(pack);
    }
    catalogue_free(catalogue);
    problems_free(&problems);
    return import->pack != NULL;
}

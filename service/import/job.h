/* One import under way: what every reader is given, and where it puts what it finds. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "content/pack.h"
#include "import/import.h"
#include "json/tree.h"

/* Of a column, a layer or a class, whose name is repeated for each row or entity. */
enum { IMPORT_NAME_BYTES_MAX = 200 };

struct import_job {
    struct import *import;
    struct arena *arena;
    const cJSON *options, *present;
    struct map present_by_id[COLLECTION_COUNT];
    cJSON *pack, *report;
    struct tree_size made; /* For job_count(). */
    size_t values_max;
};

/* Which cell of a sheet each value came from. */
struct cell_origins {
    struct map rows_by_item;     /* Of size_t. */
    struct map headers_by_field; /* Of char. */
};

/* Where a note applies. A missing `path` is made from the row and column. */
#define AT(...) ((struct import_note){__VA_ARGS__})
#define WHOLE_FILE AT(0)

PRINTF_LIKE(3)
void job_error(struct import_job *job, struct import_note at, const char *format, ...);
PRINTF_LIKE(3)
void job_warn(struct import_job *job, struct import_note at, const char *format, ...);

static inline bool job_failed(const struct import_job *job) {
    return job->import->errors.total > 0;
}

/* A small file can stand for a great deal: a column's name is repeated in each row, and a layer may
 * be compressed. So readers count what they make, and stop once it is more than a pack that is sent
 * whole could have. This is false from then on, and has added an error. */
bool job_count(struct import_job *job, struct tree_size more);

static inline bool job_full(const struct import_job *job) {
    return job->made.values > job->values_max || job->made.bytes > IMPORT_BYTES_MAX;
}

/* `text` in quotes, on one line and cut short if it is long, for a message. */
const char *job_quote(struct import_job *job, const char *text);

/* Adds a definition to the result, and takes it. */
void job_add(struct import_job *job, enum collection collection, cJSON *definition);

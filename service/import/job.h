/* One import under way: what every reader is given, where it puts what it finds, and what the
 * readers share. */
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
    struct files *files;
    const struct import_file *file; /* The one to import. */
    const char *filename;           /* Its name, which may be empty. */
    cJSON *pack, *report;
    struct tree_size made; /* For job_count(). */
    size_t values_max;
    size_t differing_count, conflict_count; /* Of a sheet: definitions, and fields. */
};

/* Which cell of a sheet each value came from. */
struct cell_origins {
    const char *collection;      /* NULL if the file is no sheet. */
    struct map rows_by_id;       /* Of size_t. A table's rows are there too, as "ID rows[3]". */
    struct map headers_by_field; /* Of char, by a path such as "name" or "vars.wear". */
};

/* Where a note applies. A missing `path` is made from the row and column. */
#define AT(...) ((struct import_note){__VA_ARGS__})
#define WHOLE_FILE AT(0)

PRINTF_LIKE(4)
void job_note(struct import_job *job, struct import_notes *notes, struct import_note note,
              const char *format, ...);
#define job_error(job, at, ...) job_note(job, &(job)->import->errors, at, __VA_ARGS__)
#define job_warn(job, at, ...) job_note(job, &(job)->import->warnings, at, __VA_ARGS__)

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

/* ---- options.c ---- */
/* Adds an error for each option with an unknown name or an impossible value. */
void import_options_check(struct import_job *job, const cJSON *options);

/* These are for options that passed the check. */
double import_option_number(const cJSON *options, const char *name, double otherwise);
/* The value of `name[key]`, in any spelling of the key, or NULL. */
const char *import_option_for(const cJSON *options, const char *name, const char *key);

/* ---- encoding.c ---- */
/* Fills `text`, without a byte-order mark, and returns the encoding that it was read in: `wanted`,
 * or if that is NULL the one that the bytes show. NULL, with `error`, if they are not such text. */
const char *encoding_decode(const void *bytes, size_t size, const char *wanted, struct buffer *text,
                            struct json_error *error);

/* What is assumed of bytes that are not Unicode. */
#define ENCODING_FALLBACK "Windows-1252"

/* ---- formats.c ---- */
/* Tells what job->file is, and has the reader of that format import it. */
void formats_read(struct import_job *job);

/* ---- foreign.c ---- */
/* Whether text that is no map starts as JSON does, and not as CSV. */
bool foreign_looks_like_json(const char *start);
/* Adds an error, and is true, if the very start of such text shows that it is no sheet. */
bool foreign_refuse_text(struct import_job *job, const char *start);
/* Whether the name is that of a kind of text that is no sheet, such as items.lua. */
bool foreign_extension(const char *filename);
/* These are for what has proved to be no sheet. Each adds an error that says what it is instead.
 * JSON `has_rows` if the options could have it read all the same. */
void foreign_refuse_other_text(struct import_job *job, const char *text);
void foreign_refuse_json(struct import_job *job, const cJSON *json, bool has_rows);
/* Each is the refusal of a kind of file that it knows, or else NULL. */
const char *foreign_json(const cJSON *json);
const char *foreign_binary(const void *bytes, size_t size);

#define FOREIGN_WHAT_IS_READ                                                                       \
    "Latch reads sheets (.xlsx, CSV, JSON), maps (Tiled, LDtk, glTF) and content packs."

/* ---- pack_file.c ---- */
bool pack_file_recognise(const cJSON *json);
/* A table or a list of them, as the API gives them, would pass for a sheet of items. This makes a
 * pack of those, and gives anything else back as it is. */
cJSON *pack_file_wrap_tables(cJSON *json);
/* Moves the definitions out of `json` into the result, and decodes the icons. */
void pack_file_import(struct import_job *job, cJSON *json);

/* The bytes that `text` spells in base64, or NULL. Whitespace is passed over. */
void *import_decode_base64(struct arena *arena, const char *text, size_t *size);

/* ---- check.c ---- */
/* Adds an error for each way in which the result breaks the content schema. */
void import_check_schema(struct import_job *job);

/* ---- spelling.c ---- */
/* Without case, spaces or punctuation. */
char *spelling_fold(struct arena *arena, const char *name);
bool spelling_same(const char *a, const char *b);
/* The position of `name` in `choices`, which has a space between each, or -1. */
int spelling_rank(const char *name, const char *choices);

static inline bool spelling_among(const char *name, const char *choices) {
    return spelling_rank(name, choices) >= 0;
}

/* Whether any word of `name` is among `choices`. Words end at punctuation, digits and capitals. */
bool spelling_has_word(const char *name, const char *choices);

bool spelling_is_id(const char *text);
/* `text` if it is an id. Otherwise accents go and other characters become `_`; may be empty. */
char *spelling_id(struct arena *arena, const char *text);
/* The same in snake_case: SecretWall gives secret_wall. */
char *spelling_snake_id(struct arena *arena, const char *text);

/* A copy of `size` bytes without the spaces, no-break ones included, at either end. */
char *spelling_trim(struct arena *arena, const char *text, size_t size);
/* Whether spelling_trim() would change it. */
bool spelling_padded(const char *text);

/* "maps/cellar.tmj" gives "cellar". */
char *spelling_file_stem(struct arena *arena, const char *path);

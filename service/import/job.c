#include "import/job.h"

#include <ctype.h>

enum { QUOTE_BYTES_MAX = 80, MESSAGE_BYTES_MAX = 2048 };

const char *job_quote(struct import_job *job, const char *text) {
    char start[QUOTE_BYTES_MAX];
    text_copy(start, sizeof start, text);
    for (char *at = start; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = ' ';
    return arena_format(job->arena, "\"%s%s\"", start, text[strlen(start)] ? "…" : "");
}

static const char *path_of(struct import_job *job, const struct import_note *note) {
    if (note->path) return arena_text(job->arena, note->path);
    const char *row = note->row ? arena_format(job->arena, "row %zu", note->row) : "";
    if (!note->column) return row;
    return arena_format(job->arena, "%s%scolumn %s", row, note->row ? ", " : "",
                        job_quote(job, note->column));
}

void job_note(struct import_job *job, struct import_notes *notes, struct import_note note,
              const char *format, ...) {
    if (notes->total++ >= IMPORT_NOTES_KEPT_MAX) return;
    note.path = path_of(job, &note);
    char excerpt[EXCERPT_SIZE], message[MESSAGE_BYTES_MAX];
    note.column = arena_text(job->arena, text_excerpt(excerpt, note.column));
    note.option = arena_text(job->arena, text_excerpt(excerpt, note.option));
    va_list arguments;
    va_start(arguments, format);
    text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    note.message = arena_text(job->arena, message);
    VEC_PUSH(notes->kept, note);
}

bool job_count(struct import_job *job, struct tree_size more) {
    if (job_full(job)) return false;
    job->made.values += more.values;
    job->made.bytes += more.bytes;
    if (!job_full(job)) return true;
    job_error(job, WHOLE_FILE,
              "The file comes to more than %zu values, or %d MiB of text. Split it.",
              job->values_max, IMPORT_BYTES_MAX >> 20);
    return false;
}

void job_add(struct import_job *job, enum collection collection, cJSON *definition) {
    cJSON_AddItemToArray(tree_array(job->pack, collection_names[collection]), definition);
}

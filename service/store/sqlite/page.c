/* Lists in pages. A cursor is a letter for the kind of query, then the last key in hexadecimal. */
#include "store/sqlite/reading.h"

#include <sodium.h>

static char cursor_letter(const struct query *query) {
    return (char)('g' + query->kind);
}

bool refuse_cursor(struct reading *reading) {
    return refuse(&reading->answer->refusal, REASON_BAD_REQUEST,
                  "`after` is not a cursor that this list gave.");
}

char *page_start(struct reading *reading) {
    const char *cursor = reading->query->after;
    if (!cursor) return NULL;
    size_t size = strlen(cursor);
    char *key = mem_alloc(size + 1);
    if (size > 1 && cursor[0] == cursor_letter(reading->query) &&
        sodium_hex2bin((unsigned char *)key, size, cursor + 1, size - 1, NULL, NULL, NULL) == 0)
        return key;
    free(key);
    refuse_cursor(reading);
    return NULL;
}

void page_write(struct reading *reading, sqlite3_stmt *rows) {
    struct buffer cursor = {0};
    int count = 0;
    write_array(reading->writer, "data");
    while (database_row(reading->database, rows) && ++count <= reading->limit) {
        write_raw(reading->writer, NULL, column_text(rows, 1));
        if (count < reading->limit) continue;
        buffer_add_byte(&cursor, cursor_letter(reading->query));
        for (const char *key = column_text(rows, 0); *key; key++)
            buffer_format(&cursor, "%02x", (unsigned char)*key);
    }
    sqlite3_reset(rows);
    write_array_end(reading->writer);
    write_text(reading->writer, "next", count > reading->limit ? buffer_text(&cursor) : NULL);
    buffer_free(&cursor);
}

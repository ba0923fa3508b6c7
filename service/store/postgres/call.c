#include "store/postgres/call.h"

#include <endian.h>

enum { KEPT_BYTES_MAX = 64 * 1024 };

static void add_int32(struct buffer *bytes, uint32_t value) {
    value = htobe32(value);
    buffer_add(bytes, &value, sizeof value);
}

/* Returns its size, or -1 for NULL. */
static int add_value(struct buffer *bytes, enum type_oid type, struct sql_value value) {
    if (!value.type) return -1;
    size_t start = bytes->size;
    if (type == OID_BOOL) {
        buffer_add_byte(bytes, value.integer != 0);
    } else if (type == OID_TEXT) {
        buffer_add_text(bytes, value.bytes);
        utf8_repair(buffer_text(bytes) + start); /* PostgreSQL would refuse the whole call. */
    } else if (type == OID_BYTEA) {
        buffer_add(bytes, value.bytes, value.size);
    } else {
        uint64_t bits = htobe64((uint64_t)value.integer); /* A real has the same. */
        buffer_add(bytes, &bits, sizeof bits);
    }
    return (int)(bytes->size - start);
}

void array_add(struct array *array, enum type_oid type, struct sql_value value) {
    size_t start = array->elements.size;
    add_int32(&array->elements, 0);
    uint32_t size = htobe32((uint32_t)add_value(&array->elements, type, value));
    memcpy(array->elements.bytes + start, &size, sizeof size);
    array->count++;
    array->null_count += !value.type;
}

void array_clear(struct array *array) {
    if (array->elements.capacity > KEPT_BYTES_MAX) buffer_free(&array->elements);
    array->elements.size = array->count = array->null_count = 0;
}

void call_function(struct call *call, const char *before, const char *name) {
    buffer_format(&call->sql, "%s%s(", before, name);
}

static void add_argument(struct call *call, int size) {
    VEC_PUSH(call->sizes, size);
    bool is_first = call->sql.bytes[call->sql.size - 1] == '(';
    buffer_format(&call->sql, "%s$%zu", is_first ? "" : ",", call->sizes.count);
}

void call_add(struct call *call, enum type_oid type, struct sql_value value) {
    add_argument(call, add_value(&call->bytes, type, value));
}

void call_add_array(struct call *call, enum type_oid type, const struct array *array) {
    if (array->null_count == array->count) {
        add_argument(call, -1);
        return;
    }
    /* Its dimensions, whether it has NULLs, its type, its length and its first index. */
    const uint32_t header[] = {1, array->null_count > 0, type, array->count, 1};
    for (size_t i = 0; i < COUNT_OF(header); i++) add_int32(&call->bytes, header[i]);
    buffer_add(&call->bytes, array->elements.bytes, array->elements.size);
    add_argument(call, (int)(sizeof header + array->elements.size));
}

PGresult *call_run(struct call *call, const char *after, struct database *database) {
    buffer_add_text(&call->sql, after);
    size_t count = call->sizes.count;
    const char **values = mem_alloc(count * sizeof *values), *next = buffer_text(&call->bytes);
    int *binary = mem_alloc(count * sizeof *binary);
    for (size_t i = 0; i < count; i++) {
        binary[i] = true;
        if (call->sizes.at[i] < 0) continue;
        values[i] = next;
        next += call->sizes.at[i];
    }
    PGresult *row = NULL;
    if (!database->error.failed)
        row = postgres_finish(database, PQsendQueryParams(database->handle, buffer_text(&call->sql),
                                                          (int)count, NULL, values, call->sizes.at,
                                                          binary, 0));
    free(values);
    free(binary);
    buffer_free(&call->sql);
    buffer_free(&call->bytes);
    VEC_FREE(call->sizes);
    return row;
}

void call_read_integers(const PGresult *row, int column, int64_t *integers, size_t count) {
    char *at = row ? PQgetvalue(row, 0, column) : NULL;
    for (size_t i = 0; at && i < count && (*at == '{' || *at == ','); i++)
        integers[i] = strtoll(at + 1, &at, 10);
}

#include "base/writer.h"

#include <stdio.h>

static void add_quoted(struct buffer *out, const char *text) {
    buffer_add_byte(out, '"');
    for (;; text++) {
        const char *plain = text;
        while ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\') text++;
        buffer_add(out, plain, (size_t)(text - plain));
        if (!*text) break;
        if (*text == '\n')
            buffer_add_text(out, "\\n");
        else if (*text == '"' || *text == '\\')
            buffer_add(out, (char[]){'\\', *text}, 2);
        else
            buffer_format(out, "\\u%04x", (unsigned)*text);
    }
    buffer_add_byte(out, '"');
}

static void begin_value(struct writer *writer, const char *key) {
    if (writer->needs_comma) buffer_add_byte(writer->out, ',');
    writer->needs_comma = true;
    if (!key) return;
    add_quoted(writer->out, key);
    buffer_add_byte(writer->out, ':');
}

static void open_bracket(struct writer *writer, const char *key, char bracket) {
    begin_value(writer, key);
    buffer_add_byte(writer->out, bracket);
    writer->needs_comma = false;
}

static void close_bracket(struct writer *writer, char bracket) {
    buffer_add_byte(writer->out, bracket);
    writer->needs_comma = true;
}

void write_object(struct writer *writer, const char *key) {
    open_bracket(writer, key, '{');
}

void write_object_end(struct writer *writer) {
    close_bracket(writer, '}');
}

void write_array(struct writer *writer, const char *key) {
    open_bracket(writer, key, '[');
}

void write_array_end(struct writer *writer) {
    close_bracket(writer, ']');
}

void write_raw(struct writer *writer, const char *key, const char *json) {
    if (!json) return;
    begin_value(writer, key);
    buffer_add_text(writer->out, json);
}

void write_text(struct writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    if (text)
        add_quoted(writer->out, text);
    else
        buffer_add_text(writer->out, "null");
}

void write_optional_text(struct writer *writer, const char *key, const char *text) {
    if (text) write_text(writer, key, text);
}

void write_texts(struct writer *writer, const char *key, text_list texts) {
    write_array(writer, key);
    EACH(const char *const, text, texts) write_text(writer, NULL, *text);
    write_array_end(writer);
}

void write_bool(struct writer *writer, const char *key, bool value) {
    write_raw(writer, key, value ? "true" : "false");
}

/* Writes `units` with its last `decimals` digits after the point, less trailing zeros. */
static void write_fixed(struct writer *writer, const char *key, int64_t units, int decimals) {
    char digits[24], *end = digits + sizeof digits, *at = end;
    uint64_t left = units < 0 ? -(uint64_t)units : (uint64_t)units;
    for (; decimals > 0; decimals--, left /= 10)
        if (at < end || left % 10) *--at = (char)('0' + left % 10);
    if (at < end) *--at = '.';
    do {
        *--at = (char)('0' + left % 10);
    } while (left /= 10);
    if (units < 0) *--at = '-';
    begin_value(writer, key);
    buffer_add(writer->out, at, (size_t)(end - at));
}

void write_integer(struct writer *writer, const char *key, int64_t value) {
    write_fixed(writer, key, value, 0);
}

static bool fits_thousandths(double value) {
    return fabs(value) < 1e12;
}

static int64_t thousandths(double value) {
    return (int64_t)(value * 1000 + copysign(0.5, value));
}

void write_number(struct writer *writer, const char *key, double value) {
    if (fits_thousandths(value) && (double)thousandths(value) / 1000 == value) {
        write_fixed(writer, key, thousandths(value), 3);
        return;
    }
    char digits[32] = "null";
    for (int precision = 15; isfinite(value) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    write_raw(writer, key, digits);
}

void write_rounded(struct writer *writer, const char *key, double value) {
    if (fits_thousandths(value))
        write_fixed(writer, key, thousandths(value), 3);
    else
        write_number(writer, key, value);
}

void write_vec3(struct writer *writer, const char *key, struct vec3 vector) {
    write_array(writer, key);
    write_rounded(writer, NULL, vector.x);
    write_rounded(writer, NULL, vector.y);
    write_rounded(writer, NULL, vector.z);
    write_array_end(writer);
}

void write_json(struct writer *writer, const char *key, const cJSON *value) {
    if (!value) return;
    bool keyed = cJSON_IsObject(value);
    if (keyed || cJSON_IsArray(value)) {
        open_bracket(writer, key, keyed ? '{' : '[');
        for (const cJSON *member = value->child; member; member = member->next)
            write_json(writer, keyed ? member->string : NULL, member);
        close_bracket(writer, keyed ? '}' : ']');
    } else if (cJSON_IsNumber(value)) {
        write_number(writer, key, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        write_bool(writer, key, cJSON_IsTrue(value));
    } else {
        write_text(writer, key, cJSON_GetStringValue(value));
    }
}

char *json_print(const cJSON *value) {
    if (!value) return NULL;
    struct buffer text = {0};
    write_json(&(struct writer){.out = &text}, NULL, value);
    return buffer_text(&text);
}

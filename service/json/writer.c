#include "json/writer.h"

#include <stdio.h>

enum { NUMBER_BYTES_MAX = 32 };

static bool is_plain(char byte) {
    static const bool escaped[256] = {[0 ... ' ' - 1] = true, ['"'] = true, ['\\'] = true};
    return !escaped[(unsigned char)byte];
}

static void add_escaped(struct buffer *out, const char *text) {
    for (; *text; text++) {
        if (is_plain(*text))
            buffer_add_byte(out, *text);
        else if (*text == '\n')
            buffer_add_text(out, "\\n");
        else if (*text == '"' || *text == '\\')
            buffer_add(out, (char[]){'\\', *text}, 2);
        else
            buffer_format(out, "\\u%04x", (unsigned)*text);
    }
}

void buffer_add_quoted(struct buffer *out, const char *text) {
    if (!text) {
        buffer_add_text(out, "null");
        return;
    }
    char *at = buffer_reserve(out, strlen(text) + 1);
    for (*at++ = '"'; is_plain(*text);) *at++ = *text++;
    out->size = (size_t)(at - out->bytes);
    add_escaped(out, text);
    buffer_add_byte(out, '"');
}

void write_object_end(struct writer *writer) {
    buffer_add_byte(writer->out, '}');
    writer->needs_comma = true;
}

void write_array_end(struct writer *writer) {
    buffer_add_byte(writer->out, ']');
    writer->needs_comma = true;
}

void write_raw(struct writer *writer, const char *key, const char *json) {
    if (!json) return;
    writer_begin_value(writer, key);
    buffer_add_text(writer->out, json);
}

void write_texts(struct writer *writer, const char *key, text_list texts) {
    write_array(writer, key);
    EACH(const char *const, text, texts) write_text(writer, NULL, *text);
    write_array_end(writer);
}

/* Writes `whole`, then its `thousandths` less trailing zeros. writer.h says what this saves. */
static void add_decimal(struct buffer *out, bool negative, uint64_t whole, unsigned thousandths) {
    char *at = buffer_reserve(out, NUMBER_BYTES_MAX);
    *at = '-';
    at += negative + 1;
    for (uint64_t left = whole; left >= 10; left /= 10) at++;
    char *digit = at;
    do {
        *--digit = (char)('0' + whole % 10);
    } while (whole /= 10);
    if (thousandths) {
        at[0] = '.';
        at[1] = (char)('0' + thousandths / 100);
        at[2] = (char)('0' + thousandths / 10 % 10);
        at[3] = (char)('0' + thousandths % 10);
        at += 2 + (thousandths % 100 != 0) + (thousandths % 10 != 0);
    }
    out->size = (size_t)(at - out->bytes);
}

void buffer_add_integer(struct buffer *out, int64_t value) {
    add_decimal(out, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

static bool fits_thousandths(double value) {
    return fabs(value) < 1e12;
}

static int64_t thousandths_in(double value) {
    return (int64_t)(fabs(value) * 1000 + 0.5);
}

static void add_exactly(struct buffer *out, double value) {
    char digits[NUMBER_BYTES_MAX] = "null";
    for (int precision = 15; isfinite(value) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    buffer_add_text(out, digits);
}

void buffer_add_rounded(struct buffer *out, double value) {
    if (!fits_thousandths(value)) {
        add_exactly(out, value);
        return;
    }
    uint64_t units = (uint64_t)thousandths_in(value);
    add_decimal(out, value < 0 && units, units / 1000, (unsigned)(units % 1000));
}

void buffer_add_vec3(struct buffer *out, struct vec3 vector) {
    buffer_add_byte(out, '[');
    buffer_add_rounded(out, vector.x);
    buffer_add_byte(out, ',');
    buffer_add_rounded(out, vector.y);
    buffer_add_byte(out, ',');
    buffer_add_rounded(out, vector.z);
    buffer_add_byte(out, ']');
}

void write_number(struct writer *writer, const char *key, double value) {
    writer_begin_value(writer, key);
    if (fits_thousandths(value) && (double)thousandths_in(value) / 1000 == fabs(value))
        buffer_add_rounded(writer->out, value);
    else
        add_exactly(writer->out, value);
}

void write_json(struct writer *writer, const char *key, const cJSON *value) {
    if (!value) return;
    if (cJSON_IsObject(value)) {
        write_object(writer, key);
        JSON_EACH(member, value) write_json(writer, member->string, member);
        write_object_end(writer);
    } else if (cJSON_IsArray(value)) {
        write_array(writer, key);
        JSON_EACH(element, value) write_json(writer, NULL, element);
        write_array_end(writer);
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

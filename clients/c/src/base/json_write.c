#include "json.h"

#include <math.h>
#include <stdio.h>

enum { NUMBER_SIZE = 48 };

static void separate(struct latch_buffer *out) {
    char last = out->size ? out->bytes[out->size - 1] : '\0';
    if (last != '\0' && last != '[' && last != '{' && last != ':') latch_add_byte(out, ',');
}

static void add_quoted(struct latch_buffer *out, const char *text) {
    latch_add_byte(out, '"');
    while (*text) {
        const char *plain = text;
        while ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\') text++;
        latch_add(out, plain, (size_t)(text - plain));
        if (!*text) break;
        char escape[8];
        snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text++);
        latch_add_text(out, escape);
    }
    latch_add_byte(out, '"');
}

void latch_write_name(struct latch_buffer *out, const char *name) {
    separate(out);
    if (!name) return;
    add_quoted(out, name);
    latch_add_byte(out, ':');
}

void latch_write_json(struct latch_buffer *out, const char *name, struct latch_json value) {
    latch_write_name(out, name);
    latch_add(out, value.text, value.size);
}

void latch_write_text(struct latch_buffer *out, const char *name, const char *text) {
    if (!text) return;
    latch_write_name(out, name);
    add_quoted(out, text);
}

void latch_write_bool(struct latch_buffer *out, const char *name, bool value) {
    latch_write_name(out, name);
    latch_add_text(out, value ? "true" : "false");
}

void latch_write_integer(struct latch_buffer *out, const char *name, int64_t value) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%lld", (long long)value);
    latch_write_name(out, name);
    latch_add_text(out, text);
}

/* printf() writes the locale's decimal point, which may be several bytes. It becomes a full stop.
 */
static struct latch_json format_number(char text[NUMBER_SIZE], double value, int digits) {
    snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        if (strchr("0123456789+-e", *at))
            text[size++] = *at;
        else if (size > 0 && text[size - 1] != '.')
            text[size++] = '.';
    }
    return (struct latch_json){text, size};
}

void latch_write_number(struct latch_buffer *out, const char *name, double value) {
    char text[NUMBER_SIZE];
    struct latch_json json = {"null", 4};
    if (isfinite(value)) {
        json = format_number(text, value, 15);
        if (latch_json_number(json, 0) != value) json = format_number(text, value, 17);
    }
    latch_write_json(out, name, json);
}

void latch_write_vec3(struct latch_buffer *out, const char *name, struct latch_vec3 value) {
    latch_write_open(out, name, '[');
    latch_write_number(out, NULL, value.x);
    latch_write_number(out, NULL, value.y);
    latch_write_number(out, NULL, value.z);
    latch_add_byte(out, ']');
}

void latch_write_open(struct latch_buffer *out, const char *name, char bracket) {
    latch_write_name(out, name);
    latch_add_byte(out, bracket);
}

void latch_write_member(struct latch_buffer *out, const struct latch_json_cursor *member) {
    latch_write_json(out, NULL, member->name);
    latch_add_byte(out, ':');
    latch_add(out, member->value.text, member->value.size);
}

void latch_write_all_but(struct latch_buffer *out, struct latch_json object, const char *name) {
    latch_write_open(out, NULL, '{');
    JSON_EACH(member, object)
        if (!latch_json_is(member.name, name)) latch_write_member(out, &member);
}

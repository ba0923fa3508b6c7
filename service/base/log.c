#include "base/log.h"

#include "base/text.h"
#include "base/writer.h"

#include <stdio.h>
#include <time.h>

enum { MESSAGE_BYTES = 1024, LIMITED_LINES_PER_SECOND = 20 };

static const char *const level_names[] = {"debug", "info", "warn", "error"};
static enum log_level least_level = LOG_INFO;
static enum log_format line_format = LOG_AS_TEXT;

void log_configure(enum log_level least, enum log_format format) {
    least_level = least;
    line_format = format;
}

static void format_now(char *to, size_t capacity) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t size = strftime(to, capacity, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(to + size, capacity - size, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

/* Messages quote players, who must not be able to forge a line or drive a terminal. */
static void make_printable(char *text) {
    utf8_repair(text);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F) *text = ' ';
}

void log_line(enum log_level level, const char *event, const char *format, ...) {
    if (level < least_level) return;
    char time[40], message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    make_printable(message);
    format_now(time, sizeof time);

    /* Room for every byte to be escaped, so that a line can be logged when memory has run out. */
    char bytes[8 * MESSAGE_BYTES];
    struct buffer line = {bytes, .capacity = sizeof bytes};
    if (line_format == LOG_AS_JSON) {
        struct writer writer = {.out = &line};
        write_object(&writer, NULL);
        write_text(&writer, "time", time);
        write_text(&writer, "level", level_names[level]);
        write_text(&writer, "event", event);
        write_text(&writer, "message", message);
        write_object_end(&writer);
    } else {
        buffer_format(&line, "%s %-5s %s: %s", time, level_names[level], event, message);
    }
    buffer_add_byte(&line, '\n');
    fwrite(line.bytes, 1, line.size, stderr);
}

bool log_allowed(struct log_limit *limit, const char *event, int64_t now_ms) {
    if (limit->second != now_ms / 1000) {
        if (limit->skipped) log_line(LOG_INFO, event, "%u more were not logged", limit->skipped);
        *limit = (struct log_limit){.second = now_ms / 1000};
    }
    bool allowed = limit->lines < LIMITED_LINES_PER_SECOND;
    limit->lines += allowed;
    limit->skipped += !allowed;
    return allowed;
}

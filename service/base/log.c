#include "base/log.h"

#include "base/text.h"

#include <cjson/cJSON.h>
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
    TEXT_FORMAT_ARGUMENTS(message, format);
    make_printable(message);
    format_now(time, sizeof time);

    if (line_format == LOG_AS_TEXT) {
        fprintf(stderr, "%s %-5s %s: %s\n", time, level_names[level], event, message);
        return;
    }
    /* On the stack, so that a line can be logged when memory has run out. */
    char quoted[2 * MESSAGE_BYTES + 16];
    cJSON_PrintPreallocated(&(cJSON){.type = cJSON_String, .valuestring = message}, quoted,
                            sizeof quoted, false);
    fprintf(stderr, "{\"time\":\"%s\",\"level\":\"%s\",\"event\":\"%s\",\"message\":%s}\n", time,
            level_names[level], event, quoted);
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

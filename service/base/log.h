/* One line an event on standard error, as text or JSON. Safe on any thread. Never log a secret. */
#pragma once

#include "base/memory.h"

enum log_level { LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR, LOG_SILENT };
enum log_format { LOG_AS_TEXT, LOG_AS_JSON };

/* Call before any other thread starts. The default is text, from LOG_INFO up. */
void log_configure(enum log_level least, enum log_format format);

/* `event` is a fixed snake_case name to filter by. */
PRINTF_LIKE(3) void log_line(enum log_level level, const char *event, const char *format, ...);

/* For lines that a client can cause at will: a few a second. Ready when zeroed. */
struct log_limit {
    int64_t second;
    unsigned lines, skipped;
};

/* Whether to log this one. A new second first says how many were left out. */
bool log_allowed(struct log_limit *limit, const char *event, int64_t now_ms);

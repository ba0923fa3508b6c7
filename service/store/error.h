/* The first failure of a run of calls. Later ones are most often its effects, so they are dropped,
 * and the run needs one check at its end. */
#pragma once

#include "base/text.h"

#include <stdarg.h>

/* None when zeroed. */
struct first_error {
    bool failed;
    char message[512]; /* A sentence. */
};

/* Returns false, for `return first_error_set(...)`. */
PRINTF_LIKE(2)
static inline bool first_error_set(struct first_error *error, const char *format, ...) {
    if (error->failed) return false;
    error->failed = true;
    TEXT_FORMAT_ARGUMENTS(error->message, format);
    return false;
}

/* Limits guesses at secrets: by where they come from, and by the account that they are aimed at. */
#pragma once

#include "base/map.h"

enum { ATTEMPTS_TRACKED_MAX = 10000 };

/* Empty when zeroed. */
struct attempts {
    struct map by_address, by_name;
};

/* Counts an attempt as failed, before it is checked, and returns 0; or counts nothing, and returns
 * how many seconds to wait. `name` may be NULL. */
int attempts_begin(struct attempts *attempts, const char *address, const char *name,
                   int64_t now_ms);
/* Takes back one that turned out right. */
void attempts_forgive(struct attempts *attempts, const char *address, const char *name);
void attempts_free(struct attempts *attempts);

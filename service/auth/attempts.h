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
/* Counts one that another node has let through, even beyond the limit: so guesses that reach
 * several nodes at once are paid for by a longer wait. */
void attempts_add(struct attempts *attempts, const char *address, const char *name, int64_t now_ms);
/* Takes back one that turned out right. */
void attempts_forgive(struct attempts *attempts, const char *address, const char *name);

/* For a secret that is checked at once: how many seconds the address must wait, or 0. */
int attempts_wait_s(const struct attempts *attempts, const char *address, int64_t now_ms);
/* Counts a wrong one, and returns true, unless the address has tried it lately: a program that
 * keeps sending a revoked key is not guessing. */
bool attempts_note_wrong(struct attempts *attempts, const char *address, const char *secret,
                         int64_t now_ms);

void attempts_free(struct attempts *attempts);

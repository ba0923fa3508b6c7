/* The content that a server starts with. */
#pragma once

#include "content/catalogue.h"
#include "store/store.h"

/* Compiles the newest revision. If there is none and `first_pack` (JSON text) is given, commits
 * that as revision 1 and sets *seeded; with neither, the content is empty, at revision 0.
 * Call it before the store goes to its thread. NULL if it added to `problems`. */
struct catalogue *content_load(struct store *store, const char *first_pack, int64_t now_ms,
                               const struct compile_options *options, bool *seeded,
                               struct problems *problems);

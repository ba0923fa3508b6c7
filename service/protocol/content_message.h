/* The `content` message: all that a game draws from, or what has changed since some revision.
 *
 * A client names the revision that it has by a digest of what it was sent. A number would not do,
 * since a restore or another server gives the same number to other content. */
#pragma once

#include "base/buffer.h"
#include "content/catalogue.h"

enum { CONTENT_DIGEST_SIZE = 17 };

/* The catalogues that have been live since the server started. Each is an edition, from 1. It is
 * empty when zeroed. */
struct content_history {
    VEC(uint64_t) digests;
    struct map edits[2]; /* For items and interactables: the last edition that changed each. */
};

/* `previous` is the catalogue that was added last, or NULL for the first. */
void content_history_add(struct content_history *history, const struct catalogue *catalogue,
                         const struct catalogue *previous);
/* The last edition that has that digest, or 0. Accepts NULL. */
size_t content_history_find(const struct content_history *history, const char *digest);
void content_history_free(struct content_history *history);

/* What the newest edition, which is `catalogue`, has changed since that one. With 0, everything. */
void encode_content(struct buffer *out, const struct catalogue *catalogue,
                    const struct content_history *history, size_t edition);

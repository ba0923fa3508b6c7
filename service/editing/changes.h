/* What an edit does, told from pack_diff()'s answer. Safe on any thread. */
#pragma once

#include "base/buffer.h"
#include "content/catalogue.h"
#include "model/query.h"

/* As a revision keeps them: {added, changed, archived, entries: [{collection, id?, change}]}. */
void content_changes_write(struct buffer *out, const cJSON *diff);

/* The QUERY_IMPACT that counts what the changes may touch. Its strings go in `arena`. */
struct query content_changes_impact(const cJSON *diff, const struct catalogue *after,
                                    struct arena *arena);

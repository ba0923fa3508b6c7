/* What is wrong with a document, and where. Empty when zeroed. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "json/reader.h"

enum { PROBLEMS_KEPT_MAX = 200 };

struct problem {
    const char *path; /* Like items[3].weight_kg; "" for the whole document. */
    const char *message;
};

struct problems {
    VEC(struct problem) kept;
    size_t total; /* Includes those past PROBLEMS_KEPT_MAX. */
    struct arena arena;
};

PRINTF_LIKE(3)
void problems_add(struct problems *problems, const char *path, const char *format, ...);
void problems_free(struct problems *problems);

/* These write a path. A step is into the member `key` or, if that is NULL, element `index`. */
void path_add_step(struct buffer *path, const char *key, size_t index);
/* Adds the steps from `root` down to `target`, by searching. False if it is not in there. */
bool path_add_route(struct buffer *path, const cJSON *root, const cJSON *target);

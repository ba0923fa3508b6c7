/* What is wrong with a document, and where. Empty when zeroed. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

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

/* A sheet's item types, matched to those that the inventory's sections accept. */
#pragma once

#include "import/job.h"

/* Starts as `{.job = job}`. */
struct item_types {
    struct import_job *job;
    struct map by_written;
    VEC(struct item_type *) in_order;
};

/* The type to import `written` as. A type that the item has already keeps its spelling. */
const char *item_types_resolve(struct item_types *types, const char *written, const char *present,
                               struct import_note at);
/* Reports them, warns of each that no section accepts, and frees `types`. */
void item_types_finish(struct item_types *types);

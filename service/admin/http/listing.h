/* Pages of what is held in memory, in order of name. A cursor is the last name of a page. */
#pragma once

#include "admin/http/request.h"

struct listed {
    const char *name;
    const void *value;
};
typedef VEC(struct listed) listing;

/* Answers with the page that `after` and `limit` ask for, and frees `entries`. */
void reply_listing(struct request *request, listing *entries,
                   void (*write_entry)(struct writer *writer, const void *value));

/* Puts a line of the admin's log into words. A line is saved as a route and some JSON, and is
 * worded as it is read: so old lines read as well as new ones, and no player's name is copied into
 * the log. */
#pragma once

#include "content/catalogue.h"
#include "model/query.h"

enum { SENTENCE_LINK_PARTS_MAX = 3 };

struct sentence_part {
    const char *text;
    /* The path of what it names, like {"players", "ada"}, up to the first NULL. */
    const char *link[SENTENCE_LINK_PARTS_MAX];
};

typedef VEC(struct sentence_part) sentence;

/* Replaces what `out` holds. Its strings borrow from the other three. */
void sentence_of_log_line(sentence *out, const struct admin_log_row *line,
                          const struct catalogue *catalogue, struct arena *arena);
/* Appends the whole sentence as plain text. */
void sentence_add_text(const sentence *parts, struct buffer *text);

/* The cursors of paged queries, whatever the database. A cursor is a letter for the kind of query,
 * and then the key of the page's last row in hexadecimal. The event feed has cursors of its own. */
#pragma once

#include "model/query.h"

/* How many rows make a page. Fetch one more, which tells whether there is a next page. */
int cursor_page_size(const struct query *query);
/* The key after which the page starts, which is "" for the first. NULL, having refused, if the
 * query's cursor is not one of ours. */
const char *cursor_page_start(const struct query *query, struct answer *answer);
/* That key as a number, or `at_first` for the first page. */
int64_t cursor_number(const char *key, int64_t at_first);
/* If the answer has a row too many, drops it and sets `next`. */
void cursor_page_end(const struct query *query, struct answer *answer);
/* Returns false. */
bool cursor_refuse(struct answer *answer);
/* The cursor of the page that follows the row of this key. */
const char *cursor_after(const struct query *query, struct answer *answer, const char *key);
const char *cursor_after_number(const struct query *query, struct answer *answer, int64_t key);

/* Long texts that differ little, each saved at the cost of what is new in it.
 *
 * A text is cut where its own bytes say so (content-defined chunking), so an edit moves only the
 * cuts beside it, and a chunk that is there already is not saved again. The list of the chunks' ids
 * is a text too, and is saved in the same way, one level up, until one chunk is left: the root.
 * No text depends on another, so loading costs its size, however many others there are.
 *
 * Where the cuts fall is no part of the format: changing that loses only the sharing. */
#pragma once

#include "base/buffer.h"
#include "store/sqlite/database.h"

/* Returns the id of the root. Call it within a transaction. */
int64_t chunks_save(struct database *database, const char *text);
/* Appends the text, byte for byte. */
bool chunks_load(struct database *database, int64_t root, struct buffer *text);
/* Gives the connection's SQL chunks_save() as save_chunks(text). The migration to format 2 calls
 * it, so it must go on writing that format's table. */
void chunks_define_sql_function(struct database *database);

/* Revisions of the content. Each is saved and loaded whole, and shares its text with the others. */
#pragma once

#include "model/record.h"
#include "store/sqlite/database.h"

void revisions_add(struct database *database, const struct revision_record *revision);
/* Sets the `pack` of a revision that has been loaded from TABLE_REVISIONS, which leaves it out. */
void revisions_load_pack(struct database *database, struct revision_record *revision,
                         struct arena *arena);

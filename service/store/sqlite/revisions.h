/* Revisions of the content. Each is saved and loaded whole, and shares its text with the others. */
#pragma once

#include "model/record.h"
#include "store/sqlite/database.h"

void revisions_add(struct database *database, const struct revision_record *revision);
/* Appends its record, if there is such a revision. */
bool revisions_load(struct database *database, int64_t number, struct records *into);
/* 0 if there is none. */
int64_t revisions_newest(struct database *database);

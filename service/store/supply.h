/* What a commit makes and destroys, added up for the economy's totals. So it writes once for each
 * thing and cause, however many entries there were. */
#pragma once

#include "model/economy.h"
#include "model/record.h"

/* Its strings are borrowed from the records. */
struct supply_change {
    enum supply_type type;
    const char *id, *cause;
    int64_t day;
    long double made, destroyed; /* Wider than a double, so that a trade cancels exactly. */
};
typedef VEC(struct supply_change) supply_change_vec;

/* One for each thing, day and cause that changed, in that order. The caller frees them. */
supply_change_vec supply_changes_of(const struct records *records);
/* Like strcmp(). */
int supply_compare_things(const struct supply_change *first, const struct supply_change *second);

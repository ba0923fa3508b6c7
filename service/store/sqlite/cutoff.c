#include "store/sqlite/cutoff.h"

enum { STEPS_BETWEEN_CHECKS = 1000 };

static int check(void *context) {
    struct cutoff *cutoff = context;
    const struct query *query = cutoff->query;
    cutoff->steps += STEPS_BETWEEN_CHECKS;
    cutoff->reached |= (query->steps_max && cutoff->steps > query->steps_max) ||
                       (query->abandoned && atomic_load(query->abandoned));
    return cutoff->reached;
}

void cutoff_apply(struct cutoff *cutoff, struct database *database) {
    sqlite3_progress_handler(database->handle, STEPS_BETWEEN_CHECKS, check, cutoff);
}

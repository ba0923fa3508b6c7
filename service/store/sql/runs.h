/* When the server has been running. Within a run the clock that stamps rows is steady, but between
 * two it may move by any amount, either way, and nothing tells a jump forward from downtime. So an
 * age that decides whether something is deleted counts running time alone. */
#pragma once

#include "store/sql/database.h"

struct run {
    int64_t started_ms, ended_ms;
};

/* Empty when zeroed, and until store_begin_run(). */
struct runs {
    VEC(struct run) list; /* Oldest first. The last is this one. */
    int64_t system_ms;    /* The system's clock at the last one's `ended_ms`. */
};

/* Each of these belongs in a transaction. */
void runs_load(struct runs *runs, struct database *database);
/* Does what store_begin_run() says, while no other server is running. Returns the gap. */
int64_t runs_begin(struct runs *runs, struct database *database, int64_t now_ms);

void runs_set_clock(struct runs *runs, int64_t now_ms, int64_t system_ms);

/* Every stamp given out in some last stretch of running time is within [from_ms, until_ms]. Older
 * runs whose clock was ahead gave out stamps up to `ahead_until_ms`. */
struct recent_stamps {
    int64_t from_ms, until_ms, ahead_until_ms;
};

/* Time before the first run counts as running time. */
struct recent_stamps runs_recent_stamps(const struct runs *runs, int64_t running_ms,
                                        int64_t now_ms);

static inline bool stamp_is_old(struct recent_stamps recent, int64_t at_ms) {
    return at_ms < recent.from_ms || (at_ms > recent.until_ms && at_ms <= recent.ahead_until_ms);
}

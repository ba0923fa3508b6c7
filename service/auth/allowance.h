/* A rate limit, as a leaky bucket. An allowance is untouched when zeroed. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

struct rate {
    double per_second, burst;
};

struct allowance {
    double spent;
    int64_t at_ms;
};

/* What has been spent and has not yet come back. */
static inline double allowance_spent(const struct allowance *allowance, struct rate rate,
                                     int64_t now_ms) {
    double left = allowance->spent - rate.per_second * (double)(now_ms - allowance->at_ms) / 1000;
    return left > 0 ? left : 0;
}

/* False, spending nothing, if `cost` would go beyond the burst. */
static inline bool allowance_spend(struct allowance *allowance, struct rate rate, double cost,
                                   int64_t now_ms) {
    double spent = allowance_spent(allowance, rate, now_ms) + cost;
    if (spent > rate.burst) return false;
    *allowance = (struct allowance){spent, now_ms};
    return true;
}

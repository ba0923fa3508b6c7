/* How much of an item or a currency exists, and what made and destroyed it.
 * Amounts are whole units. They are doubles because a sum of balances may outgrow any integer, and
 * are exact up to 2^53. A day is a UTC day, counted from 1970. */
#pragma once

#include "base/vec.h"

#include <stdint.h>

enum {
    ECONOMY_DAY_MS = 24 * 60 * 60 * 1000,
    ECONOMY_DAYS_DEFAULT = 30,
    ECONOMY_DAYS_MAX = 366,
    ECONOMY_CAUSES_MAX = 32, /* Told apart for one thing on one day. */
};

enum supply_type { SUPPLY_ANY, SUPPLY_ITEM, SUPPLY_CURRENCY, SUPPLY_TYPE_COUNT };
/* SUPPLY_ANY's is NULL. */
extern const char *const supply_type_names[SUPPLY_TYPE_COUNT];

struct day_range {
    int64_t first, last;
};

struct turnover {
    double made, destroyed;
};

struct supply {
    enum supply_type type;
    const char *id;
    double exists;            /* Now. */
    struct turnover turnover; /* In the days that were asked for. */
};

struct cause_turnover {
    const char *cause;
    struct turnover turnover;
};

struct supply_day {
    int64_t day;
    double exists; /* At its end. */
    struct turnover turnover;
    LIST(const struct cause_turnover) causes;
};

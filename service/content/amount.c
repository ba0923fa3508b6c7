#include "content/amount.h"

#include <math.h>

enum { COUNT_MOST = 1000000 };

/* A roll rounds a value to six decimals before it rounds it down, so 10 * 0.7 is 7. */
#define ROUNDING 5e-7L

static bool is_fixed(struct amount amount) {
    return amount.low == amount.high || amount.times == 0;
}

/* The `index`th outcome, from the least. */
static long double outcome(struct amount amount, int64_t index) {
    int64_t drawn = amount.times < 0 ? amount.high - index : amount.low + index;
    return (long double)drawn * amount.times + amount.plus + ROUNDING;
}

static int64_t outcome_count(struct amount amount) {
    return amount.high - amount.low + 1;
}

double amount_mean(struct amount amount) {
    return (double)(amount.low + amount.high) / 2 * amount.times + amount.plus;
}

/* Swaps the two if need be, so that the first has the range, and gives the second as a number. */
static double settle(struct amount *first, struct amount second, bool *exact) {
    if (is_fixed(*first) && !is_fixed(second)) {
        double number = amount_mean(*first);
        *first = second;
        return number;
    }
    if (!is_fixed(second)) *exact = false;
    return amount_mean(second);
}

/* Products of products could overflow, and no count or weight is anywhere near this. */
static double bounded(double number) {
    return fmax(-1e100, fmin(number, 1e100));
}

struct amount amount_read(const struct catalogue *catalogue, const cJSON *value, double otherwise,
                          bool *exact) {
    if (!cJSON_IsObject(value))
        return (struct amount){.plus = cJSON_IsNumber(value) ? value->valuedouble : otherwise};

    struct amount amount = {0};
    const cJSON *ends = json_first(json_get(value, "random"));
    if (ends) {
        int64_t first = (int64_t)ends->valuedouble, second = (int64_t)ends->next->valuedouble;
        amount = (struct amount){MIN(first, second), MAX(first, second), .times = 1};
    } else {
        const char *name = json_text(value, "attribute", NULL);
        const struct attribute *attribute = name ? catalogue_attribute(catalogue, name) : NULL;
        amount.plus = attribute ? attribute->start : 0;
        *exact = false;
    }
    double times =
        settle(&amount, amount_read(catalogue, json_get(value, "times"), 1, exact), exact);
    amount.times = bounded(amount.times * times);
    amount.plus = bounded(amount.plus * times);
    double plus = settle(&amount, amount_read(catalogue, json_get(value, "plus"), 0, exact), exact);
    amount.plus += plus;
    return amount;
}

static int64_t outcomes_below(struct amount amount, int least) {
    int64_t from = 0, to = outcome_count(amount);
    while (from < to) {
        int64_t middle = from + (to - from) / 2;
        if (outcome(amount, middle) < least)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

int amount_highest_count(struct amount amount) {
    int64_t to = outcomes_below(amount, COUNT_MOST + 1);
    return to ? (int)fmaxl(0, outcome(amount, to - 1)) : 0;
}

double amount_chance(struct amount amount, int least) {
    int64_t from = outcomes_below(amount, least), to = outcomes_below(amount, COUNT_MOST + 1);
    return (double)(to - from) / (double)outcome_count(amount);
}

/* The sum of floor(start + i * step) for i from 0 to count - 1, where none is negative. That is the
 * number of lattice points under a line: take out the whole parts, and count the rest along the
 * other axis, as in Euclid's algorithm. */
static long double sum_of_floors(long double start, long double step, long double count) {
    long double sum = 0;
    while (count > 1) {
        sum += floorl(step) * count * (count - 1) / 2 + floorl(start) * count;
        step -= floorl(step);
        start -= floorl(start);
        long double top = start + step * count;
        if (top < 1) return sum;
        count = floorl(top);
        start = (top - count) / step;
        step = 1 / step;
    }
    return sum + floorl(start) * count;
}

double amount_mean_count(struct amount amount) {
    int64_t from = outcomes_below(amount, 1), to = outcomes_below(amount, COUNT_MOST + 1);
    long double sum =
        sum_of_floors(outcome(amount, from), fabs(amount.times), (long double)(to - from));
    return (double)(sum / (long double)outcome_count(amount));
}

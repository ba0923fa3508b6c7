/* A value of a table's JSON, as the numbers that it may come to before any game is played. */
#pragma once

#include "content/catalogue.h"

/* R * times + plus, where R is any whole number from `low` to `high`, each as likely. */
struct amount {
    int64_t low, high;
    double times, plus;
};

/* `value` is a number, a value, or NULL for `otherwise`. It clears *exact if it reads the game, or
 * has more than one `random`: the later ones then count as their average. */
struct amount amount_read(const struct catalogue *catalogue, const cJSON *value, double otherwise,
                          bool *exact);
double amount_mean(struct amount amount);

/* These take it as a count, which is rounded down. One below 0 or above 1,000,000 gives nothing. */
double amount_mean_count(struct amount amount);
/* No count is higher. */
int amount_highest_count(struct amount amount);
/* The chance of a count of `least` or more, which is at least 1. */
double amount_chance(struct amount amount, int least);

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
double amount_highest(struct amount amount);
/* The chance that it comes to `least` or more. */
double amount_chance(struct amount amount, double least);
/* Its average as a count: rounded down, and held between 0 and `most`. */
double amount_mean_count(struct amount amount, double most);

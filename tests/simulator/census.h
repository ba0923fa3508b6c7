/* Counts of what happened in all runs, to show that the steps reach what they are meant to. */
#pragma once

#include <stdbool.h>

void census_add(const char *group, const char *name);
/* For what may fail: the report gives the share that succeeded. */
void census_try(const char *group, const char *name, bool succeeded);
void census_print(void);

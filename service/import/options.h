/* The options of an import: an object of strings, and of objects of strings for `name[key]`. */
#pragma once

#include "import/job.h"

/* Adds an error for each option with an unknown name or an impossible value. */
void import_options_check(struct import_job *job, const cJSON *options);

/* These are for options that passed the check. */
double import_option_number(const cJSON *options, const char *name, double otherwise);
/* The value of `name[key]`, in any spelling of the key, or NULL. */
const char *import_option_for(const cJSON *options, const char *name, const char *key);

/* JSON for tests, written with single quotes for double ones. */
#pragma once

#include "content/catalogue.h"
#include "unit/check.h"

/* For cJSON_Delete(). The test fails if it is not JSON. */
PRINTF_LIKE(1) NEVER_NULL cJSON *quoted_json(const char *format, ...);
NEVER_NULL cJSON *json_file(const char *path);
/* Takes `actual`. */
void assert_json_equal(cJSON *actual, const char *expected);

/* Takes `pack`. The test fails if it has a fault. */
NEVER_NULL struct catalogue *compile_sound_pack(cJSON *pack);
/* There must be exactly one, at `path`, whose message holds `words`. Frees them. */
void assert_one_problem(struct problems *problems, const char *path, const char *words);

/* What libFuzzer calls, and what it offers. Its own header is C++. */
#pragma once

#include "base/buffer.h"
#include "json/reader.h"

#include <assert.h>

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t size_max, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t size_max);
// NOLINTEND(readability-identifier-naming)

static inline void assert_is_json(const char *text, size_t size) {
    cJSON *parsed = json_parse(text, size, NULL);
    assert(parsed);
    cJSON_Delete(parsed);
}

/* A file's bytes as UTF-8. */
#pragma once

#include "base/buffer.h"
#include "json/reader.h"

/* Fills `text`, without a byte-order mark, and returns the encoding that it was read in: `wanted`,
 * or if that is NULL the one that the bytes show. NULL, with `error`, if they are not such text. */
const char *encoding_decode(const void *bytes, size_t size, const char *wanted, struct buffer *text,
                            struct json_error *error);

/* What is assumed of bytes that are not Unicode. */
#define ENCODING_FALLBACK "Windows-1252"

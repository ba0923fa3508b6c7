/* A hash that cannot be foreseen without its key, however many of its results have been seen. */
#pragma once

#include <stdint.h>

/* Room for a key of 128 bits, as hexadecimal text. */
enum { HASH_KEY_SIZE = 33 };

/* Results are behind saved games' next draws, so they must never change. */
uint64_t keyed_hash(const char *key, const char *message);

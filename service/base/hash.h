/* A quick 64-bit hash for tables and for noticing changes. It is no defence against forgery.
 * Fingerprints made with it are saved, so its results must never change.
 * Chain calls, starting from 0. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_integer(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | at[i];
        if (i % 8 == 7) hash = hash_integer(hash, word);
    }
    return hash_integer(hash + size, word);
}

/* NULL differs from every string. */
static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? hash_bytes(hash, text, strlen(text)) : hash_integer(hash, UINT64_MAX);
}

static inline uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_integer(hash, bits);
}

/* A quick 64-bit hash for noticing changes. It is no defence against forgery: a table of keys that
 * a client chooses needs map_hash(). Fingerprints made with it are saved, so its results must never
 * change. Chain calls, starting from 0. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_integer(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_word_at(const unsigned char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return be64toh(word);
}

/* Each whole word, and then the last eight bytes, or as many as there are. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t last = size >= 8 ? hash_word_at(at + size - 8) : 0;
    for (size_t i = 0; size < 8 && i < size; i++) last = last << 8 | at[i];
    for (size_t i = 0; i + 8 <= size; i += 8) hash = hash_integer(hash, hash_word_at(at + i));
    return hash_integer(hash + size, last);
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

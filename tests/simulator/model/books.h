/* The model's memory: rows by key, written in numbered batches that a crash can take back. */
#pragma once

#include "base/vec.h"

#include <stdint.h>

struct key {
    char text[120];
};

/* Words with spaces between. NULL is "-". */
#define KEY(...) key_of((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
struct key key_of(const char *const *words, size_t count);

/* What a row adds to a total, for as long as it stands. An amount of 0 is no share. */
struct share {
    struct key total;
    uint64_t amount;
};

struct entry {
    uint64_t digest;
    int64_t number;
    struct share shares[3];
};

/* NULL if there is none. It lasts until the row is next written. */
const struct entry *books_get(struct key key);
/* 0 if there is none. */
int64_t books_number(struct key key);
uint64_t books_total(struct key key);
/* NULL strikes the row out. */
void books_put(struct key key, const struct entry *entry);

/* Ends the batch that is being written, and returns its number, counted from 1. */
uint64_t books_seal(void);
uint64_t books_open_batch(void);
/* The batches up to this one can no longer be taken back. */
void books_keep(uint64_t batch);
uint64_t books_kept(void);
/* Takes back all the others. */
void books_revert(void);
void books_clear(void);

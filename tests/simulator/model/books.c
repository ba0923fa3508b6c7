#include "simulator/model/books.h"

#include "base/map.h"

#include <assert.h>
#include <string.h>

struct page {
    struct key key;
    struct entry entry;
};

struct total {
    struct key key;
    uint64_t sum;
};

struct correction {
    uint64_t batch;
    struct key key;
    struct page *before; /* Or NULL. */
};

static struct {
    struct map pages, totals;
    VEC(struct correction) unkept;
    uint64_t sealed, kept;
} books;

struct key key_of(const char *const *words, size_t count) {
    struct key key;
    char *end = key.text;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i] ? words[i] : "-";
        assert(end + strlen(word) + 2 <= key.text + sizeof key.text);
        if (i) *end++ = ' ';
        end = stpcpy(end, word);
    }
    return key;
}

const struct entry *books_get(struct key key) {
    const struct page *page = map_get(&books.pages, key.text);
    return page ? &page->entry : NULL;
}

int64_t books_number(struct key key) {
    const struct entry *entry = books_get(key);
    return entry ? entry->number : 0;
}

uint64_t books_total(struct key key) {
    const struct total *total = map_get(&books.totals, key.text);
    return total ? total->sum : 0;
}

static void count_shares(const struct page *page, int sign) {
    for (size_t i = 0; page && i < COUNT_OF(page->entry.shares); i++) {
        const struct share *share = &page->entry.shares[i];
        if (!share->amount) continue;
        struct total *total = map_get(&books.totals, share->total.text);
        if (!total) {
            total = mem_alloc(sizeof *total);
            total->key = share->total;
            map_put(&books.totals, total->key.text, total);
        }
        total->sum += share->amount * (uint64_t)sign;
    }
}

static struct page *replace(const struct key *key, struct page *page) {
    struct page *before = map_remove(&books.pages, key->text);
    if (page) map_put(&books.pages, page->key.text, page);
    count_shares(before, -1);
    count_shares(page, 1);
    return before;
}

void books_put(struct key key, const struct entry *entry) {
    struct page *page = entry ? mem_resize(NULL, sizeof *page) : NULL;
    if (page) *page = (struct page){key, *entry};
    VEC_PUSH(books.unkept, (struct correction){books_open_batch(), key, replace(&key, page)});
}

uint64_t books_seal(void) {
    return ++books.sealed;
}

uint64_t books_open_batch(void) {
    return books.sealed + 1;
}

void books_keep(uint64_t batch) {
    size_t left = 0;
    EACH(const struct correction, correction, books.unkept) {
        if (correction->batch <= batch)
            free(correction->before);
        else
            books.unkept.at[left++] = *correction;
    }
    books.unkept.count = left;
    books.kept = batch;
}

uint64_t books_kept(void) {
    return books.kept;
}

void books_revert(void) {
    while (books.unkept.count) {
        const struct correction *correction = &books.unkept.at[--books.unkept.count];
        free(replace(&correction->key, correction->before));
    }
    books.sealed = books.kept;
}

void books_clear(void) {
    books_revert();
    MAP_EACH(struct page, page, &books.pages) free(page);
    MAP_EACH(struct total, total, &books.totals) free(total);
    map_free(&books.pages);
    map_free(&books.totals);
    books.sealed = books.kept = 0;
}

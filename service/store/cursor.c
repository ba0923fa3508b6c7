#include "store/cursor.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

/* Clients keep cursors, so a letter never changes. */
static const char letters[QUERY_KIND_COUNT] = {
    [QUERY_ROOMS] = 'g',          [QUERY_PLAYERS] = 'h',       [QUERY_INSTANCES] = 'i',
    [QUERY_HISTORY] = 'j',        [QUERY_ITEM_COUNTS] = 'k',   [QUERY_REVISIONS] = 'n',
    [QUERY_ADMIN_LOG] = 'r',      [QUERY_STORE_KEYS] = 's',    [QUERY_ECONOMY] = 't',
    [QUERY_PLAYER_HISTORY] = 'u', [QUERY_PLAYER_EXPORT] = 'v', [QUERY_LEASES] = 'w',
};

int cursor_page_size(const struct query *query) {
    return query->limit > 0 ? MIN(query->limit, QUERY_LIMIT_MAX) : QUERY_LIMIT_DEFAULT;
}

bool cursor_refuse(struct answer *answer) {
    return refuse(&answer->refusal, REASON_BAD_REQUEST,
                  "`after` is not a cursor that this list gave.");
}

const char *cursor_page_start(const struct query *query, struct answer *answer) {
    assert(letters[query->kind]);
    const char *cursor = query->after;
    if (!cursor) return "";
    size_t size = strlen(cursor);
    char *key = arena_alloc(&answer->arena, size + 1);
    if (size > 1 && cursor[0] == letters[query->kind] &&
        sodium_hex2bin((unsigned char *)key, size, cursor + 1, size - 1, NULL, NULL, NULL) == 0)
        return key;
    cursor_refuse(answer);
    return NULL;
}

int64_t cursor_number(const char *key, int64_t at_first) {
    return *key ? strtoll(key, NULL, 10) : at_first;
}

const char *cursor_after(const struct query *query, struct answer *answer, const char *key) {
    size_t digits = 2 * strlen(key);
    char *cursor = arena_alloc(&answer->arena, digits + 2);
    cursor[0] = letters[query->kind];
    sodium_bin2hex(cursor + 1, digits + 1, (const unsigned char *)key, strlen(key));
    return cursor;
}

const char *cursor_after_number(const struct query *query, struct answer *answer, int64_t key) {
    return cursor_after(query, answer, arena_format(&answer->arena, "%lld", (long long)key));
}

void cursor_page_end(const struct query *query, struct answer *answer) {
    if (answer->rows.count <= (size_t)cursor_page_size(query)) return;
    answer->next = cursor_after(query, answer, answer->rows.at[--answer->rows.count - 1].key);
}

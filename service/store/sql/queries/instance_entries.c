/* Remembers which ledger entries name each instance that a query has asked about. */
#include "store/sql/queries.h"
#include "json/writer.h"

struct instance_entries *ledger_index_entries(struct ledger_index *index, const char *id) {
    struct instance_entries *entries = map_get(&index->by_id, id);
    if (entries) return entries;
    entries = ARENA_NEW(&index->arena, struct instance_entries, 1);
    entries->id = arena_text(&index->arena, id);
    map_put(&index->by_id, entries->id, entries);
    return entries;
}

struct instance_entries *ledger_index_find(struct ledger_index *index, const char *id) {
    struct instance_entries *entries = ledger_index_entries(index, id);
    if (entries->whole) return entries;
    index->indexes->list_entries(index, entries);
    LIST_SORT(entries->seqs, seq_compare);
    entries->whole = true;
    return entries;
}

void ledger_index_close(struct ledger_index *index) {
    MAP_EACH(struct instance_entries, entries, &index->by_id) VEC_FREE(entries->seqs);
    map_free(&index->by_id);
    arena_free(&index->arena);
}

int seq_compare(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

struct sql_value as_seqs(struct buffer *json, const int64_t *seqs, size_t count) {
    json->size = 0;
    struct writer writer = {.out = json};
    write_array(&writer, NULL);
    for (size_t i = 0; i < count; i++) write_integer(&writer, NULL, seqs[i]);
    write_array_end(&writer);
    return as_text(buffer_text(json));
}

/* Taking, releasing and offering leases. The rules are in migrations/postgres/. */
#include "store/leases.h"

#include "store/postgres/internal.h"
#include "store/sql/load.h"

static int by_lease(const struct lease_record *first, const struct lease_record *second) {
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcmp(first->id, second->id);
}

static int by_lease_then_order(const void *a, const void *b) {
    const struct lease_record *first = *(const struct lease_record *const *)a;
    const struct lease_record *second = *(const struct lease_record *const *)b;
    int order = by_lease(first, second);
    return order ? order : (first > second) - (first < second);
}

void postgres_add_lease_changes(struct postgres_store *store, const struct records *records,
                                struct call *call) {
    VEC(const struct lease_record *) changes = {0};
    EACH(const struct record, record, records->list)
        if (record->kind == RECORD_LEASE) VEC_PUSH(changes, &record->lease);
    if (!changes.count) return;
    LIST_SORT(changes, by_lease_then_order);

    struct array kinds = {0}, ids = {0}, made = {0}, holders = {0};
    bool was_made = false;
    for (size_t i = 0; i < changes.count; i++) {
        const struct lease_record *change = changes.at[i];
        was_made |= change->node == store->node.id;
        if (i + 1 < changes.count && !by_lease(change, changes.at[i + 1])) continue;
        array_add(&kinds, OID_TEXT, as_text(lease_kind_names[change->kind]));
        array_add(&ids, OID_TEXT, as_text(change->id));
        array_add(&made, OID_BOOL, as_integer(was_made));
        array_add(&holders, OID_INT8, as_integer(change->node));
        was_made = false;
    }
    call_function(call, ",", "save_leases");
    call_add(call, OID_INT8, as_integer(store->node.id));
    call_add(call, OID_INT8, as_integer(LEASE_OFFER_MS));
    call_add_array(call, OID_TEXT, &kinds);
    call_add_array(call, OID_TEXT, &ids);
    call_add_array(call, OID_BOOL, &made);
    call_add_array(call, OID_INT8, &holders);
    buffer_add_text(&call->sql, ")");
    buffer_free(&kinds.elements);
    buffer_free(&ids.elements);
    buffer_free(&made.elements);
    buffer_free(&holders.elements);
    VEC_FREE(changes);
}

bool store_acquire(struct store *base, struct lease_request *const *requests, size_t count) {
    if (!count) return !base->database.error.failed;
    struct postgres_store *store = postgres_of(base);
    struct array kinds = {0}, ids = {0}, offers = {0};
    for (size_t i = 0; i < count; i++) {
        array_add(&kinds, OID_TEXT, as_text(lease_kind_names[requests[i]->kind]));
        array_add(&ids, OID_TEXT, as_text(requests[i]->id));
        array_add(&offers, OID_INT8, as_integer(requests[i]->offer_to));
    }
    PGresult *row;
    do {
        struct call call = {0};
        call_function(&call, "SELECT ", "acquire_leases");
        call_add(&call, OID_INT8, as_integer(store->node.id));
        call_add(&call, OID_INT8, as_integer(++store->acquisition));
        call_add(&call, OID_INT8, as_integer(LEASE_OFFER_MS));
        call_add_array(&call, OID_TEXT, &kinds);
        call_add_array(&call, OID_TEXT, &ids);
        call_add_array(&call, OID_INT8, &offers);
        row = call_run(&call, "), cluster_news()", &base->database);
    } while (store_retries(base));

    int64_t *holders = mem_alloc(count * sizeof *holders);
    call_read_integers(row, 0, holders, count);
    for (size_t i = 0; i < count; i++) requests[i]->holder = holders[i];
    postgres_take_news(store, row, 1);
    free(holders);
    PQclear(row);
    buffer_free(&kinds.elements);
    buffer_free(&ids.elements);
    buffer_free(&offers.elements);
    return !base->database.error.failed;
}

/* Every node asks every second. Each would go through every occupied room of the cluster, at 6 µs a
 * room, so it does that only when some may have been freed since it last found none. */
bool store_find_unleased_rooms(struct store *base, int64_t until_ms, int most,
                               struct records *into) {
    struct postgres_store *store = postgres_of(base);
    int64_t freed;
    do freed = SQL_INTEGER(&base->database, "SELECT value + 1 FROM counters WHERE name = 'freed'");
    while (store_retries(base));
    size_t first = into->list.count;
    bool loaded = LOAD(base, TABLE_ROOMS, into, "SELECT * FROM unleased_rooms(?, ?, ?, ? <> 0)",
                       as_integer(store->node.id), as_integer(until_ms), as_integer(most),
                       as_integer(freed != store->searched_freed));
    if (into->list.count == first) store->searched_freed = freed;
    return loaded;
}

/* A round is one statement: the fence, and then a call for each table that it writes. */
#include "base/map.h"
#include "store/postgres/internal.h"
#include "store/postgres/reading.h"
#include "store/sql/revisions.h"
#include "store/supply.h"

/* Chunks are named by their bytes and never change, so they need no fence, and are saved first. */
static void save_chunks(struct database *database, int height, struct chunk *chunks, size_t count) {
    struct array digests = {0}, bytes = {0};
    for (const struct chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        array_add(&digests, OID_BYTEA, as_bytes(chunk->digest, sizeof chunk->digest));
        array_add(&bytes, OID_BYTEA, as_bytes(chunk->bytes, chunk->size));
    }
    struct call call = {0};
    call_function(&call, "SELECT ", "save_chunks");
    call_add(&call, OID_INT8, as_integer(height));
    call_add_array(&call, OID_BYTEA, &digests);
    call_add_array(&call, OID_BYTEA, &bytes);
    PGresult *row = call_run(&call, ")", database);

    int64_t *ids = mem_alloc(count * sizeof *ids);
    call_read_integers(row, 0, ids, count);
    for (size_t i = 0; i < count; i++) chunks[i].id = ids[i];
    free(ids);
    PQclear(row);
    buffer_free(&digests.elements);
    buffer_free(&bytes.elements);
}

/* The table and the key, as PostgreSQL will see them. */
static const char *key_text(struct buffer *text, enum table_id id, const struct row *row) {
    text->size = 0;
    buffer_add_byte(text, (char)('A' + id));
    for (size_t i = 1; i <= record_tables[id].key_count; i++) {
        buffer_add_byte(text, '\xFF'); /* No UTF-8 has it. */
        size_t start = text->size;
        if (row->values[i].type) buffer_add_text(text, row->values[i].bytes);
        utf8_repair(buffer_text(text) + start);
    }
    return buffer_text(text);
}

/* Says of each record whether a later one makes it needless. A statement cannot write a row twice,
 * and a table's deletes run before its saves. The caller frees it. */
static bool *find_superseded(const struct records *records, struct row *row) {
    bool *superseded = mem_alloc(records->list.count + 1);
    struct map settled = {0};
    struct arena keys = {0};
    struct buffer text = {0};
    for (size_t i = records->list.count; i-- > 0;) {
        struct record key_only = records->list.at[i];
        enum table_id id = table_of(&key_only);
        if (id == TABLE_COUNT || !record_tables[id].key_count) continue;
        bool settles = key_only.deleted || !record_tables[id].never_updated;
        key_only.deleted = true;
        row_fill(row, &record_tables[id], &key_only);
        const char *key = key_text(&text, id, row);
        superseded[i] = map_get(&settled, key);
        if (settles && !superseded[i]) map_put(&settled, arena_text(&keys, key), superseded);
    }
    map_free(&settled);
    arena_free(&keys);
    buffer_free(&text);
    return superseded;
}

struct round_summary {
    int64_t events;
    bool saves_access, erases;
};

static struct round_summary gather_rows(struct postgres_store *store,
                                        const struct records *records) {
    struct database *database = &store->base.database;
    struct round_summary summary = {0};
    struct row row = {0};
    bool *superseded = find_superseded(records, &row);
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_NODE) {
            int64_t me = store->node.id;
            store->node = record->node;
            store->node.id = me;
        }
        enum table_id id = table_of(record);
        if (id == TABLE_COUNT || superseded[record - records->list.at]) continue;
        if (record->deleted && !record_tables[id].key_count) {
            database_fail(database, "A row of %s cannot be deleted.", record_tables[id].name);
            continue;
        }
        int64_t number = record_is_in_feed(record) ? summary.events++ : 0;
        if (id == TABLE_REVISIONS)
            number = revisions_save_text(database, save_chunks, record->revision.pack);
        summary.saves_access |= id == TABLE_ACCOUNTS || id == TABLE_CREDENTIALS;
        summary.erases |= id == TABLE_ERASURES;
        enum writer_verb verb = record->deleted ? WRITER_DELETE : WRITER_SAVE;
        row_fill(&row, &record_tables[id], record);
        written_rows_add(&store->rows[id][verb], id, verb, &row, number);
    }
    free(superseded);
    row_free(&row);
    return summary;
}

static void add_economy_changes(const struct records *records, struct call *call) {
    static const enum type_oid types[] = {OID_INT8, OID_TEXT,   OID_TEXT,
                                          OID_TEXT, OID_FLOAT8, OID_FLOAT8};
    struct array columns[COUNT_OF(types)] = {0};
    supply_change_vec changes = supply_changes_of(records);
    EACH(const struct supply_change, change, changes) {
        const struct sql_value values[] = {
            as_integer(change->day),       as_text(supply_type_names[change->type]),
            as_text(change->id),           as_text(change->cause),
            as_real((double)change->made), as_real((double)change->destroyed)};
        for (size_t i = 0; i < COUNT_OF(types); i++) array_add(&columns[i], types[i], values[i]);
    }
    if (changes.count) {
        call_function(call, ",", "save_economy_changes");
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            call_add_array(call, types[i], &columns[i]);
            buffer_free(&columns[i].elements);
        }
        buffer_add_text(&call->sql, ")");
    }
    VEC_FREE(changes);
}

static void add_fence(const struct postgres_store *store, struct round_summary summary,
                      struct call *call) {
    const struct node_record *node = &store->node;
    const struct runs *runs = &store->base.runs;
    call_function(call, " FROM ", "begin_round");
    call_add(call, OID_INT8, as_integer(node->id));
    call_add(call, OID_INT8, as_integer(store->round + 1));
    call_add(call, OID_INT8, as_integer(summary.events));
    call_add(call, OID_BOOL, as_integer(summary.saves_access));
    call_add(call, OID_INT8, as_integer(NODE_EXPIRY_MS));
    call_add(call, OID_INT8,
             runs->list.count ? as_integer(runs->list.at[runs->list.count - 1].ended_ms)
                              : (struct sql_value){0});
    call_add(call, OID_INT8, as_integer(runs->system_ms));
    call_add(call, OID_BOOL, as_integer(node->draining));
    const int64_t figures[] = {node->load_pct, node->rooms, node->players, node->content_seen,
                               node->access_seen};
    for (size_t i = 0; i < COUNT_OF(figures); i++) call_add(call, OID_INT8, as_integer(figures[i]));
}

/* The fence gives the one row, and the calls in its list then run from left to right. */
static void send_round(struct postgres_store *store, const struct records *records) {
    struct round_summary summary = gather_rows(store, records);
    struct call call = {0};
    buffer_add_text(&call.sql, "SELECT CASE WHEN batch IS NOT NULL THEN num_nulls(batch");
    postgres_add_lease_changes(store, records, &call);
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        for (enum writer_verb verb = 0; verb < WRITER_VERB_COUNT; verb++)
            written_rows_flush(&store->rows[id][verb], id, verb, &call);
    add_economy_changes(records, &call);
    buffer_add_text(&call.sql, ") END, cluster_news(), ARRAY[coalesce(batch, -1)]");
    add_fence(store, summary, &call);

    struct database *database = &store->base.database;
    if (summary.erases) SQL_RUN(database, "BEGIN");
    PGresult *row = call_run(&call, ") AS batch", database);
    postgres_take_news(store, row, 1);
    if (summary.erases) {
        int64_t batch = -1; /* The round was applied before. */
        call_read_integers(row, 2, &batch, 1);
        if (batch >= 0) postgres_begin_erasures(database, records, batch);
        SQL_RUN(database, "COMMIT");
    }
    PQclear(row);
}

bool postgres_commit(struct store *base, const struct records *records) {
    struct postgres_store *store = postgres_of(base);
    do send_round(store, records);
    while (store_retries(base));
    store->round++;
    return !base->database.error.failed;
}

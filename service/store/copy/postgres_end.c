/* PostgreSQL as one end of a copy. A target is filled in one transaction, by COPY. */
#include "store/copy/ends.h"
#include "store/postgres/connection.h"
#include "store/postgres/offline.h"
#include "store/postgres/reading.h"

#include <inttypes.h>
#include <sodium.h>

/* Batch 1 has the events from seq 1, and so on. */
enum { EVENTS_PER_BATCH = 256, SENT_BYTES = 64 << 10 };

struct postgres_end {
    struct copy_end base;
    bool is_source, copying, events;
    struct buffer rows; /* Those not yet sent, in COPY's text format. */
};

static struct postgres_end *own(struct copy_end *end) {
    return CONTAINER_OF(end, struct postgres_end, base);
}

static struct copy_end *open_source(const struct store_options *options) {
    struct postgres_end *end = mem_alloc(sizeof *end);
    struct database *database = &end->base.database;
    end->is_source = true;
    if (postgres_connect(database, options) && postgres_check_schema(database) &&
        postgres_begin_alone(database))
        SQL_RUN(database, "SELECT number_batches(), add_up_economy(?)",
                as_integer(ECONOMY_CAUSES_MAX));
    database_script(database, "SET LOCAL cursor_tuple_fraction = 1");
    return &end->base;
}

/* A node that started and stopped has left its run, and nothing else. */
static void check_empty(struct database *database) {
    EACH(const struct copied_table, table, copied_tables)
        if (!text_equal(table->name, "runs") && SQL_INTEGER(database, table->any_row))
            database_fail(database,
                          "The database %s has a game already. Copy into an empty database.",
                          PQdb(database->handle));
    SQL_RUN(database, "DELETE FROM runs");
}

static struct copy_end *open_target(const struct store_options *options) {
    struct postgres_end *end = mem_alloc(sizeof *end);
    struct database *database = &end->base.database;
    if (postgres_connect(database, options) && postgres_migrate(database) &&
        postgres_begin_alone(database))
        check_empty(database);
    return &end->base;
}

static void begin_table(struct copy_end *target, const char *table, text_list columns,
                        bool events) {
    struct buffer sql = {0};
    buffer_format(&sql, "COPY %s (%s", table, events ? "batch, n" : columns.at[0]);
    for (size_t i = 1; i < columns.count; i++) buffer_format(&sql, ", %s", columns.at[i]);
    buffer_add_text(&sql, ") FROM STDIN");
    PGresult *result = PQexec(target->database.handle, buffer_text(&sql));
    own(target)->events = events;
    own(target)->copying = PQresultStatus(result) == PGRES_COPY_IN;
    if (!own(target)->copying) postgres_fail(&target->database, result);
    PQclear(result);
    buffer_free(&sql);
}

/* Text that is not UTF-8 is repaired, as it is when a node saves it. */
static void add_text(struct buffer *rows, const char *text) {
    size_t start = rows->size;
    for (; *text; text++) {
        if (strchr("\\\t\n\r", *text)) buffer_add_byte(rows, '\\');
        buffer_add_byte(rows, (char)(*text == '\n' ? 'n' : *text == '\r' ? 'r' : *text));
    }
    utf8_repair(buffer_text(rows) + start);
}

static void add_value(struct buffer *rows, const struct sql_value *value) {
    switch (value->type) {
    case SQL_NULL: buffer_add_text(rows, "\\N"); break;
    case SQL_TEXT: add_text(rows, value->bytes); break;
    case SQL_INT64: buffer_format(rows, "%" PRId64, value->integer); break;
    case SQL_REAL: buffer_format(rows, "%.17g", value->real); break;
    case SQL_BYTES:
        buffer_add_text(rows, "\\\\x");
        sodium_bin2hex(buffer_reserve(rows, 2 * value->size), 2 * value->size + 1, value->bytes,
                       value->size);
        rows->size += 2 * value->size;
        break;
    }
}

static void send_rows(struct postgres_end *end) {
    struct database *database = &end->base.database;
    if (PQputCopyData(database->handle, end->rows.bytes, (int)end->rows.size) != 1)
        postgres_fail(database, NULL);
    end->rows.size = 0;
}

static void add_row(struct copy_end *target, const struct sql_value *values, size_t count) {
    struct postgres_end *end = own(target);
    if (end->events)
        buffer_format(&end->rows, "%" PRId64 "\t%" PRId64,
                      (values[1].integer - 1) / EVENTS_PER_BATCH + 1,
                      (values[1].integer - 1) % EVENTS_PER_BATCH);
    else
        add_value(&end->rows, &values[1]);
    for (size_t i = 2; i < count; i++) {
        buffer_add_byte(&end->rows, '\t');
        add_value(&end->rows, &values[i]);
    }
    buffer_add_byte(&end->rows, '\n');
    if (end->rows.size >= SENT_BYTES) send_rows(end);
}

static void end_table(struct copy_end *target) {
    if (!own(target)->copying) return;
    send_rows(own(target));
    struct database *database = &target->database;
    PQclear(postgres_finish(database, PQputCopyEnd(database->handle, NULL) == 1));
}

// clang-format off
#define GO_ON_AFTER(table, column) \
    "SELECT setval(pg_get_serial_sequence('" table "', '" column "'), max(" column ")) FROM " table ";"
static const char finish_sql[] =
    "SELECT number_batches();"
    GO_ON_AFTER("batches", "id") GO_ON_AFTER("admin_log", "seq") GO_ON_AFTER("receipts", "seq")
    GO_ON_AFTER("chunks", "id") GO_ON_AFTER("runs", "number")
    "ANALYZE; SET LOCAL cursor_tuple_fraction = 1";
// clang-format on

static void finish(struct copy_end *target, int64_t last_seq) {
    struct database *database = &target->database;
    int64_t pruned_batches = ledger_pruned_through(database) / EVENTS_PER_BATCH;
    SQL_RUN(database, "UPDATE counters SET value = ? WHERE name = 'seq'",
            as_integer(pruned_batches * EVENTS_PER_BATCH));
    SQL_RUN(database,
            "INSERT INTO batches (id, events) SELECT id, least(?3, ?2 - (id - 1) * ?3)"
            " FROM generate_series(?1 + 1, (?2 + ?3 - 1) / ?3) AS id",
            as_integer(pruned_batches), as_integer(last_seq), as_integer(EVENTS_PER_BATCH));
    database_script(database, finish_sql);
}

static void publish(struct copy_end *target) {
    database_script(&target->database, "COMMIT");
}

/* In a source, the nodes that had expired stay ended, so that one that was only paused cannot go on
 * with a game that has moved. */
static void close_end(struct copy_end *end) {
    if (own(end)->is_source) database_script(&end->database, "COMMIT");
    postgres_disconnect(&end->database);
    buffer_free(&own(end)->rows);
    free(own(end));
}

const struct copy_backend postgres_copy = {
    &postgres_indexes, open_source, open_target, begin_table, add_row,
    end_table,         finish,      publish,     close_end,
};

/* The two databases name their tables and columns alike, so a copy goes row by row and knows little
 * of what is in them. It holds a few hundred rows at a time. */
#include "store/copy.h"

#include "store/copy/ends.h"
#include "store/sql/upkeep.h"

#include <assert.h>

struct copy {
    const struct copy_backend *from, *to;
    struct copy_end *source, *target;
    struct copy_progress *progress;
    int64_t last_seq;
};

static bool is_sound(const struct copy *copy) {
    return !copy->source->database.error.failed && !copy->target->database.error.failed;
}

static struct sql_value value_at(struct statement *row, int column) {
    switch (column_type(row, column)) {
    case SQL_NULL: return (struct sql_value){0};
    case SQL_TEXT: return as_text(column_text(row, column));
    case SQL_INT64: return as_integer(column_integer(row, column));
    case SQL_REAL: return as_real(column_real(row, column));
    case SQL_BYTES: {
        size_t size;
        const void *bytes = column_bytes(row, column, &size);
        return as_bytes(size ? bytes : "", size);
    }
    }
    abort();
}

/* Where in the source's rows the columns are. */
struct copied_columns {
    int positions[COLUMNS_MAX];
    size_t count;
};

static struct copied_columns begin_table(struct copy *copy, const struct copied_table *table,
                                         struct statement *row) {
    struct copied_columns columns = {0};
    const char *names[COLUMNS_MAX];
    assert(column_count(row) <= COLUMNS_MAX);
    for (int at = 0; at < column_count(row); at++) {
        const char *name = column_name(row, at);
        if (text_equal(name, table->left_out[0]) || text_equal(name, table->left_out[1])) continue;
        names[columns.count] = name;
        columns.positions[columns.count++] = at;
    }
    copy->to->begin_table(copy->target, table->name, (text_list){names, columns.count},
                          table->events);
    return columns;
}

static void copy_table(struct copy *copy, const struct copied_table *table) {
    struct database *source = &copy->source->database;
    struct copied_columns columns = {0};
    copy->progress->doing = table->doing;
    struct statement *row = database_stream(SQL(source, table->rows));
    while (is_sound(copy) && database_row(source, row)) {
        if (!columns.count) columns = begin_table(copy, table, row);
        struct sql_value values[1 + COLUMNS_MAX] = {0};
        for (size_t i = 0; i < columns.count; i++)
            values[1 + i] = value_at(row, columns.positions[i]);
        if (table->events) copy->last_seq = MAX(copy->last_seq, values[1].integer);
        copy->to->add_row(copy->target, values, 1 + columns.count);
        copy->progress->rows++;
    }
    if (columns.count) copy->to->end_table(copy->target);
}

static void copy_bookkeeping(struct copy *copy) {
    struct database *source = &copy->source->database;
    struct statement *row = SQL(source, "SELECT timeline, pruned_through, usual_pruned_through,"
                                        " economy_since_ms FROM bookkeeping");
    while (database_row(source, row)) {
        copy->last_seq = column_integer(row, 1);
        SQL_RUN(&copy->target->database,
                "UPDATE bookkeeping SET timeline = ?, pruned_through = ?, usual_pruned_through = ?,"
                " economy_since_ms = nullif(?, 0)",
                as_text(column_text(row, 0)), as_integer(column_integer(row, 1)),
                as_integer(column_integer(row, 2)), as_integer(column_integer(row, 3)));
    }
}

/* A game that had differences before may still be moved, but the copy must add none. */
static void audit(struct copy *copy, struct answer *of_copy) {
    const struct query query = {QUERY_AUDIT};
    copy->progress->doing = "Auditing the copy";
    query_answer(&copy->target->database, copy->to->indexes, &query, of_copy);
    if (!is_sound(copy) || !of_copy->audit.difference_count) return;

    struct answer of_source = {0};
    copy->progress->doing = "Auditing the source";
    query_answer(&copy->source->database, copy->from->indexes, &query, &of_source);
    if (of_copy->audit.difference_count > of_source.audit.difference_count)
        database_fail(&copy->target->database,
                      "The audit finds %lld differences in the copy and %lld in the source, so the "
                      "copy was not kept. The first: %s",
                      (long long)of_copy->audit.difference_count,
                      (long long)of_source.audit.difference_count,
                      of_copy->rows.at->difference.message);
    answer_free(&of_source);
}

static void fill_target(struct copy *copy, struct answer *report) {
    copy_bookkeeping(copy);
    EACH(const struct copied_table, table, copied_tables)
        if (is_sound(copy)) copy_table(copy, table);
    copy->progress->doing = "Indexing";
    if (is_sound(copy)) copy->to->finish(copy->target, copy->last_seq);
    if (is_sound(copy)) audit(copy, report);
    if (is_sound(copy)) copy->to->publish(copy->target);
}

static bool check(const struct copy_end *end, const char *called, struct first_error *error) {
    const struct first_error *own = &end->database.error;
    return !own->failed || first_error_set(error, "%s: %s", called, own->message);
}

bool store_copy(const struct store_options *from, const struct store_options *to,
                struct copy_progress *progress, struct copy_result *result) {
    struct copy copy = {from->database ? &postgres_copy : &sqlite_copy,
                        to->database ? &postgres_copy : &sqlite_copy, .progress = progress};
    struct first_error error = {0};
    *result = (struct copy_result){0};
    copy.source = copy.from->open_source(from);
    if (erase_is_unfinished(&copy.source->database))
        database_fail(&copy.source->database,
                      "A player is being erased. Run `latch serve` until it has finished that.");
    if (check(copy.source, "The source", &error)) {
        copy.target = copy.to->open_target(to);
        if (is_sound(&copy)) fill_target(&copy, &result->audit);
        check(copy.source, "The source", &error);
        check(copy.target, "The target", &error);
        copy.to->close(copy.target);
    }
    copy.from->close(copy.source);
    text_copy(result->error, sizeof result->error, error.message);
    return !error.failed;
}

#include "store/sql/database.h"

#include "base/buffer.h"

void database_close(struct database *database) {
    EACH(struct prepared, prepared, database->prepared)
        database->driver->finalize(prepared->statement);
    VEC_FREE(database->prepared);
    if (database->handle) database->driver->close(database);
    database->handle = NULL;
}

bool database_spend(struct database *database, int64_t steps) {
    const struct query *query = database->query;
    if (!query) return false;
    database->steps += steps;
    database->cut_short |= (query->steps_max && database->steps > query->steps_max) ||
                           (query->abandoned && atomic_load(query->abandoned));
    return database->cut_short;
}

/* Each use moves a statement one place forward, so those of a commit are soon found first. */
struct statement *database_find(struct database *database, const void *key) {
    EACH(struct prepared, prepared, database->prepared) {
        if (prepared->key != key) continue;
        struct prepared found = *prepared;
        if (prepared != database->prepared.at) {
            *prepared = prepared[-1];
            prepared[-1] = found;
        }
        return found.statement;
    }
    return NULL;
}

/* Copies the SQL with only this dialect's half of each DIALECT(). */
static const char *choose_dialect(struct buffer *chosen, const char *sql, enum dialect dialect) {
    uint64_t skipping = 0; /* A bit for each that is open, the innermost lowest. */
    for (; *sql; sql++) {
        if (*sql == '\001')
            skipping = skipping << 1 | (dialect != DIALECT_SQLITE);
        else if (*sql == '\002')
            skipping ^= 1;
        else if (*sql == '\003')
            skipping >>= 1;
        else if (!skipping)
            buffer_add_byte(chosen, *sql);
    }
    return buffer_text(chosen);
}

struct statement *database_prepare(struct database *database, const void *key, const char *sql) {
    if (database->error.failed) return NULL;
    struct buffer chosen = {0};
    struct statement *statement = database->driver->prepare(
        database, choose_dialect(&chosen, sql, database->driver->dialect));
    buffer_free(&chosen);
    if (statement) VEC_PUSH(database->prepared, (struct prepared){key, statement});
    return statement;
}

void database_forget(struct database *database, const void *key) {
    EACH(struct prepared, prepared, database->prepared) {
        if (prepared->key != key) continue;
        database->driver->finalize(prepared->statement);
        VEC_SWAP_REMOVE(database->prepared, (size_t)(prepared - database->prepared.at));
        return;
    }
}

struct statement *database_rebind(struct database *database, struct statement *statement,
                                  const struct sql_value *values, size_t count) {
    if (database->error.failed) return NULL;
    statement->filter = NULL;
    statement->streams = false;
    database->driver->bind(database, statement, values,
                           MIN(count, (size_t)statement->parameter_count + 1));
    return database->error.failed ? NULL : statement;
}

struct statement *database_bind(struct database *database, const char *sql,
                                const struct sql_value *values, size_t count) {
    struct statement *statement = database_find(database, sql);
    if (!statement) statement = database_prepare(database, sql, sql);
    return database_rebind(database, statement, values, count);
}

struct statement *database_stream(struct statement *statement) {
    if (statement) statement->streams = true;
    return statement;
}

void database_send_ahead(struct database *database, struct statement *const *statements,
                         size_t count) {
    if (!database->error.failed && database->driver->send_ahead)
        database->driver->send_ahead(database, statements, count);
}

struct statement *database_filter(struct statement *statement, struct row_filter *filter) {
    if (statement) statement->filter = filter;
    return database_stream(statement);
}

bool database_row(struct database *database, struct statement *statement) {
    struct row_filter *filter = database->error.failed ? NULL : statement->filter;
    while (!database->error.failed && (!filter || filter->most) &&
           database->driver->step(database, statement)) {
        if (!filter) return true;
        if (!filter->keeps(filter, statement)) continue;
        filter->most--;
        return true;
    }
    statement_reset(statement);
    return false;
}

bool database_run(struct database *database, struct statement *statement) {
    while (database_row(database, statement)) continue;
    return !database->error.failed;
}

int64_t database_integer(struct database *database, struct statement *statement) {
    if (!database_row(database, statement)) return 0;
    int64_t integer = column_integer(statement, 0);
    statement_reset(statement);
    return integer;
}

bool database_script(struct database *database, const char *sql) {
    if (database->error.failed) return false;
    struct buffer chosen = {0};
    database->driver->script(database, choose_dialect(&chosen, sql, database->driver->dialect));
    buffer_free(&chosen);
    return !database->error.failed;
}

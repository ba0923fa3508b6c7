#include "store/sqlite/database.h"

#include "base/text.h"

enum { STEPS_BETWEEN_CHECKS = 1000 };

static bool check(struct database *database, int status) {
    if (status == SQLITE_OK) return true;
    const char *file = sqlite3_db_filename(database->handle, "main");
    return database_fail(database, "SQLite reports \"%s\" (code %d) for %s.",
                         sqlite3_errmsg(database->handle), status, file ? file : "the database");
}

/* Counting memory takes a lock, shared by all threads. It can be turned off only before any use. */
__attribute__((constructor)) static void stop_counting_memory(void) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static void sql_contains(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const char *folded = (const char *)sqlite3_value_text(values[1]);
    sqlite3_result_int(
        call, !folded || text_contains_folded((const char *)sqlite3_value_text(values[0]), folded));
}

static void sql_erases(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const struct database *database = sqlite3_user_data(call);
    enum text_form form = (enum text_form)sqlite3_value_int(values[0]);
    const char *text = (const char *)sqlite3_value_text(values[1]);
    struct arena arena = {0};
    sqlite3_result_int(call, erasure_apply(database->erasure, form, text, &arena) != text);
    arena_free(&arena);
}

struct sqlite_statement {
    struct statement base;
    sqlite3_stmt *prepared;
};

sqlite3_stmt *sqlite_statement_of(struct statement *statement) {
    return CONTAINER_OF(statement, struct sqlite_statement, base)->prepared;
}

static struct statement *prepare(struct database *database, const char *sql) {
    sqlite3_stmt *prepared = NULL;
    if (!check(database, sqlite3_prepare_v3(database->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                            &prepared, NULL)))
        return NULL;
    struct sqlite_statement *statement = mem_alloc(sizeof *statement);
    *statement = (struct sqlite_statement){
        {database->driver, sqlite3_bind_parameter_count(prepared)}, prepared};
    return &statement->base;
}

static int bind_value(sqlite3_stmt *statement, int number, const struct sql_value *value) {
    switch (value->type) {
    case SQL_NULL: return SQLITE_OK;
    case SQL_TEXT: return sqlite3_bind_text(statement, number, value->bytes, -1, SQLITE_STATIC);
    case SQL_INT64: return sqlite3_bind_int64(statement, number, value->integer);
    case SQL_REAL: return sqlite3_bind_double(statement, number, value->real);
    case SQL_BYTES:
        return sqlite3_bind_blob64(statement, number, value->bytes, value->size, SQLITE_STATIC);
    }
    abort();
}

static void bind(struct database *database, struct statement *statement,
                 const struct sql_value *values, size_t count) {
    sqlite3_stmt *prepared = sqlite_statement_of(statement);
    sqlite3_clear_bindings(prepared); /* Cheaper than binding each NULL. */
    for (size_t number = 1; number < count; number++)
        if (values[number].type &&
            !check(database, bind_value(prepared, (int)number, &values[number])))
            return;
}

static bool step(struct database *database, struct statement *statement) {
    int status = sqlite3_step(sqlite_statement_of(statement));
    if (status != SQLITE_ROW && status != SQLITE_DONE) check(database, status);
    return status == SQLITE_ROW;
}

static void reset(struct statement *statement) {
    sqlite3_reset(sqlite_statement_of(statement));
}

static void finalize(struct statement *statement) {
    sqlite3_finalize(sqlite_statement_of(statement));
    free(statement);
}

static void script(struct database *database, const char *sql) {
    check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

static void close_handle(struct database *database) {
    sqlite3_close(database->handle);
}

static int count_columns(struct statement *row) {
    return sqlite3_column_count(sqlite_statement_of(row));
}

static const char *name_at(struct statement *row, int column) {
    return sqlite3_column_name(sqlite_statement_of(row), column);
}

static enum sql_type type_at(struct statement *row, int column) {
    switch (sqlite3_column_type(sqlite_statement_of(row), column)) {
    case SQLITE_TEXT: return SQL_TEXT;
    case SQLITE_INTEGER: return SQL_INT64;
    case SQLITE_FLOAT: return SQL_REAL;
    case SQLITE_BLOB: return SQL_BYTES;
    default: return SQL_NULL;
    }
}

static const char *text_at(struct statement *row, int column) {
    return (const char *)sqlite3_column_text(sqlite_statement_of(row), column);
}

static int64_t integer_at(struct statement *row, int column) {
    return sqlite3_column_int64(sqlite_statement_of(row), column);
}

static double real_at(struct statement *row, int column) {
    return sqlite3_column_double(sqlite_statement_of(row), column);
}

static const void *bytes_at(struct statement *row, int column, size_t *size) {
    const void *bytes = sqlite3_column_blob(sqlite_statement_of(row), column);
    *size = (size_t)sqlite3_column_bytes(sqlite_statement_of(row), column);
    return bytes;
}

static const struct driver driver = {
    DIALECT_SQLITE, prepare,       bind,    step,    reset,   finalize,   script,  close_handle,
    NULL,           count_columns, name_at, type_at, text_at, integer_at, real_at, bytes_at,
};

bool database_open(struct database *database, const char *path, int flags, const char *vfs) {
    sqlite3 *handle = NULL;
    int status = sqlite3_open_v2(path, &handle, flags | SQLITE_OPEN_NOMUTEX, vfs);
    database->driver = &driver;
    database->handle = handle;
    if (status != SQLITE_OK) {
        int cause = sqlite3_system_errno(database->handle);
        return database_fail(database, "Cannot open %s: %s.", path,
                             cause ? strerror(cause) : sqlite3_errmsg(database->handle));
    }
    sqlite3_extended_result_codes(database->handle, true);
    sqlite3_busy_timeout(database->handle, DATABASE_BUSY_TIMEOUT_MS);
    /* Or a misspelt column in double quotes would be taken for a string. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DDL, 0, NULL);
    check(database, sqlite3_create_function(handle, "erases", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                            database, sql_erases, NULL, NULL));
    return check(database, sqlite3_create_function(database->handle, "contains", 2,
                                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                                   sql_contains, NULL, NULL));
}

static int check_limit(void *database) {
    return database_spend(database, STEPS_BETWEEN_CHECKS);
}

void database_limit(struct database *database, const struct query *query) {
    database->query = query;
    sqlite3_progress_handler(database->handle, STEPS_BETWEEN_CHECKS, check_limit, database);
}

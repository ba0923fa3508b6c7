/* One SQLite connection, with its statements prepared once.
 * The first failure sticks: later calls do nothing and find no rows, so a run of them needs one
 * check of `error` at its end, and nothing can be written after a transaction has been lost. */
#pragma once

#include "model/query.h"
#include "store/error.h"

#include <sqlite3.h>

enum { DATABASE_BUSY_TIMEOUT_MS = 5000 };

struct prepared {
    const void *key; /* Most often the address of its SQL. */
    sqlite3_stmt *statement;
};

/* Closed when zeroed. */
struct database {
    sqlite3 *handle;
    VEC(struct prepared) prepared;
    struct first_error error;

    /* See database_limit(). */
    const struct query *query;
    int64_t steps;
    bool cut_short;
};

/* `flags` are SQLITE_OPEN_ ones. Close it whether or not it opened. Its SQL has
 * contains(text, search), which ignores case and accents, and is true if `search` is NULL. */
bool database_open(struct database *database, const char *path, int flags, const char *vfs);
/* Rolls back what is not committed, and leaves `error` to be read. */
void database_close(struct database *database);
/* Returns false, for `return database_fail(...)`. */
#define database_fail(database, ...) first_error_set(&(database)->error, __VA_ARGS__)
/* From now on a statement fails, and sets `cut_short`, once the query has used its `steps_max` or
 * has been abandoned. */
void database_limit(struct database *database, const struct query *query);

/* A parameter: NULL when zeroed. Text and bytes are borrowed while the statement runs. */
struct sql_value {
    int type;
    size_t size;
    union {
        const void *bytes;
        int64_t integer;
        double real;
    };
};

static inline struct sql_value as_text(const char *text) {
    return (struct sql_value){.type = text ? SQLITE_TEXT : 0, .bytes = text};
}

static inline struct sql_value as_integer(int64_t integer) {
    return (struct sql_value){.type = SQLITE_INTEGER, .integer = integer};
}

static inline struct sql_value as_real(double real) {
    return (struct sql_value){.type = SQLITE_FLOAT, .real = real};
}

/* NULL in place of the number that stands for none. */
static inline struct sql_value as_optional(int64_t integer, int64_t none) {
    return integer == none ? (struct sql_value){0} : as_integer(integer);
}

/* The statement that was prepared under `key`, or NULL. */
sqlite3_stmt *database_find(struct database *database, const void *key);
sqlite3_stmt *database_prepare(struct database *database, const void *key, const char *sql);
/* Finalizes the statement that was prepared under `key`, if any. */
void database_forget(struct database *database, const void *key);
bool database_bind_value(struct database *database, sqlite3_stmt *statement, int number,
                         struct sql_value value);
/* The statement, ready to step, with values[N] bound to ?N for each N that it has. Statements are
 * remembered by the address of `sql`, which must last as long as the connection. */
sqlite3_stmt *database_bind(struct database *database, const char *sql,
                            const struct sql_value *values, size_t count);
/* Steps. Go on until it is false, or reset the statement: an unfinished one holds a snapshot. */
bool database_row(struct database *database, sqlite3_stmt *statement);
bool database_run(struct database *database, sqlite3_stmt *statement);
/* The first column of the first row; 0 for NULL or no row. */
int64_t database_integer(struct database *database, sqlite3_stmt *statement);
/* Any number of statements, which are not remembered. */
bool database_script(struct database *database, const char *sql);

/* Each takes the database, the SQL, and the values of ?1, ?2 and so on. */
#define SQL(database, sql, ...)                                                                    \
    database_bind(database, sql, (const struct sql_value[]){{0}, __VA_ARGS__},                     \
                  COUNT_OF(((const struct sql_value[]){{0}, __VA_ARGS__})))
#define SQL_RUN(database, ...) database_run(database, SQL(database, __VA_ARGS__))
#define SQL_INTEGER(database, ...) database_integer(database, SQL(database, __VA_ARGS__))

/* Until the next step. */
static inline const char *column_text(sqlite3_stmt *row, int column) {
    return (const char *)sqlite3_column_text(row, column);
}

static inline bool column_is_null(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL;
}

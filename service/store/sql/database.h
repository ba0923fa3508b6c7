/* One connection, to SQLite or to PostgreSQL, and the statements that run on it.
 * The first failure sticks: later calls do nothing and find no rows, so a run of them needs one
 * check of `error` at its end, and nothing can be written after a transaction has been lost.
 *
 * One text of SQL serves both databases. Its parameters are ?1, ?2 and so on, and a bare ? is the
 * next after the highest so far. Where the two cannot be told the same, DIALECT() holds both. */
#pragma once

#include "model/query.h"
#include "store/error.h"

/* A part of a text of SQL. It may hold others. */
#define DIALECT(sqlite, postgres) "\001" sqlite "\002" postgres "\003"
enum dialect { DIALECT_SQLITE, DIALECT_POSTGRES };

/* A parameter: NULL when zeroed, which PostgreSQL takes to be of the type text. Text and bytes are
 * borrowed while the statement runs. */
struct sql_value {
    enum sql_type { SQL_NULL, SQL_TEXT, SQL_INT64, SQL_REAL, SQL_BYTES } type;
    size_t size; /* Of bytes. */
    union {
        const void *bytes;
        int64_t integer;
        double real;
    };
};

static inline struct sql_value as_text(const char *text) {
    return (struct sql_value){.type = text ? SQL_TEXT : SQL_NULL, .bytes = text};
}

static inline struct sql_value as_integer(int64_t integer) {
    return (struct sql_value){.type = SQL_INT64, .integer = integer};
}

static inline struct sql_value as_real(double real) {
    return (struct sql_value){.type = SQL_REAL, .real = real};
}

static inline struct sql_value as_bytes(const void *bytes, size_t size) {
    return (struct sql_value){.type = SQL_BYTES, .size = size, .bytes = bytes};
}

/* NULL in place of the number that stands for none. */
static inline struct sql_value as_optional(int64_t integer, int64_t none) {
    return integer == none ? (struct sql_value){0} : as_integer(integer);
}

struct statement;

/* For a test that PostgreSQL cannot make, so that its SQL passes more rows than it should. */
struct row_filter {
    bool (*keeps)(struct row_filter *filter, struct statement *row);
    int64_t most; /* How many more rows to give. */
};

/* A driver's own statement begins with this. */
struct statement {
    const struct driver *driver;
    int parameter_count;
    bool streams;              /* See database_stream(). */
    struct row_filter *filter; /* See database_filter(). */
};

struct prepared {
    const void *key; /* Most often the address of its SQL. */
    struct statement *statement;
};

/* Closed when zeroed. sqlite/database.h and postgres/statements.h open one. */
struct database {
    const struct driver *driver;
    void *handle; /* A sqlite3 or a PGconn. */
    VEC(struct prepared) prepared;
    struct first_error error;
    char sqlstate[6]; /* Of that failure, if it was PostgreSQL's or its connection's; else "". */

    /* Or NULL. SQLite's SQL has erases(form, text), which asks this if it would change the text. */
    const struct erasure *erasure;

    /* Or NULL. A statement fails, and sets `cut_short`, once this has used its `steps_max` or has
     * been abandoned. */
    const struct query *query;
    int64_t steps;
    bool cut_short;
};

/* Each of these reports a failure with database_fail(). None is given a DIALECT(). */
struct driver {
    enum dialect dialect;
    struct statement *(*prepare)(struct database *database, const char *sql);
    void (*bind)(struct database *database, struct statement *statement,
                 const struct sql_value *values, size_t count);
    bool (*step)(struct database *database, struct statement *statement);
    void (*reset)(struct statement *statement);
    void (*finalize)(struct statement *statement);
    void (*script)(struct database *database, const char *sql);
    void (*close)(struct database *database);
    /* Or NULL. */
    void (*send_ahead)(struct database *database, struct statement *const *statements,
                       size_t count);

    int (*column_count)(struct statement *row);
    const char *(*column_name)(struct statement *row, int column);
    enum sql_type (*column_type)(struct statement *row, int column);
    const char *(*column_text)(struct statement *row, int column);
    int64_t (*column_integer)(struct statement *row, int column);
    double (*column_real)(struct statement *row, int column);
    const void *(*column_bytes)(struct statement *row, int column, size_t *size);
};

/* Forgets its statements, and leaves `error` to be read. */
void database_close(struct database *database);
/* Returns false, for `return database_fail(...)`. */
#define database_fail(database, ...) first_error_set(&(database)->error, __VA_ARGS__)
/* For drivers: counts steps against `query`, and returns `cut_short`. */
bool database_spend(struct database *database, int64_t steps);

/* The statement that was prepared under `key`, or NULL. */
struct statement *database_find(struct database *database, const void *key);
struct statement *database_prepare(struct database *database, const void *key, const char *sql);
/* Finalizes the statement that was prepared under `key`, if any. */
void database_forget(struct database *database, const void *key);
/* The statement, ready to step, with values[N] bound to ?N for each N that it has. After a failure
 * it is NULL, which any function here that takes the database accepts. */
struct statement *database_rebind(struct database *database, struct statement *statement,
                                  const struct sql_value *values, size_t count);
/* The same. Statements are remembered by the address of `sql`, which must last as long as the
 * connection. */
struct statement *database_bind(struct database *database, const char *sql,
                                const struct sql_value *values, size_t count);
/* Marks a SELECT whose rows may be too many to hold at once. It must run in a transaction. */
struct statement *database_stream(struct statement *statement);
/* Says that these bound statements, all different, will run next and in this order. A database
 * across a network is sent them in one round trip. */
void database_send_ahead(struct database *database, struct statement *const *statements,
                         size_t count);
/* Until it is bound again, the statement gives only the rows that the filter keeps. It streams. */
struct statement *database_filter(struct statement *statement, struct row_filter *filter);
/* Steps. Go on until it is false, or reset the statement: an unfinished one holds a snapshot. Other
 * statements may run meanwhile. */
bool database_row(struct database *database, struct statement *statement);
bool database_run(struct database *database, struct statement *statement);
/* The first column of the first row; 0 for NULL or no row. */
int64_t database_integer(struct database *database, struct statement *statement);
/* Any number of statements, which are not remembered. */
bool database_script(struct database *database, const char *sql);

/* Each takes the database, the SQL, and the values of ?1, ?2 and so on. */
#define SQL(database, sql, ...)                                                                    \
    database_bind(database, sql, (const struct sql_value[]){{0}, __VA_ARGS__},                     \
                  COUNT_OF(((const struct sql_value[]){{0}, __VA_ARGS__})))
#define SQL_RUN(database, ...) database_run(database, SQL(database, __VA_ARGS__))
#define SQL_INTEGER(database, ...) database_integer(database, SQL(database, __VA_ARGS__))

static inline void statement_reset(struct statement *statement) {
    if (statement) statement->driver->reset(statement);
}

/* These describe the row that the last step gave. What they point at lasts until the next. */
static inline int column_count(struct statement *row) {
    return row->driver->column_count(row);
}

static inline const char *column_name(struct statement *row, int column) {
    return row->driver->column_name(row, column);
}

/* A truth value is an integer, 0 or 1. */
static inline enum sql_type column_type(struct statement *row, int column) {
    return row->driver->column_type(row, column);
}

static inline bool column_is_null(struct statement *row, int column) {
    return column_type(row, column) == SQL_NULL;
}

static inline const char *column_text(struct statement *row, int column) {
    return row->driver->column_text(row, column);
}

/* 0 for NULL, as are the next two. */
static inline int64_t column_integer(struct statement *row, int column) {
    return row->driver->column_integer(row, column);
}

static inline int column_int(struct statement *row, int column) {
    return (int)column_integer(row, column);
}

static inline double column_real(struct statement *row, int column) {
    return row->driver->column_real(row, column);
}

static inline const void *column_bytes(struct statement *row, int column, size_t *size) {
    return row->driver->column_bytes(row, column, size);
}

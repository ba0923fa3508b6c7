#include "store/postgres/statements.h"

#include "base/buffer.h"

#include <ctype.h>
#include <poll.h>
#include <uv.h>

enum { PARAMETERS_MAX = 64, STREAMED_ROWS = 500, LIMIT_CHECK_MS = 20 };
/* PostgreSQL counts no steps, so a query is charged for its waits instead, which include
 * the network's. */
enum { NS_PER_STEP = 1000 };

struct postgres_statement {
    struct statement base;
    char *sql;
    struct sql_value *values; /* Of $1 first. */
    PGresult *result;         /* NULL until it has run. */
    int row;
    VEC(void *) decoded; /* The columns of this row that have been read as bytes. */
    int cursor;          /* The number in its name, if it streams. */
};

static struct postgres_statement *own(struct statement *statement) {
    return CONTAINER_OF(statement, struct postgres_statement, base);
}

bool postgres_fail(struct database *database, const PGresult *result) {
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!message) message = PQerrorMessage(database->handle);
    /* A failure that the server did not report is the connection's. */
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!database->error.failed)
        text_copy(database->sqlstate, sizeof database->sqlstate, sqlstate ? sqlstate : "08006");
    return database_fail(database, "PostgreSQL reports \"%.*s\".", (int)strcspn(message, "\n"),
                         message);
}

static void cancel(PGconn *connection) {
    char unused[256];
    PGcancel *request = PQgetCancel(connection);
    PQcancel(request, unused, sizeof unused);
    PQfreeCancel(request);
}

/* False if the query was cut short first. The connection is then still busy, and of no more use. */
static bool wait_within_limit(struct database *database) {
    PGconn *connection = database->handle;
    while (database->query && PQisBusy(connection)) {
        uint64_t began_ns = uv_hrtime();
        poll(&(struct pollfd){PQsocket(connection), POLLIN}, 1, LIMIT_CHECK_MS);
        if (!PQconsumeInput(connection)) break;
        if (!database_spend(database, (int64_t)(uv_hrtime() - began_ns) / NS_PER_STEP)) continue;
        if (PQisBusy(connection)) cancel(connection);
        return database_fail(database, "The read was cut short.");
    }
    return true;
}

PGresult *postgres_finish(struct database *database, bool sent) {
    if (!sent) postgres_fail(database, NULL);
    PGresult *last = NULL;
    for (PGresult *next;
         sent && wait_within_limit(database) && (next = PQgetResult(database->handle));) {
        ExecStatusType status = PQresultStatus(next);
        if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) postgres_fail(database, next);
        PQclear(last);
        last = next;
    }
    if (!database->error.failed) return last;
    PQclear(last);
    return NULL;
}

static void script(struct database *database, const char *sql) {
    PQclear(postgres_finish(database, PQsendQuery(database->handle, sql)));
}

static struct statement *prepare(struct database *database, const char *sql) {
    struct buffer text = {0};
    int count = 0;
    for (bool quoted = false; *sql;) {
        char character = *sql++;
        quoted ^= character == '\'';
        if (character != '?' || quoted) {
            buffer_add_byte(&text, character);
            continue;
        }
        int number = isdigit(*sql) ? (int)strtol(sql, (char **)&sql, 10) : count + 1;
        buffer_format(&text, "$%d", number);
        count = MAX(count, number);
    }
    if (count > PARAMETERS_MAX) abort();
    struct postgres_statement *statement = mem_alloc(sizeof *statement);
    *statement = (struct postgres_statement){{database->driver, count},
                                             buffer_text(&text),
                                             mem_alloc((count + 1u) * sizeof *statement->values)};
    return &statement->base;
}

static void forget_decoded(struct postgres_statement *statement) {
    EACH(void *, bytes, statement->decoded) PQfreemem(*bytes);
    VEC_FREE(statement->decoded);
}

/* A cursor that is left open ends with its transaction. */
static void reset(struct statement *base) {
    struct postgres_statement *statement = own(base);
    PQclear(statement->result);
    statement->result = NULL;
    forget_decoded(statement);
}

static void bind_values(struct database *database, struct statement *base,
                        const struct sql_value *values, size_t count) {
    (void)database;
    reset(base);
    for (size_t number = 1; number <= (size_t)base->parameter_count; number++)
        own(base)->values[number - 1] = number < count ? values[number] : (struct sql_value){0};
}

/* Text that is not UTF-8 is repaired, as it is when it is saved. PostgreSQL would refuse it. */
static bool send_with_values(struct database *database, struct postgres_statement *statement,
                             const char *sql) {
    static const Oid oids[] = {[SQL_NULL] = OID_TEXT,
                               [SQL_TEXT] = OID_TEXT,
                               [SQL_INT64] = OID_INT8,
                               [SQL_REAL] = OID_FLOAT8,
                               [SQL_BYTES] = OID_BYTEA};
    Oid types[PARAMETERS_MAX];
    const char *bytes[PARAMETERS_MAX];
    int sizes[PARAMETERS_MAX], binary[PARAMETERS_MAX], count = statement->base.parameter_count;
    uint64_t numbers[PARAMETERS_MAX];
    struct arena repaired = {0};
    for (int i = 0; i < count; i++) {
        const struct sql_value *value = &statement->values[i];
        bool is_number = value->type == SQL_INT64 || value->type == SQL_REAL;
        numbers[i] = htobe64((uint64_t)value->integer); /* A real has the same bits. */
        types[i] = oids[value->type];
        bytes[i] = is_number ? (const char *)&numbers[i] : value->type ? value->bytes : NULL;
        sizes[i] = (int)(is_number ? sizeof numbers[i] : value->size);
        binary[i] = is_number || value->type == SQL_BYTES;
        if (value->type != SQL_TEXT || utf8_valid(bytes[i], strlen(bytes[i]))) continue;
        char *copy = arena_text(&repaired, bytes[i]);
        utf8_repair(copy);
        bytes[i] = copy;
    }
    bool sent = PQsendQueryParams(database->handle, sql, count, types, bytes, sizes, binary, 0);
    arena_free(&repaired);
    return sent;
}

static PGresult *execute(struct database *database, struct postgres_statement *statement,
                         const char *sql) {
    return postgres_finish(database, send_with_values(database, statement, sql));
}

static void send_ahead(struct database *database, struct statement *const *statements,
                       size_t count) {
    PGconn *connection = database->handle;
    bool sent = PQenterPipelineMode(connection);
    for (size_t i = 0; sent && i < count; i++)
        sent = send_with_values(database, own(statements[i]), own(statements[i])->sql);
    sent = sent && PQpipelineSync(connection);
    for (size_t i = 0; i < count && PQstatus(connection) == CONNECTION_OK; i++) {
        own(statements[i])->result = postgres_finish(database, sent);
        own(statements[i])->row = -1;
    }
    if (sent) PQclear(PQgetResult(connection)); /* The end of the pipeline. */
    if (!sent || PQstatus(connection) != CONNECTION_OK || !PQexitPipelineMode(connection))
        postgres_fail(database, NULL);
}

static void declare_cursor(struct database *database, struct postgres_statement *statement) {
    static atomic_int cursors;
    statement->cursor = atomic_fetch_add(&cursors, 1);
    struct buffer sql = {0};
    buffer_format(&sql, "DECLARE rows_%x NO SCROLL CURSOR FOR %s", statement->cursor,
                  statement->sql);
    PQclear(execute(database, statement, buffer_text(&sql)));
    buffer_free(&sql);
}

static PGresult *fetch(struct database *database, const struct postgres_statement *statement) {
    if (database->error.failed) return NULL;
    char sql[64];
    text_format(sql, sizeof sql, "FETCH %d FROM rows_%x", STREAMED_ROWS, statement->cursor);
    return postgres_finish(database, PQsendQuery(database->handle, sql));
}

static bool step(struct database *database, struct statement *base) {
    struct postgres_statement *statement = own(base);
    forget_decoded(statement);
    if (statement->result) {
        if (++statement->row < PQntuples(statement->result)) return true;
        if (!base->streams || statement->row < STREAMED_ROWS) return false;
        reset(base);
    } else if (base->streams) {
        declare_cursor(database, statement);
    }
    statement->result =
        base->streams ? fetch(database, statement) : execute(database, statement, statement->sql);
    statement->row = 0;
    return PQntuples(statement->result) > 0;
}

static void finalize(struct statement *base) {
    reset(base);
    free(own(base)->sql);
    free(own(base)->values);
    free(base);
}

static void leave_open(struct database *database) {
    (void)database;
}

static int count_columns(struct statement *row) {
    return PQnfields(own(row)->result);
}

static const char *name_at(struct statement *row, int column) {
    return PQfname(own(row)->result, column);
}

static const char *text_at(struct statement *row, int column) {
    const struct postgres_statement *statement = own(row);
    if (PQgetisnull(statement->result, statement->row, column)) return NULL;
    const char *text = PQgetvalue(statement->result, statement->row, column);
    if (PQftype(statement->result, column) == OID_BOOL) return *text == 't' ? "1" : "0";
    return text;
}

static enum sql_type type_at(struct statement *row, int column) {
    if (!text_at(row, column)) return SQL_NULL;
    switch (PQftype(own(row)->result, column)) {
    case OID_BOOL:
    case OID_INT2:
    case OID_INT4:
    case OID_INT8: return SQL_INT64;
    case OID_FLOAT8: return SQL_REAL;
    case OID_BYTEA: return SQL_BYTES;
    default: return SQL_TEXT;
    }
}

static int64_t integer_at(struct statement *row, int column) {
    const char *text = text_at(row, column);
    return text ? strtoll(text, NULL, 10) : 0;
}

static double real_at(struct statement *row, int column) {
    const char *text = text_at(row, column);
    return text ? strtod(text, NULL) : 0;
}

static const void *bytes_at(struct statement *row, int column, size_t *size) {
    struct postgres_statement *statement = own(row);
    const char *text = text_at(row, column);
    void *bytes = PQunescapeBytea((const unsigned char *)(text ? text : ""), size);
    if (!bytes) mem_exhausted();
    VEC_PUSH(statement->decoded, bytes);
    return bytes;
}

static const struct driver driver = {
    DIALECT_POSTGRES, prepare,       bind_values, step,    reset,   finalize,   script,  leave_open,
    send_ahead,       count_columns, name_at,     type_at, text_at, integer_at, real_at, bytes_at,
};

void postgres_attach(struct database *database, PGconn *connection) {
    database->driver = &driver;
    database->handle = connection;
    database->error = (struct first_error){0};
    *database->sqlstate = '\0';
}

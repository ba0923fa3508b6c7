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

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

/* SQLite's own lower() and LIKE know only ASCII. Most text is that, and needs no copy. */
static void sql_contains(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *typed = (const char *)sqlite3_value_text(values[1]);
    if (!typed || !text) {
        sqlite3_result_int(call, !typed);
        return;
    }
    char *kept = sqlite3_get_auxdata(call, 1), *wanted = kept ? kept : text_fold(typed);
    char *folded = is_ascii(text) ? NULL : text_fold(text);
    sqlite3_result_int(call, strcasestr(folded ? folded : text, wanted) != NULL);
    free(folded);
    if (!kept) sqlite3_set_auxdata(call, 1, wanted, free);
}

bool database_open(struct database *database, const char *path, int flags, const char *vfs) {
    if (sqlite3_open_v2(path, &database->handle, flags | SQLITE_OPEN_NOMUTEX, vfs) != SQLITE_OK) {
        int cause = sqlite3_system_errno(database->handle);
        return database_fail(database, "Cannot open %s: %s.", path,
                             cause ? strerror(cause) : sqlite3_errmsg(database->handle));
    }
    sqlite3_extended_result_codes(database->handle, true);
    sqlite3_busy_timeout(database->handle, DATABASE_BUSY_TIMEOUT_MS);
    /* Or a misspelt column in double quotes would be taken for a string. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DDL, 0, NULL);
    return check(database, sqlite3_create_function(database->handle, "contains", 2,
                                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                                   sql_contains, NULL, NULL));
}

void database_close(struct database *database) {
    EACH(struct prepared, prepared, database->prepared) sqlite3_finalize(prepared->statement);
    VEC_FREE(database->prepared);
    sqlite3_close(database->handle);
    database->handle = NULL;
}

static int check_limit(void *context) {
    struct database *database = context;
    const struct query *query = database->query;
    database->steps += STEPS_BETWEEN_CHECKS;
    database->cut_short |= (query->steps_max && database->steps > query->steps_max) ||
                           (query->abandoned && atomic_load(query->abandoned));
    return database->cut_short;
}

void database_limit(struct database *database, const struct query *query) {
    database->query = query;
    sqlite3_progress_handler(database->handle, STEPS_BETWEEN_CHECKS, check_limit, database);
}

/* Each use moves a statement one place forward, so those of a commit are soon found first. */
sqlite3_stmt *database_find(struct database *database, const void *key) {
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

sqlite3_stmt *database_prepare(struct database *database, const void *key, const char *sql) {
    sqlite3_stmt *statement = NULL;
    int status =
        sqlite3_prepare_v3(database->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    if (check(database, status)) VEC_PUSH(database->prepared, (struct prepared){key, statement});
    return statement;
}

void database_forget(struct database *database, const void *key) {
    EACH(struct prepared, prepared, database->prepared) {
        if (prepared->key != key) continue;
        sqlite3_finalize(prepared->statement);
        VEC_SWAP_REMOVE(database->prepared, (size_t)(prepared - database->prepared.at));
        return;
    }
}

static int bind(sqlite3_stmt *statement, int number, const struct sql_value *value) {
    switch (value->type) {
    case SQLITE_TEXT: return sqlite3_bind_text(statement, number, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, number, value->integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(statement, number, value->real);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, number, value->bytes, value->size, SQLITE_STATIC);
    default: return sqlite3_bind_null(statement, number);
    }
}

bool database_bind_value(struct database *database, sqlite3_stmt *statement, int number,
                         struct sql_value value) {
    return check(database, bind(statement, number, &value));
}

sqlite3_stmt *database_bind(struct database *database, const char *sql,
                            const struct sql_value *values, size_t count) {
    if (database->error.failed) return NULL;
    sqlite3_stmt *statement = database_find(database, sql);
    if (!statement) statement = database_prepare(database, sql, sql);
    int wanted = sqlite3_bind_parameter_count(statement);
    if (!statement) return NULL;
    sqlite3_clear_bindings(statement); /* Cheaper than binding each NULL. */
    for (int number = 1; number <= wanted && (size_t)number < count; number++)
        if (values[number].type &&
            !database_bind_value(database, statement, number, values[number]))
            return NULL;
    return statement;
}

bool database_row(struct database *database, sqlite3_stmt *statement) {
    int status = database->error.failed ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) check(database, status);
    sqlite3_reset(statement);
    return false;
}

bool database_run(struct database *database, sqlite3_stmt *statement) {
    while (database_row(database, statement)) continue;
    return !database->error.failed;
}

int64_t database_integer(struct database *database, sqlite3_stmt *statement) {
    if (!database_row(database, statement)) return 0;
    int64_t integer = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return integer;
}

bool database_script(struct database *database, const char *sql) {
    return !database->error.failed &&
           check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

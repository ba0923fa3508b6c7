/* Answers queries on a few connections that the process's threads share, and keep open. */
#include "store/postgres/connection.h"
#include "store/postgres/reading.h"

#include <pthread.h>

/* The app runs a quick, an ordinary and a slow query at once, and none waits for another. */
enum { READERS = 3 };

static struct reader {
    struct database database;
    char *url; /* NULL unless it is connected. */
    bool busy;
} readers[READERS];
static pthread_mutex_t readers_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t reader_freed = PTHREAD_COND_INITIALIZER;

/* One that is connected to that database, or else any that is free. */
static struct reader *find_reader(const char *url) {
    struct reader *found = NULL;
    for (struct reader *reader = readers; reader < readers + READERS; reader++) {
        if (reader->busy) continue;
        if (text_equal(reader->url, url)) return reader;
        if (!found || !reader->url) found = reader;
    }
    return found;
}

static struct reader *take_reader(const char *url) {
    pthread_mutex_lock(&readers_lock);
    struct reader *reader;
    while (!(reader = find_reader(url))) pthread_cond_wait(&reader_freed, &readers_lock);
    reader->busy = true;
    pthread_mutex_unlock(&readers_lock);
    return reader;
}

static void give_back(struct reader *reader) {
    pthread_mutex_lock(&readers_lock);
    reader->busy = false;
    pthread_cond_signal(&reader_freed);
    pthread_mutex_unlock(&readers_lock);
}

static void disconnect(struct reader *reader) {
    postgres_disconnect(&reader->database);
    free(reader->url);
    reader->url = NULL;
}

void postgres_close_readers(const char *url) {
    pthread_mutex_lock(&readers_lock);
    for (struct reader *reader = readers; reader < readers + READERS; reader++)
        if (!reader->busy && text_equal(reader->url, url)) disconnect(reader);
    pthread_mutex_unlock(&readers_lock);
}

/* What rounds leave for readers to do. It is sent with its COMMIT, so that a node that freezes
 * cannot keep its locks. */
static void add_preparation(struct buffer *sql, enum query_kind kind) {
    switch (kind) {
    case QUERY_EVENTS:
    case QUERY_EVENT_COUNT:
    case QUERY_HISTORY:
    case QUERY_PLAYER_HISTORY:
    case QUERY_PLAYER_EXPORT:
    case QUERY_MENTIONS: buffer_add_text(sql, "BEGIN; SELECT number_batches(); COMMIT;"); break;
    case QUERY_ECONOMY:
    case QUERY_ECONOMY_DAYS:
        buffer_format(sql, "BEGIN; SELECT add_up_economy(%d); COMMIT;", ECONOMY_CAUSES_MAX);
        break;
    default: break;
    }
}

static bool reads_everything(enum query_kind kind) {
    return kind == QUERY_AUDIT || kind == QUERY_MENTIONS || kind == QUERY_IMPACT;
}

static void begin_snapshot(struct database *database, enum query_kind kind) {
    struct buffer sql = {0};
    add_preparation(&sql, kind);
    buffer_format(&sql, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT begin_reading(%s)",
                  reads_everything(kind) ? "false" : "true");
    database_script(database, buffer_text(&sql));
    buffer_free(&sql);
}

/* Most are a follower's poll that finds the feed where it was. */
static bool tells_nothing_new(const struct query *query, const struct answer *answer) {
    return query->kind == QUERY_EVENTS && query->after && text_equal(answer->cursor, query->after);
}

static void read_once(struct reader *reader, const struct store_options *options,
                      const struct query *query, struct answer *answer) {
    struct database *database = &reader->database;
    database->query = NULL;
    if (!text_equal(reader->url, options->database)) {
        disconnect(reader);
        if (postgres_connect(database, options)) reader->url = mem_text(options->database);
    }
    /* A node goes on answering while a later release adds to the schema. But an audit that does not
     * know all of it cannot vouch for it, and `latch audit` has checked nothing yet. */
    if (query->kind == QUERY_AUDIT && reader->url) postgres_check_schema(database);
    database->query = query;
    database->steps = 0;
    database->cut_short = false;
    begin_snapshot(database, query->kind);
    query_answer(database, &postgres_indexes, query, answer);
    database_script(database, tells_nothing_new(query, answer)
                                  ? "COMMIT"
                                  : "SELECT wait_for_standby(); COMMIT");
    database->query = NULL;
    if (database->error.failed) disconnect(reader);
}

static bool is_unreachable(const struct database *database) {
    return database->error.failed && !database->cut_short &&
           postgres_failure_of(database) != FAILURE_PERMANENT;
}

void postgres_query(const struct store_options *options, const struct query *query,
                    struct answer *answer) {
    if (query->kind == QUERY_BACKUP || query->kind == QUERY_BACKUPS) {
        refuse(&answer->refusal, REASON_NOT_FOUND, POSTGRES_HAS_BACKUPS);
        return;
    }
    struct reader *reader = take_reader(options->database);
    struct database *database = &reader->database;
    bool was_connected = text_equal(reader->url, options->database);
    read_once(reader, options, query, answer);
    /* A connection that was kept may have been lost at any time since. */
    if (was_connected && is_unreachable(database)) {
        answer_free(answer);
        read_once(reader, options, query, answer);
    }
    query_end(database, answer);
    if (is_unreachable(database)) answer->refusal.reason = REASON_OVERLOADED;
    give_back(reader);
}

/* The event feed. Its stream is the same query as its pages, asked again whenever the reader has
 * caught up and something has been saved: so the two cannot disagree, and a slow reader costs no
 * memory. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/info.h"

/* Nothing tells a node that another has saved an event. */
enum { CLUSTER_POLL_MS = 100 };

struct feed {
    char *cursor;
    uint64_t asked_at; /* The last round that was saved when it last asked. */
    int64_t asked_ms;
    bool more;
};

static void free_feed(void *feed) {
    free(((struct feed *)feed)->cursor);
}

static void stream_page(struct request *request) {
    struct feed *feed = request->state;
    struct answer *answer = &request->query_task.answer;
    struct buffer text = {0};
    EACH(const struct answer_row, event, answer->rows) {
        text.size = 0;
        write_answer_row(&(struct writer){.out = &text}, QUERY_EVENTS, event);
        stream_add(request, event->cursor, text.bytes, text.size);
    }
    /* A reader that started at "now" must know where that was, or it would resume with a gap. One
     * whose filter passes nothing must keep up too, or its cursor would expire. */
    if (!answer->rows.count && !text_equal(answer->cursor, feed->cursor))
        stream_add(request, answer->cursor, NULL, 0);

    free(feed->cursor);
    feed->cursor = mem_text(answer->cursor);
    feed->more = answer->next;
    buffer_free(&text);
    answer_free(answer);
}

static void on_page(struct query_task *query_task) {
    struct request *request = CONTAINER_OF(query_task, struct request, query_task);
    const struct refusal *refusal = &query_task->answer.refusal;
    request->querying = false;
    if (refusal->reason)
        stream_end(request, reason_names[refusal->reason], refusal->message);
    else
        stream_page(request);
}

static void query_again(struct request *request) {
    struct app *app = request->admin->app;
    struct feed *feed = request->state;
    bool polls = app_node(app) && app_now_ms(app) - feed->asked_ms >= CLUSTER_POLL_MS;
    if (request->querying || !(feed->more || polls || feed->asked_at != app_pending_round(app)))
        return;
    feed->asked_ms = app_now_ms(app);
    feed->asked_at = app_saved_round(app);
    request->querying = true;
    request->query_task = (struct query_task){.query = request->query_task.query, .done = on_page};
    request->query_task.query.after = feed->cursor;
    request->query_task.query.limit = QUERY_LIMIT_MAX;
    app_query(app, &request->query_task);
}

static void start_stream(struct request *request) {
    if (!stream_allowed(request)) return;
    stream_page(request);
    stream_open(request, query_again);
}

void handle_get_events(struct request *request) {
    if (!query_from_request(request, QUERY_EVENTS)) return;
    char error[FEED_TYPES_ERROR_SIZE];
    if (!feed_types_parse(request_parameter_list(request, "type"), &request->query_task.query.types,
                          error)) {
        reply_error(request, REASON_BAD_REQUEST, "type %s", error);
        return;
    }
    const char *accept = request_header(request, "Accept"), *cursor = stream_cursor(request);
    if (!accept || !strstr(accept, "text/event-stream")) {
        query_ask(request, query_reply);
        return;
    }
    struct feed *feed = request_state(request, sizeof *feed, free_feed);
    feed->asked_at = app_saved_round(request->admin->app);
    request->query_task.query.after = cursor && *cursor ? cursor : NULL;
    query_ask(request, start_stream);
}

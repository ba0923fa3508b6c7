#include "admin/http/stream.h"

#include "admin/http/server.h"
#include "protocol/encode.h"

/* A suspended connection notices a departed client only when it next writes. */
enum { HEARTBEAT_MS = 5000 };
/* A larger buffer is given back as it empties. */
enum { KEPT_BYTES_MAX = 64 * 1024 };

bool stream_allowed(struct request *request) {
    size_t open = 0;
    EACH(void *, it, request->admin->requests) open += ((struct request *)*it)->stream.open;
    return open < STREAMS_MAX ||
           reply_error(request, REASON_OVERLOADED, "%d streams are open already.", STREAMS_MAX);
}

/* Holds what was just added until all that it may tell of is saved. */
static void hold(struct request *request) {
    struct stream *stream = &request->stream;
    struct stream_hold added = {stream->bytes.size, app_pending_round(request->admin->app)};
    if (stream->holds.count && stream->holds.at[stream->holds.count - 1].round == added.round)
        stream->holds.count--;
    VEC_PUSH(stream->holds, added);
    stream->last_entry_ms = app_now_ms(request->admin->app);
}

static void release(struct request *request) {
    struct stream *stream = &request->stream;
    size_t still_held = 0;
    EACH(const struct stream_hold, held, stream->holds) {
        if (held->round <= app_saved_round(request->admin->app))
            stream->saved = held->end;
        else
            stream->holds.at[still_held++] = *held;
    }
    stream->holds.count = still_held;
}

static void shrink(struct buffer *bytes) {
    if (bytes->capacity <= KEPT_BYTES_MAX) return;
    bytes->capacity = bytes->size + 1;
    bytes->bytes = mem_resize(bytes->bytes, bytes->capacity);
}

void stream_mark_sent(struct stream *stream, size_t size) {
    stream->sent += size;
    if (stream->sent == 0 || stream->sent < stream->bytes.size / 2) return;
    stream->bytes.size -= stream->sent;
    memmove(stream->bytes.bytes, stream->bytes.bytes + stream->sent, stream->bytes.size);
    stream->saved -= stream->sent;
    EACH(struct stream_hold, held, stream->holds) held->end -= stream->sent;
    stream->sent = 0;
    shrink(&stream->bytes);
}

/* Drops the backlog, but for the rest of the entry that may have been sent in part. */
static void cut_off(struct request *request) {
    struct stream *stream = &request->stream;
    struct buffer *bytes = &stream->bytes;
    const char *end = memmem(bytes->bytes + stream->sent, bytes->size - stream->sent, "\n\n", 2);
    if (end) bytes->size = (size_t)(end + 2 - bytes->bytes);
    stream->saved = MIN(stream->saved, bytes->size);
    EACH(struct stream_hold, held, stream->holds) held->end = MIN(held->end, bytes->size);
    stream->ending = false; /* Any last words have just been dropped. */
    stream_end(request, "too_slow", "The stream was not read quickly enough.");
    shrink(bytes);
}

/* Cuts off those that are furthest behind, until all the streams fit in their memory. */
static void make_room(struct admin *admin) {
    for (size_t tries = admin->requests.count; tries > 0; tries--) {
        struct request *worst = NULL;
        size_t total = 0, most = 0;
        EACH(void *, it, admin->requests) {
            struct request *request = *it;
            size_t behind = request->stream.bytes.size - request->stream.sent;
            total += request->stream.bytes.size;
            if (behind > most) worst = request;
            most = MAX(most, behind);
        }
        if (total <= ALL_STREAMS_BYTES_MAX || !worst) return;
        cut_off(worst);
    }
}

static void add_entry(struct request *request, const char *id, const char *json, size_t size) {
    struct buffer *bytes = &request->stream.bytes;
    if (id) buffer_format(bytes, "id: %s\n", id);
    if (json) {
        buffer_add_text(bytes, "data: ");
        buffer_add(bytes, json, size);
        buffer_add_byte(bytes, '\n');
    }
    buffer_add_byte(bytes, '\n');
    hold(request);
}

static void keep_within_limits(struct request *request, size_t size_before) {
    const struct stream *stream = &request->stream;
    size_t steps = size_before / KEPT_BYTES_MAX;
    if (stream->bytes.size - stream->sent > STREAM_BACKLOG_BYTES_MAX)
        cut_off(request);
    else if (stream->bytes.size / KEPT_BYTES_MAX > steps) /* Not for every small entry. */
        make_room(request->admin);
}

void stream_add(struct request *request, const char *id, const char *json, size_t size) {
    if (request->stream.ending) return;
    size_t size_before = request->stream.bytes.size;
    add_entry(request, id, json, size);
    keep_within_limits(request, size_before);
}

void stream_add_entries(struct request *request, const char *bytes, size_t size) {
    size_t size_before = request->stream.bytes.size;
    buffer_add(&request->stream.bytes, bytes, size);
    hold(request);
    keep_within_limits(request, size_before);
}

void stream_end(struct request *request, const char *reason, const char *message) {
    if (request->stream.ending) return;
    request->stream.ending = true;
    struct buffer line = {0};
    encode_closing(&line, reason, message);
    add_entry(request, NULL, line.bytes, line.size - 1);
    buffer_free(&line);
}

void stream_open(struct request *request, void (*refill)(struct request *request)) {
    request->stream.open = true;
    request->stream.refill = refill;
    if (!request->front.node) buffer_add_text(&request->stream.bytes, "retry: 1000\n\n");
    hold(request);
    request->reply.media_type = "text/event-stream";
    reply_header(request, "X-Accel-Buffering", "no"); /* Or nginx would hold the entries. */
    reply_with(request, MHD_HTTP_OK);
    admin_keep_ticking(request->admin);
}

const char *stream_cursor(const struct request *request) {
    const char *last_seen = request_header(request, "Last-Event-ID");
    return last_seen && *last_seen ? last_seen : request_parameter(request, "after");
}

void stream_tick(struct request *request) {
    struct admin *admin = request->admin;
    struct stream *stream = &request->stream;
    int64_t now_ms = app_now_ms(admin->app);
    if (admin->stop.begun) stream_end(request, "shutdown", "The server is stopping.");
    if (!request->front.node && !access_still_good(&admin->access, &request->caller, now_ms))
        stream_end(request, "unauthorized", "The key or session is no longer valid.");

    if (!stream->ending && stream->sent == stream->saved) {
        if (stream->refill) stream->refill(request);
        if (now_ms - stream->last_entry_ms >= HEARTBEAT_MS) {
            buffer_add_text(&stream->bytes, ":\n\n");
            hold(request);
        }
    }
    release(request);
    if (stream->reading && stream->sent < stream->saved) request_resume(request);
}

ssize_t stream_read(void *context, uint64_t offset, char *to, size_t capacity) {
    (void)offset;
    struct request *request = context;
    struct stream *stream = &request->stream;
    release(request);
    size_t size = MIN(capacity, stream->saved - stream->sent);
    if (size) {
        memcpy(to, stream->bytes.bytes + stream->sent, size);
        stream_mark_sent(stream, size);
    } else if (stream->ending && stream->holds.count == 0) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    } else {
        request_suspend(request);
    }
    return (ssize_t)size;
}

void stream_free(struct stream *stream) {
    buffer_free(&stream->bytes);
    VEC_FREE(stream->holds);
}

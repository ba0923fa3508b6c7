/* A reply that stays open, as text/event-stream. Nothing waits for its reader: what it cannot take
 * stays in a bounded backlog, and then the stream ends. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

#include <sys/types.h>

struct request;

/* All of them can be sent the snapshot of a room of 10,000 objects at once. */
enum { STREAMS_MAX = 64, STREAM_BACKLOG_BYTES_MAX = 8 << 20, ALL_STREAMS_BYTES_MAX = 176 << 20 };

/* The bytes before `end` may go out once `round` is saved. */
struct stream_hold {
    size_t end;
    uint64_t round;
};

struct stream {
    bool open, ending;
    bool reading; /* Its headers have gone out, and from now on the tick wakes it. */
    struct buffer bytes;
    size_t sent, saved; /* Up to `saved`, the bytes tell only of what is on disk. */
    VEC(struct stream_hold) holds;
    int64_t last_entry_ms;
    /* For a stream that fetches its own entries: called each tick that finds it drained. */
    void (*refill)(struct request *request);
};

/* False, having refused the request, if there are too many streams. */
bool stream_allowed(struct request *request);
/* Answers the request. Entries may be added before that. */
void stream_open(struct request *request, void (*refill)(struct request *request));
/* `json` is `size` bytes with no newline. Either it or `id` may be NULL. */
void stream_add(struct request *request, const char *id, const char *json, size_t size);
/* Whole entries, as another node has written them. */
void stream_add_entries(struct request *request, const char *bytes, size_t size);
/* Ends it with a `closing` entry. */
void stream_end(struct request *request, const char *reason, const char *message);
/* Last-Event-ID, or else the parameter `after`. */
const char *stream_cursor(const struct request *request);

void stream_tick(struct request *request);
/* Of the bytes from `sent`, and no further than `saved`. */
void stream_mark_sent(struct stream *stream, size_t size);
/* libmicrohttpd's content reader. */
ssize_t stream_read(void *context, uint64_t offset, char *to, size_t capacity);
void stream_free(struct stream *stream);

#include "gateway/output/outbox.h"

#include "base/prefetch.h"

/* An emptied queue keeps its storage for the next tick, unless a burst has made it longer. */
enum { QUEUE_USUAL_ENTRIES = 16 };

/* The message takes up this many times SIZE_CLASS_BYTES. */
static size_t size_class_of(size_t text_size) {
    return (sizeof(struct message) + text_size) / SIZE_CLASS_BYTES + 1;
}

static struct message *message_allocate(struct message_pool *pool, size_t text_size) {
    size_t size_class = size_class_of(text_size), bytes = size_class * SIZE_CLASS_BYTES;
    struct message *message = size_class < SIZE_CLASSES ? pool->spare[size_class] : NULL;
    if (!message) return mem_resize(NULL, bytes);
    pool->spare[size_class] = message->next_spare;
    pool->spare_bytes -= bytes;
    if (message->next_spare) prefetch(message->next_spare, bytes);
    return message;
}

static void message_recycle(struct message *message) {
    struct message_pool *pool = message->pool;
    size_t size_class = size_class_of(message->size);
    if (size_class < SIZE_CLASSES && pool->spare_bytes < SPARE_BYTES_MAX) {
        message->next_spare = pool->spare[size_class];
        pool->spare[size_class] = message;
        pool->spare_bytes += size_class * SIZE_CLASS_BYTES;
    } else {
        free(message);
    }
}

void message_pool_free(struct message_pool *pool) {
    for (size_t size_class = 0; size_class < SIZE_CLASSES; size_class++)
        for (struct message *message; (message = pool->spare[size_class]); free(message))
            pool->spare[size_class] = message->next_spare;
    pool->spare_bytes = 0;
}

static struct outbox_entry message_retain(struct message *message, uint64_t round) {
    message->pool->queued_bytes +=
        sizeof(struct outbox_entry) + (message->references++ ? 0 : message->size);
    return (struct outbox_entry){message, round};
}

/* Undoes message_retain(), and may free the message. */
static void message_release(struct message *message) {
    message->pool->queued_bytes -= sizeof(struct outbox_entry);
    if (--message->references) return;
    message->pool->queued_bytes -= message->size;
    if (!message->listed) message_recycle(message);
}

static struct message *message_add(message_vec *messages, struct message_pool *pool,
                                   const char *bytes, size_t size) {
    struct message *message = message_allocate(pool, size);
    *message = (struct message){.pool = pool, .size = (uint32_t)size, .listed = true};
    memcpy(message->text, bytes, size);
    VEC_PUSH(*messages, message);
    return message;
}

void messages_write(message_vec *messages, struct message_pool *pool, const struct buffer *lines) {
    messages_clear(messages);
    for (size_t start = 0, size; start < lines->size; start += size) {
        const char *line = lines->bytes + start;
        size = (size_t)((const char *)memchr(line, '\n', lines->size - start) - line) + 1;
        message_add(messages, pool, line, size)->text[size - 1] = ',';
    }
}

void messages_take_records(message_vec *messages, struct message_pool *pool,
                           struct compact_encoder *encoder) {
    messages_clear(messages);
    size_t start = 0;
    EACH(const size_t, end, encoder->ends) {
        message_add(messages, pool, encoder->records.bytes + start, *end - start)->binary = true;
        start = *end;
    }
    encoder->records.size = encoder->ends.count = 0;
}

struct message *messages_set(message_vec *messages, struct message_pool *pool, const char *bytes,
                             size_t size) {
    messages_clear(messages);
    return message_add(messages, pool, bytes, size);
}

void messages_clear(message_vec *messages) {
    EACH(struct message *, message, *messages) {
        (*message)->listed = false;
        if (!(*message)->references) message_recycle(*message);
    }
    messages->count = 0;
}

void messages_free(message_vec *messages) {
    messages_clear(messages);
    VEC_FREE(*messages);
}

uint64_t outbox_last_round(const struct outbox *outbox) {
    return outbox->size ? outbox->queue.at[outbox->queue.count - 1].round : 0;
}

void outbox_add(struct outbox *outbox, message_vec messages, uint64_t round, uint64_t saved) {
    VEC_RESERVE(outbox->queue, MAX(outbox->queue.count + messages.count, QUEUE_USUAL_ENTRIES));
    struct outbox_entry *queue = outbox->queue.at;
    size_t place = outbox->queue.count;
    for (; place > outbox->taken && queue[place - 1].round > MAX(round, saved); place--)
        queue[place - 1 + messages.count] = queue[place - 1];
    EACH(struct message *, message, messages) {
        queue[place++] = message_retain(*message, round);
        outbox->size += (*message)->size;
    }
    outbox->queue.count += messages.count;
}

bool outbox_has_released(const struct outbox *outbox, uint64_t saved) {
    return outbox->size && outbox->queue.at[outbox->taken].round <= saved;
}

/* Only once half has gone, so that a long queue is not moved for each frame. */
static void close_gap(struct outbox *outbox) {
    size_t left = outbox->queue.count - outbox->taken;
    if (outbox->taken < left) return;
    memmove(outbox->queue.at, outbox->queue.at + outbox->taken, left * sizeof *outbox->queue.at);
    outbox->queue.count = left;
    outbox->taken = 0;
    if (!left && outbox->queue.capacity > QUEUE_USUAL_ENTRIES) VEC_FREE(outbox->queue);
}

bool outbox_drop_poses(struct outbox *outbox, uint64_t saved) {
    size_t kept = outbox->taken, count = outbox->queue.count;
    while (kept < count && outbox->queue.at[kept].message->later_page) kept++;
    bool any = false;
    for (size_t i = kept; i < count; i++) {
        struct message *message = outbox->queue.at[i].message;
        any |= message->poses;
        if (message->poses && outbox->queue.at[i].round <= saved) {
            outbox->size -= message->size;
            message_release(message);
        } else {
            outbox->queue.at[kept++] = outbox->queue.at[i];
        }
    }
    outbox->queue.count = kept;
    return any;
}

const struct message *outbox_first(const struct outbox *outbox) {
    return outbox->queue.at[outbox->taken].message;
}

void outbox_take_run(struct outbox *outbox, uint64_t saved, struct buffer *run) {
    bool binary = outbox_first(outbox)->binary, alone = outbox_first(outbox)->for_front;
    size_t size = 0;
    do {
        struct message *message = outbox->queue.at[outbox->taken].message;
        if (size && (size + message->size > LINE_BYTES_MAX || message->binary != binary ||
                     message->for_front))
            break;
        buffer_add(run, message->text, message->size);
        size += message->size;
        outbox->size -= message->size;
        outbox->taken++;
        message_release(message);
    } while (!alone && outbox_has_released(outbox, saved));
    close_gap(outbox);
}

bool outbox_take_frame(struct outbox *outbox, uint64_t saved, struct buffer *frame) {
    bool binary = outbox_first(outbox)->binary;
    if (!binary) buffer_add_text(frame, "{\"messages\":[");
    outbox_take_run(outbox, saved, frame);
    if (!binary) {
        frame->size--; /* The last comma. */
        buffer_add_text(frame, "]}");
    }
    return binary;
}

void outbox_free(struct outbox *outbox) {
    for (size_t i = outbox->taken; i < outbox->queue.count; i++)
        message_release(outbox->queue.at[i].message);
    free(outbox->queue.at);
    *outbox = (struct outbox){0};
}

#include "game/outbox.h"

#include "protocol/encode.h"

void outbox_release(struct outbox *outbox, uint64_t saved) {
    size_t released = 0;
    while (released < outbox->holds.count && outbox->holds.at[released].round <= saved) released++;
    if (!released) return;
    outbox->holds.count -= released;
    memmove(outbox->holds.at, outbox->holds.at + released,
            outbox->holds.count * sizeof *outbox->holds.at);
}

uint64_t outbox_last_round(const struct outbox *outbox) {
    return outbox->holds.count ? outbox->holds.at[outbox->holds.count - 1].round : 0;
}

void outbox_add(struct outbox *outbox, const struct buffer *lines, uint64_t round, uint64_t saved) {
    struct buffer *all = &outbox->lines;
    if (outbox->holds.count && outbox->holds.at[0].round <= saved) outbox_release(outbox, saved);
    uint64_t last_round = outbox_last_round(outbox);
    if (round >= last_round) {
        if (round > MAX(saved, last_round))
            VEC_PUSH(outbox->holds, (struct hold){all->size, round});
        buffer_add(all, lines->bytes, lines->size);
        return;
    }

    size_t place = all->size;
    EACH(struct hold, hold, outbox->holds) {
        if (hold->round <= round) continue;
        place = MIN(place, hold->start);
        hold->start += lines->size;
    }
    buffer_reserve(all, lines->size);
    memmove(all->bytes + place + lines->size, all->bytes + place, all->size - place);
    memcpy(all->bytes + place, lines->bytes, lines->size);
    all->size += lines->size;
}

static size_t released_size(const struct outbox *outbox) {
    return (outbox->holds.count ? outbox->holds.at[0].start : outbox->lines.size) - outbox->taken;
}

bool outbox_has_released(const struct outbox *outbox) {
    return released_size(outbox) > 0;
}

/* Only once half has gone, so that a long queue is not moved for each frame. */
static void close_gap(struct outbox *outbox) {
    size_t left = outbox_size(outbox);
    if (outbox->taken < left) return;
    memmove(outbox->lines.bytes, outbox->lines.bytes + outbox->taken, left);
    EACH(struct hold, hold, outbox->holds) hold->start -= outbox->taken;
    outbox->lines.size = left;
    outbox->taken = 0;
}

void outbox_take_frame(struct outbox *outbox, struct buffer *frame) {
    const char *start = outbox->lines.bytes + outbox->taken;
    size_t released = released_size(outbox);
    const char *last = memrchr(start, '\n', MIN(released, LINE_BYTES_MAX));
    if (!last) last = memchr(start, '\n', released);
    size_t size = (size_t)(last - start);

    buffer_add_text(frame, "{\"messages\":[");
    buffer_add(frame, start, size);
    char *end = frame->bytes + frame->size;
    for (char *at = end - size; (at = memchr(at, '\n', (size_t)(end - at)));) *at = ',';
    buffer_add_text(frame, "]}");

    outbox->taken += size + 1;
    close_gap(outbox);
}

struct buffer outbox_empty(struct outbox *outbox) {
    struct buffer storage = {outbox->lines.bytes, 0, outbox->lines.capacity};
    outbox->lines = (struct buffer){0};
    outbox->taken = outbox->holds.count = 0;
    return storage;
}

void outbox_free(struct outbox *outbox) {
    buffer_free(&outbox->lines);
    VEC_FREE(outbox->holds);
}

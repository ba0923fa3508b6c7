#include "outbox.h"

#include <math.h>

/* Well under the server's limit on a frame. */
enum { BATCH_BYTES = 16000, COORDINATE_MAX = 1000000 };
enum { MOVE = 16, MOVE_WITH_LOOK = 1, MOVE_WITH_CAMERA = 2, MOVE_WITH_EPOCH = 4 };

struct frame_head {
    size_t size;
    bool binary;
};

static void end_frame(struct latch_outbox *outbox) {
    struct latch_buffer *frames = &outbox->frames;
    if (outbox->last_kind == FRAME_TEXT) latch_add_text(frames, "]}");
    if (outbox->last_kind != FRAME_NONE && !frames->heap->failed) {
        struct frame_head head = {frames->size - outbox->last - sizeof head,
                                  outbox->last_kind == FRAME_BINARY};
        memcpy(frames->bytes + outbox->last, &head, sizeof head);
    }
    outbox->last_kind = FRAME_NONE;
}

/* Where to write about so many bytes: the last frame if it will do, or else a new one. */
static struct latch_buffer *make_room(struct latch_outbox *outbox, bool binary, size_t size) {
    struct latch_buffer *frames = &outbox->frames;
    bool fits = frames->size - outbox->last + size <= BATCH_BYTES;
    if (fits && outbox->last_kind == (binary ? FRAME_BINARY : FRAME_TEXT)) return frames;
    end_frame(outbox);
    outbox->last = frames->size;
    outbox->last_kind = binary ? FRAME_BINARY : FRAME_TEXT;
    static const char head[sizeof(struct frame_head)] = {0};
    latch_add(frames, head, sizeof head);
    if (!binary) latch_add_text(frames, "{\"messages\":[");
    return frames;
}

void latch_outbox_add(struct latch_outbox *outbox, struct latch_json body, int64_t id) {
    struct latch_buffer *out = make_room(outbox, false, body.size);
    latch_write_json(out, NULL, body);
    if (id >= 0) latch_write_integer(out, "id", id);
    latch_add_byte(out, '}');
}

static void add_uint(struct latch_buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) latch_add_byte(out, (int)(value & 0x7f) | 0x80);
    latch_add_byte(out, (int)value);
}

static void add_little_endian(struct latch_buffer *out, uint64_t bits, size_t size) {
    unsigned char bytes[sizeof bits];
    for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)(bits >> 8 * i);
    latch_add(out, bytes, size);
}

static void add_f64(struct latch_buffer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    add_little_endian(out, bits, sizeof bits);
}

static void add_f32(struct latch_buffer *out, double value) {
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    add_little_endian(out, bits, sizeof bits);
}

static void add_vector(struct latch_buffer *out, struct latch_vec3 vector,
                       void (*add)(struct latch_buffer *, double)) {
    add(out, vector.x);
    add(out, vector.y);
    add(out, vector.z);
}

static void write_binary_move(struct latch_buffer *out, const struct latch_move *move) {
    latch_add_byte(out, MOVE + move->has_look * MOVE_WITH_LOOK +
                            move->has_camera * MOVE_WITH_CAMERA +
                            move->has_epoch * MOVE_WITH_EPOCH);
    if (move->player) {
        add_uint(out, strlen(move->player));
        latch_add_text(out, move->player);
    }
    add_vector(out, move->pos, add_f64);
    if (move->has_look) add_vector(out, move->look, add_f32);
    if (move->has_camera) add_vector(out, move->camera, add_f64);
    if (move->has_epoch) add_uint(out, (uint64_t)move->epoch);
}

static void write_text_move(struct latch_buffer *out, const struct latch_move *move) {
    latch_write_open(out, NULL, '{');
    latch_write_text(out, "type", "move");
    latch_write_text(out, "player", move->player);
    latch_write_vec3(out, "pos", move->pos);
    if (move->has_look) latch_write_vec3(out, "look", move->look);
    if (move->has_camera) latch_write_vec3(out, "camera", move->camera);
    if (move->has_epoch) latch_write_integer(out, "epoch", move->epoch);
    latch_add_byte(out, '}');
}

static bool in_range(struct latch_vec3 vector) {
    return fabs(vector.x) <= COORDINATE_MAX && fabs(vector.y) <= COORDINATE_MAX &&
           fabs(vector.z) <= COORDINATE_MAX;
}

/* The server refuses a binary frame whole. So a bad move goes as JSON, and costs no other player's.
 */
void latch_outbox_add_move(struct latch_outbox *outbox, const struct latch_move *move,
                           bool binary) {
    if (binary && in_range(move->pos) && in_range(move->look) && in_range(move->camera) &&
        move->epoch >= 0 && move->epoch <= UINT32_MAX)
        write_binary_move(make_room(outbox, true, 0), move);
    else
        write_text_move(make_room(outbox, false, 0), move);
}

void latch_outbox_flush(struct latch_outbox *outbox, const struct latch_socket *socket) {
    const struct latch_buffer *frames = &outbox->frames;
    end_frame(outbox);
    for (size_t at = 0; at < frames->size && !frames->heap->failed;) {
        struct frame_head head;
        memcpy(&head, frames->bytes + at, sizeof head);
        socket->send(socket->user, frames->bytes + at + sizeof head, head.size, head.binary);
        at += sizeof head + head.size;
    }
    latch_outbox_clear(outbox);
}

void latch_outbox_clear(struct latch_outbox *outbox) {
    latch_buffer_free(&outbox->frames);
    *outbox = (struct latch_outbox){.frames = outbox->frames};
}

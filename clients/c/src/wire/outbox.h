/* What waits to be sent on one socket, in order, gathered into as few frames as it can be. */
#pragma once

#include "../base/json.h"

struct latch_move {
    const char *player; /* From a host; otherwise NULL. */
    struct latch_vec3 pos, look, camera;
    int64_t epoch;
    bool has_look, has_camera, has_epoch;
};

/* Empty when all but `frames.heap` is zero. */
struct latch_outbox {
    struct latch_buffer frames; /* Each a struct frame_head and its bytes. */
    size_t last;                /* Where the last begins. */
    enum { FRAME_NONE, FRAME_TEXT, FRAME_BINARY } last_kind;
};

/* Adds a message. `body` is its JSON without the closing brace. An `id` below 0 is none. */
void latch_outbox_add(struct latch_outbox *outbox, struct latch_json body, int64_t id);
void latch_outbox_add_move(struct latch_outbox *outbox, const struct latch_move *move, bool binary);
/* Hands over each frame and empties the outbox. If memory ran out, one may be cut, so none goes. */
void latch_outbox_flush(struct latch_outbox *outbox, const struct latch_socket *socket);
void latch_outbox_clear(struct latch_outbox *outbox);

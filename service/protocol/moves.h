/* A short cut for the frames that are nearly all of the traffic: those that hold only well-formed
 * moves without an id. It builds no tree, and once warm allocates nothing. It refuses nothing
 * either: what it does not take goes to decode_message(), with which it must agree.
 *
 * Without it the server takes 20 to 40% more CPU time for 7,040 walking players through hosts, and
 * 6% more for 2,400 on their own sockets. */
#pragma once

#include "protocol/decode.h"

struct plain_move {
    const char *player; /* A host's. */
    bool has_look, has_camera, has_epoch;
    struct vec3 pos, look, camera;
    int64_t epoch;
};

/* Empty when zeroed. */
struct plain_moves {
    VEC(struct plain_move) list;
    struct arena names;
};

/* Whether the whole frame is such moves from this sender. If so, they replace those in `moves`. */
bool plain_moves_scan(struct plain_moves *moves, const char *text, size_t size, enum sender sender);
/* Whether a frame is meant as the compact wire's moves. No JSON begins as those do. */
bool packed_moves_begin(const char *bytes, size_t size);
/* Reads such a frame into `moves`. Unlike the above, it says why it cannot. */
bool packed_moves_read(struct plain_moves *moves, const char *bytes, size_t size,
                       enum sender sender, struct refusal *refusal);
struct command plain_move_command(const struct plain_move *move);
void plain_moves_free(struct plain_moves *moves);

/* Moves as the compact wire carries them, which docs/wire.md specifies. */
#include "base/text.h"
#include "protocol/moves.h"

#include <endian.h>

enum { HAS_LOOK = 1, HAS_CAMERA = 2, HAS_EPOCH = 4, FLAGS = 7, MOVE_BYTE = 16 };

struct reader {
    const char *at;
    size_t left;
    const char *fault; /* The first, or NULL. After one, all that is read is zero. */
};

static void note_fault(struct reader *reader, const char *fault) {
    if (!reader->fault) reader->fault = fault;
}

static void read_bytes(struct reader *reader, void *to, size_t size) {
    if (size > reader->left) note_fault(reader, "is cut short");
    if (reader->fault) {
        memset(to, 0, size);
        return;
    }
    memcpy(to, reader->at, size);
    reader->at += size;
    reader->left -= size;
}

static uint8_t read_byte(struct reader *reader) {
    uint8_t byte;
    read_bytes(reader, &byte, 1);
    return byte;
}

static uint32_t read_uint(struct reader *reader) {
    uint64_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        uint8_t byte = read_byte(reader);
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128 && value <= UINT32_MAX) return (uint32_t)value;
    }
    note_fault(reader, "has a number that is too long");
    return 0;
}

static double read_f64(struct reader *reader) {
    union {
        uint64_t bits;
        double value;
    } number;
    read_bytes(reader, &number, sizeof number);
    number.bits = le64toh(number.bits);
    return number.value;
}

static double read_f32(struct reader *reader) {
    union {
        uint32_t bits;
        float value;
    } number;
    read_bytes(reader, &number, sizeof number);
    number.bits = le32toh(number.bits);
    return number.value;
}

static inline struct vec3 read_vector(struct reader *reader, double (*read)(struct reader *)) {
    double axes[3];
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        axes[i] = read(reader);
        if (isnan(axes[i]) || fabs(axes[i]) > COORDINATE_MAX)
            note_fault(reader, "has a coordinate that is out of range, or not a number");
    }
    return (struct vec3){axes[0], axes[1], axes[2]};
}

static const char *read_player(struct reader *reader, struct arena *names) {
    size_t size = read_uint(reader);
    if (size <= PLAYER_ID_BYTES_MAX) {
        char *id = arena_alloc(names, size + 1);
        read_bytes(reader, id, size);
        if (strlen(id) == size && utf8_valid(id, size) && player_id_valid(id)) return id;
    }
    note_fault(reader, "has no player's id");
    return NULL;
}

static struct plain_move read_move(struct reader *reader, struct arena *names, bool host) {
    uint8_t byte = read_byte(reader);
    if ((byte & ~FLAGS) != MOVE_BYTE) note_fault(reader, "does not begin as a move does");
    struct plain_move move = {.player = host ? read_player(reader, names) : NULL,
                              .has_look = byte & HAS_LOOK,
                              .has_camera = byte & HAS_CAMERA,
                              .has_epoch = byte & HAS_EPOCH};
    move.pos = read_vector(reader, read_f64);
    if (move.has_look) move.look = read_vector(reader, read_f32);
    if (move.has_camera) move.camera = read_vector(reader, read_f64);
    if (move.has_epoch) move.epoch = read_uint(reader);
    return move;
}

bool packed_moves_begin(const char *bytes, size_t size) {
    return size && (*bytes & ~FLAGS) == MOVE_BYTE;
}

bool packed_moves_read(struct plain_moves *moves, const char *bytes, size_t size,
                       enum sender sender, struct refusal *refusal) {
    moves->list.count = 0;
    arena_reset(&moves->names);
    struct reader reader = {bytes, size};
    while (reader.left && !reader.fault) {
        struct plain_move move = read_move(&reader, &moves->names, sender == SENDER_HOST);
        VEC_PUSH(moves->list, move);
    }
    return !reader.fault || refuse(refusal, REASON_BAD_REQUEST, "Move %zu of the binary frame %s.",
                                   moves->list.count, reader.fault);
}

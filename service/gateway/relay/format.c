/* The bytes that pass between a front and an owner.
 *
 * A passed command is its `waiting_since_ms`, its subject and a NUL, and then either the JSON of
 * protocol/relayed.h or a move that needs no reply. Those are nearly all of the traffic, so they
 * are a byte of flags, and then the numbers exactly as the front read them. */
#include "gateway/relay/internal.h"
#include "protocol/relayed.h"

#include <endian.h>

/* No JSON begins with these, and no player's id has a '/'. */
enum { MOVE_HAS_LOOK = 1, MOVE_HAS_CAMERA = 2, MOVE_HAS_EPOCH = 4, MOVE_FLAGS = 7 };
#define ROOM_SUBJECT "room/"

static bool take(struct bytes *from, void *to, size_t size) {
    if (from->size < size) return false;
    memcpy(to, from->at, size);
    from->at += size;
    from->size -= size;
    return true;
}

void number_add(struct buffer *out, uint64_t number) {
    number = htole64(number);
    buffer_add(out, &number, sizeof number);
}

bool number_read(struct bytes *from, uint64_t *number) {
    if (!take(from, number, sizeof *number)) return false;
    *number = le64toh(*number);
    return true;
}

static void sized_add(struct buffer *out, struct bytes bytes) {
    uint32_t size = htole32((uint32_t)bytes.size);
    buffer_add(out, &size, sizeof size);
    buffer_add(out, bytes.at, bytes.size);
}

static bool sized_read(struct bytes *from, struct bytes *bytes) {
    uint32_t size;
    if (!take(from, &size, sizeof size) || le32toh(size) > from->size) return false;
    *bytes = (struct bytes){from->at, le32toh(size)};
    from->at += bytes->size;
    from->size -= bytes->size;
    return true;
}

void record_add(struct buffer *out, struct relay_record record) {
    buffer_add_byte(out, (char)record.kind);
    number_add(out, record.channel);
    sized_add(out, record.body);
}

bool record_read(struct bytes *from, struct relay_record *record) {
    uint8_t kind;
    if (!take(from, &kind, 1)) return false;
    record->kind = kind;
    return number_read(from, &record->channel) && sized_read(from, &record->body);
}

void queue_add(struct buffer *queue, struct bytes passed) {
    sized_add(queue, passed);
}

bool queue_read(struct bytes *from, struct passed *passed) {
    struct bytes whole;
    return sized_read(from, &whole) && passed_read(whole, passed);
}

const char *subject_of(const struct connection *connection, const struct command *command,
                       char room[SUBJECT_SIZE]) {
    if (connection->sender != SENDER_HOST) return "";
    if (command_specs[command->type].subject == SUBJECT_PLAYER) return command->player;
    text_format(room, SUBJECT_SIZE, ROOM_SUBJECT "%s", command->room);
    return room;
}

const char *subject_room(const char *subject) {
    return text_starts_with(subject, ROOM_SUBJECT) ? subject + strlen(ROOM_SUBJECT) : NULL;
}

bool subject_is_parked(const struct connection *connection, const char *subject) {
    return connection->client.waiting &&
           (!*subject || app_has_parked(connection->gateway->app, &connection->client,
                                        subject_room(subject), subject));
}

const char *subject_read(struct bytes body) {
    return memchr(body.at, '\0', body.size) ? body.at : NULL;
}

static void vector_add(struct buffer *out, struct vec3 vector) {
    const double axes[] = {vector.x, vector.y, vector.z};
    uint64_t bits[COUNT_OF(axes)];
    memcpy(bits, axes, sizeof axes);
    for (size_t i = 0; i < COUNT_OF(bits); i++) number_add(out, bits[i]);
}

static bool vector_read(struct bytes *from, struct vec3 *vector) {
    double axes[3];
    uint64_t bits[COUNT_OF(axes)];
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        if (!number_read(from, &bits[i])) return false;
    memcpy(axes, bits, sizeof axes);
    *vector = (struct vec3){axes[0], axes[1], axes[2]};
    return true;
}

static void move_add(struct buffer *out, const struct command *move) {
    buffer_add_byte(out,
                    (char)(move->has_look * MOVE_HAS_LOOK | move->has_camera * MOVE_HAS_CAMERA |
                           move->has_epoch * MOVE_HAS_EPOCH));
    vector_add(out, move->pos);
    if (move->has_look) vector_add(out, move->look);
    if (move->has_camera) vector_add(out, move->camera);
    if (move->has_epoch) number_add(out, (uint64_t)move->epoch);
}

static bool move_read(struct bytes from, struct plain_move *move) {
    uint8_t flags;
    uint64_t epoch = 0;
    if (!take(&from, &flags, 1)) return false;
    move->has_look = flags & MOVE_HAS_LOOK;
    move->has_camera = flags & MOVE_HAS_CAMERA;
    move->has_epoch = flags & MOVE_HAS_EPOCH;
    bool whole = vector_read(&from, &move->pos) &&
                 (!move->has_look || vector_read(&from, &move->look)) &&
                 (!move->has_camera || vector_read(&from, &move->camera)) &&
                 (!move->has_epoch || number_read(&from, &epoch));
    move->epoch = (int64_t)epoch;
    return whole;
}

void passed_add(struct buffer *out, const char *subject, const struct command *command) {
    number_add(out, (uint64_t)command->waiting_since_ms);
    buffer_add(out, subject, strlen(subject) + 1);
    if (command->type == COMMAND_MOVE && !command->reply_id)
        move_add(out, command);
    else
        encode_relayed(out, command);
}

void passed_add_timed(struct buffer *out, const struct passed *passed, int64_t now_ms) {
    number_add(out, (uint64_t)(passed->waiting_since_ms ? passed->waiting_since_ms : now_ms));
    buffer_add(out, passed->whole.at + sizeof now_ms, passed->whole.size - sizeof now_ms);
}

bool passed_read(struct bytes whole, struct passed *passed) {
    struct bytes rest = whole;
    uint64_t since_ms;
    if (!number_read(&rest, &since_ms) || !subject_read(rest)) return false;
    size_t subject_size = strlen(rest.at) + 1;
    struct bytes body = {rest.at + subject_size, rest.size - subject_size};
    *passed = (struct passed){whole, rest.at, (int64_t)since_ms,
                              body.size && (uint8_t)*body.at <= MOVE_FLAGS, body};
    return true;
}

bool passed_unpack(const struct passed *passed, const struct connection *connection,
                   struct unpacked *unpacked) {
    struct command *command = &unpacked->command;
    bool host = connection->sender == SENDER_HOST, valid;
    unpacked->json = NULL;
    if (passed->is_move) {
        struct plain_move move = {.player = host ? passed->subject : connection->identity};
        valid = move_read(passed->body, &move) ||
                refuse(&unpacked->refusal, REASON_INTERNAL, "A relayed move was cut short.");
        *command = plain_move_command(&move);
        command->actor = host ? connection->identity : NULL;
    } else {
        unpacked->json = json_parse(passed->body.at, passed->body.size, NULL);
        valid = decode_relayed(unpacked->json, &connection->gateway->relay->id_text, command,
                               &unpacked->refusal);
    }
    command->waiting_since_ms = passed->waiting_since_ms;
    return valid;
}

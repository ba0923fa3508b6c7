/* The binary frames of docs/wire.md. The generator must cost less than the server, so it passes
 * over views, and spells out only the messages that it is waiting for. */
#include "base/text.h"
#include "load.h"
#include "json/reader.h"

enum { RECORD_LISTS = 1, RECORD_MESSAGE, RECORD_POSES, RECORD_VIEW };
enum { MOVE_WITH_LOOK = 17, SHORT_PHRASES = 31, LOOK_BYTES = 2 };

struct reader {
    const unsigned char *at, *end;
};

/* Every socket of one server is sent the same. */
static cJSON *lists;
static VEC(const char *) phrases;

void compact_move(struct link *link) {
    static struct buffer out;
    if (!lists) fail("The server does not speak the compact wire.");
    out.size = 0;
    for (const struct player *player = link->players; player < link->players + link->player_count;
         player++) {
        buffer_add_byte(&out, MOVE_WITH_LOOK);
        if (link->player_count > 1) {
            buffer_add_byte(&out, (char)strlen(player->id));
            buffer_add_text(&out, player->id);
        }
        struct vec3 pos = player_pos(player), look = player_look(player);
        buffer_add(&out, (double[]){pos.x, pos.y, pos.z}, 3 * sizeof(double));
        buffer_add(&out, (float[]){look.x, look.y, look.z}, 3 * sizeof(float));
    }
    link_send(link, true, out.bytes, out.size);
}

static struct reader take(struct reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) fail("A record is cut short.");
    reader->at += size;
    return (struct reader){reader->at - size, reader->at};
}

static uint32_t take_uint(struct reader *reader) {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        uint32_t byte = *take(reader, 1).at;
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    fail("A number is too long.");
}

static int64_t take_int(struct reader *reader) {
    int64_t value = take_uint(reader);
    return value % 2 ? -(value + 1) / 2 : value / 2;
}

static struct reader take_json(struct reader *reader) {
    return take(reader, take_uint(reader));
}

/* Appends until `text` has `size` bytes or more, or the JSON ends. */
static void spell_out(struct reader *json, struct buffer *text, size_t size) {
    while (json->at < json->end && text->size < size) {
        size_t byte = *json->at++;
        if (byte > SHORT_PHRASES) {
            buffer_add_byte(text, (char)byte);
            continue;
        }
        size_t number = byte < SHORT_PHRASES ? byte : byte + *take(json, 1).at;
        if (number >= phrases.count) fail("There is no phrase %zu.", number);
        buffer_add_text(text, phrases.at[number]);
    }
}

static void hear_lists(struct reader json) {
    if (lists) return;
    lists = json_parse((const char *)json.at, json.end - json.at, NULL);
    JSON_EACH(phrase, json_get(lists, "phrases")) VEC_PUSH(phrases, phrase->valuestring);
}

static void hear_message(struct link *link, struct reader json) {
    static const char reply[] = "{\"type\":\"reply\"", inventory[] = "{\"type\":\"inventory\"";
    static struct buffer text;
    text.size = 0;
    spell_out(&json, &text, strlen(inventory));
    bool joining = link->players[link->player_count - 1].errand == ERRAND_JOIN;
    const char *start = buffer_text(&text);
    if (!link->players->holding && !text_starts_with(start, reply) &&
        !(joining && text_starts_with(start, inventory)))
        return;
    spell_out(&json, &text, SIZE_MAX);
    latch_hear(link, buffer_text(&text), text.size);
}

static void hear_poses(struct link *link, struct reader *reader) {
    take_uint(reader); /* The room. */
    int64_t x_cm = 0, z_cm = 0;
    score.pose_messages += link->watches;
    for (uint32_t count = take_uint(reader); count > 0; count--) {
        bool has_y = take_uint(reader) % 2;
        x_cm += take_int(reader);
        z_cm += take_int(reader);
        if (has_y) take_int(reader);
        take(reader, LOOK_BYTES);
        if (link->watches) heard_pose(link, x_cm / 100.0, z_cm / 100.0);
    }
}

static void skip_view(struct reader *reader) {
    for (int i = 0; i < 3; i++) take_uint(reader); /* The room, the player and the focus. */
    for (uint32_t count = take_uint(reader); count > 0; count--) {
        if (take_uint(reader) == 0) take_json(reader);
        take_uint(reader);
    }
}

void compact_hear(struct link *link, const char *frame, size_t size) {
    if (*frame == '{') {
        latch_hear(link, frame, size);
        return;
    }
    struct reader reader = {(const unsigned char *)frame, (const unsigned char *)frame + size};
    while (reader.at < reader.end) {
        switch (*reader.at++) {
        case RECORD_LISTS: hear_lists(take_json(&reader)); break;
        case RECORD_MESSAGE: hear_message(link, take_json(&reader)); break;
        case RECORD_POSES: hear_poses(link, &reader); break;
        case RECORD_VIEW: skip_view(&reader); break;
        default: fail("There is no record of kind %d.", reader.at[-1]);
        }
    }
}

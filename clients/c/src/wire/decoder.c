#include "decoder.h"

#include <math.h>

enum record { RECORD_TEXTS = 1, RECORD_MESSAGE, RECORD_POSES, RECORD_VIEW };
enum { STATUS_VISIBLE = 1, STATUS_USABLE = 2, STATUS_REASON_SHIFT = 2 };
/* A byte below PHRASE_ESCAPE is a phrase. That one says that the next byte counts on from it. */
enum { PHRASE_ESCAPE = 31, PITCHES = 181, UINT_BITS_MAX = 35 };

/* One binary frame. After a fault, every number reads as 0. */
struct reader {
    struct latch_decoder *decoder;
    const unsigned char *bytes;
    size_t at, size;
    struct latch_buffer text;    /* The last `json` that was read. */
    struct latch_buffer message; /* One that is being made from a binary record. */
};

static uint32_t read_byte(struct reader *reader) {
    if (reader->at == reader->size) refuse(reader->decoder, "a record is cut short");
    return reader->decoder->fault ? 0 : reader->bytes[reader->at++];
}

static uint32_t read_uint(struct reader *reader) {
    uint64_t value = 0;
    for (int shift = 0; shift < UINT_BITS_MAX; shift += 7) {
        uint32_t byte = read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80 && value <= UINT32_MAX) return (uint32_t)value;
    }
    refuse(reader->decoder, "a number is too large");
    return 0;
}

static int64_t read_int(struct reader *reader) {
    uint32_t folded = read_uint(reader);
    return folded & 1 ? -(int64_t)(folded >> 1) - 1 : folded >> 1;
}

static void add_phrase(struct reader *reader, size_t end) {
    struct latch_decoder *decoder = reader->decoder;
    size_t number = read_byte(reader);
    if (number == PHRASE_ESCAPE && reader->at == end) refuse(decoder, "a phrase is cut short");
    if (number == PHRASE_ESCAPE) number += read_byte(reader);
    if (!decoder->phrases || number >= decoder->phrases->count)
        refuse(decoder, "a phrase is unknown");
    else if (spend(decoder, decoder->phrases->at[number].size))
        latch_add(&reader->text, decoder->phrases->at[number].text,
                  decoder->phrases->at[number].size);
}

/* A `json` that must be an object. It lasts until the next is read. */
static struct latch_json read_object(struct reader *reader) {
    struct latch_decoder *decoder = reader->decoder;
    size_t size = read_uint(reader), end = reader->at + size;
    if (size > reader->size - reader->at) refuse(decoder, "a record is cut short");
    latch_buffer_cut(&reader->text, 0);
    while (reader->at < end && is_decoding(decoder)) {
        size_t plain = reader->at;
        while (reader->at < end && reader->bytes[reader->at] > PHRASE_ESCAPE) reader->at++;
        latch_add(&reader->text, reader->bytes + plain, reader->at - plain);
        if (reader->at < end) add_phrase(reader, end);
    }
    struct latch_json json = latch_json_check(reader->text.bytes, reader->text.size);
    if (!json.size) refuse(decoder, "a record is not JSON");
    return expect(decoder, json, LATCH_JSON_OBJECT) ? json : (struct latch_json){0};
}

static struct envelope open_envelope(struct latch_json json) {
    struct envelope message = {.json = json};
    JSON_EACH(member, json) {
        if (latch_json_is(member.name, "type")) message.type = member.value;
        if (latch_json_is(member.name, "room")) message.room = member.value;
        if (latch_json_is(member.name, "for_player")) message.for_player = member.value;
        if (latch_json_is(member.name, "more")) message.more = member.value;
    }
    return message;
}

static void add_page(struct latch_decoder *decoder, struct latch_json page,
                     struct latch_buffer *out) {
    if (!is_decoding(decoder) || !expect(decoder, page, LATCH_JSON_OBJECT)) return;
    struct envelope message = open_envelope(page);
    struct latch_buffer joined = {.heap = decoder->heap};
    if (latch_pages_add(decoder, &message, &joined)) {
        if (decoder->phrases)
            latch_history_complete(decoder, &message, out);
        else
            latch_add(out, message.json.text, message.json.size);
        latch_add_byte(out, '\0');
    }
    latch_buffer_free(&joined);
}

static void read_texts(struct reader *reader) {
    struct latch_decoder *decoder = reader->decoder;
    struct latch_json texts = read_object(reader);
    decoder->reasons =
        latch_json_list(decoder, latch_json_member(texts, "reasons"), LATCH_JSON_STRING);
    decoder->phrases =
        latch_json_list(decoder, latch_json_member(texts, "phrases"), LATCH_JSON_STRING);
    for (size_t i = 0; decoder->phrases && i < decoder->phrases->count; i++) {
        /* In place, as a string is never longer than its JSON. */
        struct latch_json *phrase = &decoder->phrases->at[i];
        phrase->size = latch_json_string(*phrase, (char *)phrase->text, phrase->size);
    }
}

/* Writes so many thousandths, exactly. Poses are most of what a client hears, hence no printf(). */
static void write_thousandths(struct latch_buffer *out, int64_t value) {
    char text[24], *end = text + sizeof text, *at = end;
    uint64_t left = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    for (int place = 0; left || place < 4; place++, left /= 10) {
        if (place == 3) *--at = '.';
        *--at = (char)('0' + left % 10);
    }
    if (value < 0) *--at = '-';
    latch_write_json(out, NULL, (struct latch_json){at, (size_t)(end - at)});
}

static void write_look(struct latch_buffer *out, uint32_t look) {
    const double radians_per_deg = 3.14159265358979323846 / 180;
    uint32_t yaw_deg = look / PITCHES;
    double yaw = yaw_deg * radians_per_deg, pitch = (look % PITCHES - 90.0) * radians_per_deg;
    const double parts[] = {sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
    latch_write_open(out, "look", '[');
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        write_thousandths(out, (int64_t)floor(parts[i] * 1000 + 0.5));
    latch_add_byte(out, ']');
}

/* Reads a record's room, and begins its message. */
static struct known_room *begin_message(struct reader *reader, const char *type) {
    struct known_room *room = latch_history_room(reader->decoder, read_uint(reader));
    latch_buffer_cut(&reader->message, 0);
    latch_add_byte(&reader->message, '{');
    latch_write_text(&reader->message, "type", type);
    if (room) latch_write_json(&reader->message, "room", room->id);
    return room;
}

static struct latch_json read_poses(struct reader *reader) {
    struct latch_buffer *out = &reader->message;
    const struct known_room *room = begin_message(reader, "poses");
    int64_t x_cm = 0, y_cm = 0, z_cm = 0;
    latch_write_open(out, "poses", '[');
    for (uint32_t count = read_uint(reader); room && count > 0 && is_decoding(reader->decoder);
         count--) {
        uint32_t head = read_uint(reader);
        x_cm += read_int(reader);
        z_cm += read_int(reader);
        if (head & 1) y_cm += read_int(reader);
        uint32_t look = read_byte(reader);
        look |= read_byte(reader) << 8;

        size_t start = out->size;
        latch_write_open(out, NULL, '{');
        latch_write_json(out, "player", latch_history_player(reader->decoder, room, head >> 1));
        latch_write_open(out, "pos", '[');
        write_thousandths(out, x_cm * 10);
        write_thousandths(out, y_cm * 10);
        write_thousandths(out, z_cm * 10);
        latch_add_byte(out, ']');
        write_look(out, look);
        latch_add_byte(out, '}');
        /* This bounds their number too, and so the sums above. */
        spend(reader->decoder, out->size - start);
    }
    latch_add_text(out, "]}");
    return json_of(out);
}

static void write_entry(struct reader *reader, struct latch_json entry, uint32_t status) {
    struct latch_decoder *decoder = reader->decoder;
    struct latch_buffer *out = &reader->message;
    latch_write_open(out, NULL, '{');
    JSON_EACH(member, entry)
        if (!latch_json_is(member.name, "visible") && !latch_json_is(member.name, "usable") &&
            !latch_json_is(member.name, "reason"))
            latch_write_member(out, &member);
    latch_write_bool(out, "visible", status & STATUS_VISIBLE);
    latch_write_bool(out, "usable", status & STATUS_USABLE);
    size_t reason = status >> STATUS_REASON_SHIFT;
    if (reason > 0 && reason >= decoder->reasons->count)
        refuse(decoder, "a reason is unknown");
    else if (reason > 0 && spend(decoder, decoder->reasons->at[reason].size))
        latch_write_json(out, "reason", decoder->reasons->at[reason]);
    latch_add_byte(out, '}');
}

static struct latch_json read_view(struct reader *reader) {
    struct latch_decoder *decoder = reader->decoder;
    struct latch_buffer *out = &reader->message, focused = {.heap = decoder->heap};
    const struct known_room *room = begin_message(reader, "view");
    uint32_t handle = read_uint(reader), focus = read_uint(reader), count = read_uint(reader);
    struct latch_json player = {0};
    if (room && handle) player = latch_history_player(decoder, room, handle);
    if (player.size) latch_write_json(out, "for_player", player);

    latch_write_open(out, "near", '[');
    for (uint32_t i = 0; i < count && is_decoding(decoder); i++) {
        uint32_t source = read_uint(reader);
        struct latch_json entry =
            source ? latch_history_view_entry(decoder, player, source - 1) : read_object(reader);
        write_entry(reader, entry, read_uint(reader));
        if (i + 1 == focus) latch_write_json(&focused, NULL, latch_json_member(entry, "object"));
    }
    latch_add_byte(out, ']');
    if (focus && !focused.size) refuse(decoder, "the focus is not in the view");
    latch_write_json(out, "focus", focus ? json_of(&focused) : (struct latch_json){"null", 4});
    latch_add_byte(out, '}');
    latch_buffer_free(&focused);
    return json_of(out);
}

static void read_record(struct reader *reader, struct latch_buffer *out) {
    struct latch_decoder *decoder = reader->decoder;
    uint32_t kind = read_byte(reader);
    if (!decoder->phrases && kind == RECORD_TEXTS)
        read_texts(reader);
    else if (!decoder->phrases)
        refuse(decoder, "no phrases came");
    else if (kind == RECORD_MESSAGE)
        add_page(decoder, read_object(reader), out);
    else if (kind == RECORD_POSES)
        add_page(decoder, read_poses(reader), out);
    else if (kind == RECORD_VIEW)
        add_page(decoder, read_view(reader), out);
    else
        refuse(decoder, "a record's kind does not belong");
}

bool latch_decode(struct latch_decoder *decoder, const void *frame, size_t size, bool binary,
                  struct latch_buffer *out) {
    decoder->budget = DECODED_FRAME_BYTES_MAX;
    if (!spend(decoder, size)) return false;
    if (binary) {
        struct reader reader = {.decoder = decoder, .bytes = frame, .size = size};
        reader.text.heap = reader.message.heap = decoder->heap;
        while (reader.at < size && is_decoding(decoder)) read_record(&reader, out);
        latch_buffer_free(&reader.text);
        latch_buffer_free(&reader.message);
    } else {
        struct latch_json messages = latch_json_member(latch_json_check(frame, size), "messages");
        if (latch_json_type_of(messages) != LATCH_JSON_ARRAY)
            return refuse(decoder, "what answers there is not a Latch game port");
        JSON_EACH(page, messages) add_page(decoder, page.value, out);
    }
    return is_decoding(decoder);
}

void latch_decoder_reset(struct latch_decoder *decoder) {
    latch_pages_clear(decoder);
    latch_history_clear(decoder);
    latch_free(decoder->heap, decoder->phrases);
    latch_free(decoder->heap, decoder->reasons);
    *decoder = (struct latch_decoder){.heap = decoder->heap};
}

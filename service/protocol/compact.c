#include "protocol/compact.h"

#include "protocol/info.h"

enum record_kind_byte { BYTE_TABLE = 1, BYTE_MESSAGE, BYTE_POSES, BYTE_VIEW };

enum {
    UINT_BYTES_MAX = 5,
    POSE_BYTES_MAX = 4 * UINT_BYTES_MAX + 2,
    POSES_PER_RECORD_MAX = 1024, /* So that a record fits a frame. */
    PITCHES = 181,
};

static uint8_t *put_uint(uint8_t *at, uint32_t value) {
    for (; value > 127; value >>= 7) *at++ = (uint8_t)(value | 128);
    *at++ = (uint8_t)value;
    return at;
}

static uint8_t *put_int(uint8_t *at, int32_t value) {
    return put_uint(at, value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1);
}

/* Between these two, up to `most` bytes may be put. */
static uint8_t *begin_putting(struct buffer *out, size_t most) {
    return (uint8_t *)buffer_reserve(out, most);
}

static void end_putting(struct buffer *out, const uint8_t *at) {
    out->size = (size_t)(at - (uint8_t *)out->bytes);
}

static void add_uint(struct buffer *out, size_t value) {
    end_putting(out, put_uint(begin_putting(out, UINT_BYTES_MAX), (uint32_t)value));
}

static void add_json(struct buffer *out, const struct phrases *phrases, const char *json,
                     size_t size) {
    uint8_t *at = begin_putting(out, UINT_BYTES_MAX + size), *shortened = at + UINT_BYTES_MAX;
    size = phrases_shorten(phrases, json, size, shortened);
    at = put_uint(at, (uint32_t)size);
    end_putting(out, (uint8_t *)memmove(at, shortened, size) + size);
}

static void end_record(struct compact_encoder *encoder) {
    VEC_PUSH(encoder->ends, encoder->records.size);
}

void compact_encode_table(struct compact_encoder *encoder) {
    encoder->json.size = 0;
    struct writer writer = {.out = &encoder->json};
    write_object(&writer, NULL);
    write_array(&writer, "phrases");
    for (size_t i = 0; i < encoder->phrases.count; i++)
        write_text(&writer, NULL, encoder->phrases.at[i].text);
    write_array_end(&writer);
    write_array(&writer, "reasons");
    for (size_t i = 0; i < REASON_LOADING; i++) write_text(&writer, NULL, i ? reason_names[i] : "");
    write_array_end(&writer);
    write_object_end(&writer);

    buffer_add_byte(&encoder->records, BYTE_TABLE);
    add_uint(&encoder->records, encoder->json.size);
    buffer_add(&encoder->records, encoder->json.bytes, encoder->json.size);
    end_record(encoder);
}

void compact_encode_lines(struct compact_encoder *encoder, const struct buffer *lines) {
    for (size_t start = 0, size; start < lines->size; start += size + 1) {
        const char *line = lines->bytes + start;
        size = (size_t)((const char *)memchr(line, '\n', lines->size - start) - line);
        buffer_add_byte(&encoder->records, BYTE_MESSAGE);
        add_json(&encoder->records, &encoder->phrases, line, size);
        end_record(encoder);
    }
}

/* A teleport is not held to COORDINATE_MAX, and the difference of two must fit as well. */
static int32_t centimetres(double metres) {
    return (int32_t)lrint(clamp(metres * 100, -1e9, 1e9));
}

static uint8_t *put_look(uint8_t *at, struct vec3 look) {
    const float degrees = (float)(180 / M_PI);
    long yaw = (lrintf(atan2f((float)look.x, (float)look.z) * degrees) + 360) % 360;
    long pitch = lrintf(asinf((float)clamp(look.y, -1, 1)) * degrees);
    long both = yaw * PITCHES + pitch + PITCHES / 2;
    *at++ = (uint8_t)both;
    *at++ = (uint8_t)(both >> 8);
    return at;
}

static void encode_poses(struct compact_encoder *encoder, uint32_t room, pose_list poses) {
    uint8_t *at = begin_putting(&encoder->records, (poses.count + 1) * POSE_BYTES_MAX);
    *at++ = BYTE_POSES;
    at = put_uint(put_uint(at, room), (uint32_t)poses.count);
    int32_t last_x = 0, last_y = 0, last_z = 0;
    EACH(const struct pose_info, pose, poses) {
        int32_t x = centimetres(pose->pos.x), y = centimetres(pose->pos.y),
                z = centimetres(pose->pos.z);
        at = put_uint(at, pose->number * 2 + (y != last_y));
        at = put_int(put_int(at, x - last_x), z - last_z);
        if (y != last_y) at = put_int(at, y - last_y);
        at = put_look(at, pose->look);
        last_x = x, last_y = y, last_z = z;
    }
    end_putting(&encoder->records, at);
    end_record(encoder);
}

struct prompt_to_add {
    struct compact_encoder *encoder;
    const struct near_object *near;
};

static void add_prompt(struct writer *writer, const void *subject) {
    const struct prompt_to_add *prompt = subject;
    struct buffer *json = &prompt->encoder->json;
    json->size = 0;
    write_prompt(&(struct writer){.out = json}, prompt->near);
    add_json(writer->out, &prompt->encoder->phrases, json->bytes, json->size);
}

static void add_view_entry(struct compact_encoder *encoder, const struct near_object *near,
                           uint32_t source) {
    struct writer writer = {.out = &encoder->records};
    struct prompt_to_add prompt = {encoder, near};
    add_uint(writer.out, source);
    if (!source && near->is_player)
        add_prompt(&writer, &prompt); /* Its hash does not cover its anchor. */
    else if (!source)
        json_cache_write(&encoder->prompts, &writer, near->prompt_hash, add_prompt, &prompt);
    add_uint(writer.out, near->visible | near->usable << 1 | near->reason << 2);
}

/* False, having written nothing, if it would not fit a frame. */
static bool encode_view(struct compact_encoder *encoder, const struct event *event, bool for_host) {
    const struct view *view = &event->view;
    struct buffer *out = &encoder->records;
    size_t start = out->size, focus = view->focus ? view->near.count : 0;
    while (focus && view->near.at[focus - 1].object != view->focus) focus--;
    buffer_add_byte(out, BYTE_VIEW);
    add_uint(out, for_host ? event->room_number : 0);
    add_uint(out, for_host ? event->player_number : 0);
    add_uint(out, focus);
    add_uint(out, view->near.count);
    for (size_t i = 0; i < view->near.count; i++)
        add_view_entry(encoder, &view->near.at[i], event->repeats ? event->repeats[i].place : 0);

    bool fits = out->size - start <= LINE_BYTES_MAX;
    if (fits)
        end_record(encoder);
    else
        out->size = start;
    return fits;
}

void compact_encode_event(struct compact_encoder *encoder, const struct event *event,
                          bool for_host) {
    if (event->type == EVENT_POSES) {
        for (size_t first = 0; first < event->poses.count; first += POSES_PER_RECORD_MAX)
            encode_poses(encoder, for_host ? event->room_number : 0,
                         (pose_list){event->poses.at + first,
                                     MIN(event->poses.count - first, POSES_PER_RECORD_MAX)});
    } else if (event->type != EVENT_VIEW || !encode_view(encoder, event, for_host)) {
        encoder->json.size = 0;
        encode_event_changes(&encoder->json, event, for_host);
        compact_encode_lines(encoder, &encoder->json);
    }
}

void compact_encoder_free(struct compact_encoder *encoder) {
    json_cache_free(&encoder->prompts);
    buffer_free(&encoder->json);
    buffer_free(&encoder->records);
    VEC_FREE(encoder->ends);
}

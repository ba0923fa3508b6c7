#include "protocol/relayed.h"

#include "base/text.h"
#include "protocol/info.h"

#include <inttypes.h>

#define MEMBER(name, field_kind)                                                                   \
    { #name, field_kind, offsetof(struct command, name), .most = INT64_MAX, .expected = "valid" }

/* What no client says, and the front or the app has worked out. */
static const struct field_spec added_fields[] = {
    MEMBER(actor, FIELD_STRING),
    MEMBER(invited, FIELD_FLAG),
    MEMBER(mark, FIELD_INT64),
    {0},
};

/* Its token stays with the front, which has checked it. */
static const struct field_spec hello_fields[] = {
    MEMBER(player, FIELD_STRING),        MEMBER(name, FIELD_STRING),
    MEMBER(guest, FIELD_FLAG),           MEMBER(provider_subject, FIELD_STRING),
    MEMBER(guest_to_link, FIELD_STRING), {0},
};

/* It has those of `configure` too. */
static const struct field_spec attach_fields[] = {
    MEMBER(joined, FIELD_FLAG),
    MEMBER(linked_ms, FIELD_INT64),
    MEMBER(poses, FIELD_FLAG),
    MEMBER(resume, FIELD_FLAG),
    MEMBER(epoch, FIELD_INT64),
    MEMBER(room, FIELD_STRING),
    {0},
};

/* NULL if it is not a command that is relayed. */
static const struct field_spec *fields_of(enum command_type type) {
    switch (type) {
    case COMMAND_HELLO: return hello_fields;
    case COMMAND_ATTACH: return command_specs[COMMAND_CONFIGURE].fields;
    case COMMAND_ACT_ON_ROOM: return command_specs[COMMAND_ACT].fields;
    default: return command_specs[type].fields;
    }
}

static void write_whole(struct writer *writer, const struct field_spec *field, int64_t value) {
    if (field->nullable && value == -1)
        write_raw(writer, field->key, "null");
    else if (value || field->required || field->has_offset)
        write_integer(writer, field->key, value);
}

static void write_word(struct writer *writer, const struct field_spec *field, int value) {
    const struct field_word *word = field->words;
    while (word->word && word->value != value) word++;
    write_optional_text(writer, field->key, word->word);
}

static void write_exact_vector(struct writer *writer, const char *key, const struct vec3 *vector) {
    write_array(writer, key);
    write_number(writer, NULL, vector->x);
    write_number(writer, NULL, vector->y);
    write_number(writer, NULL, vector->z);
    write_array_end(writer);
}

static void write_destination(struct writer *writer, const char *key,
                              const struct destination *place) {
    if (place->type == PLACE_VOID) return;
    write_object(writer, key);
    write_text(writer, "type", place_type_names[place->type]);
    write_optional_text(writer, "section", place->section);
    write_optional_text(writer, "object", place->object);
    write_optional_text(writer, "instance", place->instance);
    if (place->slot != NO_SLOT) write_integer(writer, "slot", place->slot);
    write_object_end(writer);
}

static void write_target(struct writer *writer, const char *key, const struct command *command) {
    if (!command->target && !command->object) return;
    write_object(writer, key);
    if (command->target)
        write_text(writer, "player", command->target);
    else
        write_text(writer, "object", command->object);
    write_object_end(writer);
}

/* There is no default, so that the compiler asks about each new kind. */
static void write_field(struct writer *writer, const struct field_spec *field,
                        const struct command *command) {
    const void *member = (const char *)command + field->offset;
    if (field->has_offset && !*(const bool *)((const char *)command + field->has_offset)) return;
    switch (field->kind) {
    case FIELD_STRING:
    case FIELD_TEXT:
    case FIELD_ID:
    case FIELD_NAME:
    case FIELD_PLAYER: write_optional_text(writer, field->key, *(const char *const *)member); break;
    case FIELD_TARGET: write_target(writer, field->key, command); break;
    case FIELD_ARRAY:
    case FIELD_OBJECT: write_json(writer, field->key, *(const cJSON *const *)member); break;
    case FIELD_FLAG:
        if (*(const bool *)member || field->required || field->has_offset)
            write_bool(writer, field->key, *(const bool *)member);
        break;
    case FIELD_INT: write_whole(writer, field, *(const int *)member); break;
    case FIELD_INT64: write_whole(writer, field, *(const int64_t *)member); break;
    case FIELD_WORD: write_word(writer, field, *(const int *)member); break;
    case FIELD_VECTOR: write_exact_vector(writer, field->key, member); break;
    case FIELD_DESTINATION: write_destination(writer, field->key, member); break;
    }
}

static void write_fields(struct writer *writer, const struct field_spec *fields,
                         const struct command *command) {
    for (; fields->key; fields++) write_field(writer, fields, command);
}

void encode_relayed(struct buffer *out, const struct command *command) {
    struct writer writer = {.out = out};
    write_object(&writer, NULL);
    write_text(&writer, "type", command_specs[command->type].name);
    write_raw(&writer, "id", command->reply_id);
    write_fields(&writer, fields_of(command->type), command);
    write_object(&writer, "relay");
    write_fields(&writer, added_fields, command);
    if (command->type == COMMAND_ATTACH) write_fields(&writer, attach_fields, command);
    if (command->key) {
        /* It is of the message as its sender spelt it, so it cannot be worked out again. */
        char digits[17];
        text_format(digits, sizeof digits, "%" PRIx64, command->fingerprint);
        write_text(&writer, "fingerprint", digits);
    }
    write_object_end(&writer);
    write_object_end(&writer);
}

bool decode_relayed(const cJSON *message, struct buffer *id_text, struct command *command,
                    struct refusal *refusal) {
    *command = (struct command){.type = COMMAND_TYPE_COUNT};
    if (!decode_id(message, id_text, command, refusal)) return false;
    const char *name = json_text(message, "type", "");
    enum command_type type = 0;
    while (type < COMMAND_TYPE_COUNT && !text_equal(command_specs[type].name, name)) type++;
    if (type == COMMAND_TYPE_COUNT || !fields_of(type)) {
        command->player = json_text(message, "player", NULL);
        return refuse(refusal, REASON_BAD_REQUEST, "Unknown message type \"%s\".", name);
    }
    command->type = type;
    const cJSON *added = json_get(message, "relay");
    command->fingerprint = strtoull(json_text(added, "fingerprint", "0"), NULL, 16);
    return decode_fields(message, fields_of(type), SENDER_HOST, command, refusal) &&
           decode_fields(added, added_fields, SENDER_HOST, command, refusal) &&
           (type != COMMAND_ATTACH ||
            decode_fields(added, attach_fields, SENDER_HOST, command, refusal));
}

void encode_relayed_refusal(struct buffer *out, const struct refusal *refusal) {
    struct writer writer = {.out = out};
    write_object(&writer, NULL);
    if (refusal->reason) write_refusal_fields(&writer, refusal);
    write_object_end(&writer);
}

void decode_relayed_refusal(const cJSON *json, struct refusal *refusal) {
    *refusal = (struct refusal){0};
    const char *name = json_text(json, "reason", NULL);
    if (!name) return;
    int reason = text_index(reason_names, REASON_LOADING, name);
    refuse(refusal, reason > 0 ? (enum reason)reason : REASON_INTERNAL, "%s",
           json_text(json, "message", ""));
    JSON_EACH(detail, json_get(json, "detail")) {
        if (refusal->detail_count == REFUSAL_DETAILS_MAX) break;
        if (cJSON_IsString(detail))
            refusal_add_text(refusal, detail->string, detail->valuestring);
        else
            refusal_add_number(refusal, detail->string, detail->valuedouble);
    }
}

#include "protocol/decode.h"

#include "base/hash.h"
#include "base/text.h"
#include "json/writer.h"

#include <assert.h>

enum { REQUEST_ID_BYTES_MAX = 128, NAME_BYTES_MAX = 64 };

static_assert(NO_SLOT == -1, "A slot that is null is stored as -1.");
static_assert(sizeof(enum input) == sizeof(int), "A word is stored as an int.");

/* Each reader checks a value, and stores it at `to`, which is a member of the command. */

static bool read_string(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    *(const char **)to = cJSON_GetStringValue(value);
    return cJSON_IsString(value);
}

static bool read_text(const cJSON *value, const struct field_spec *field, void *to) {
    if (!read_string(value, field, to)) return false;
    int64_t size = (int64_t)strlen(value->valuestring);
    return size >= field->least && size <= field->most;
}

static bool read_id(const cJSON *value, const struct field_spec *field, void *to) {
    return read_string(value, field, to) && id_valid(value->valuestring);
}

/* A reply repeats the player, so a bad one is not stored. */
static bool read_player(const cJSON *value, const struct field_spec *field, void *to) {
    return cJSON_IsString(value) && player_id_valid(value->valuestring) &&
           read_string(value, field, to);
}

static bool read_name(const cJSON *value, const struct field_spec *field, void *to) {
    if (!read_string(value, field, to)) return false;
    const char *name = value->valuestring;
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F) return false;
    return *name && strlen(name) <= NAME_BYTES_MAX;
}

static bool read_int64(const cJSON *value, const struct field_spec *field, void *to) {
    int64_t *number = to;
    *number = json_is_integer(value) ? (int64_t)value->valuedouble : -1;
    if (cJSON_IsNull(value)) return field->nullable;
    return json_is_integer(value) && *number >= field->least && *number <= field->most;
}

static bool read_int(const cJSON *value, const struct field_spec *field, void *to) {
    int64_t number;
    if (!read_int64(value, field, &number)) return false;
    *(int *)to = (int)number;
    return true;
}

static bool read_flag(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    *(bool *)to = cJSON_IsTrue(value);
    return cJSON_IsBool(value);
}

static bool read_word(const cJSON *value, const struct field_spec *field, void *to) {
    const struct field_word *word = field->words;
    while (word->word && !text_equal(word->word, cJSON_GetStringValue(value))) word++;
    memcpy(to, &word->value, sizeof word->value);
    return word->word != NULL;
}

static bool read_array(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    *(const cJSON **)to = value;
    return cJSON_IsArray(value);
}

static bool read_object(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    *(const cJSON **)to = value;
    return cJSON_IsObject(value);
}

static bool read_vector(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    JSON_EACH(part, value)
        if (fabs(part->valuedouble) > COORDINATE_MAX) return false;
    return json_as_vec3(value, to);
}

/* The parts of a destination and of a target. */
static const struct field_spec id_part = {.least = 1, .most = ID_BYTES_MAX};
static const struct field_spec slot_part = {.least = 0, .most = COUNT_MAX};
static const struct field_spec place_type_part = {
    .words = (const struct field_word[]){{"carried", PLACE_CARRIED},
                                         {"container", PLACE_CONTAINER},
                                         {"stash", PLACE_STASH},
                                         {"item", PLACE_ITEM},
                                         {"store", PLACE_STORE},
                                         {"mail", PLACE_MAIL},
                                         {0}}};

static bool read_destination(const cJSON *value, const struct field_spec *field, void *to) {
    (void)field;
    struct destination *place = to;
    const cJSON *section = json_get(value, "section"), *object = json_get(value, "object");
    const cJSON *slot = json_get(value, "slot");
    place->slot = NO_SLOT;
    return read_word(json_get(value, "type"), &place_type_part, &place->type) &&
           (!section || read_text(section, &id_part, &place->section)) &&
           (!object || read_text(object, &id_part, &place->object)) &&
           (place->type != PLACE_ITEM ||
            read_text(json_get(value, "instance"), &id_part, &place->instance)) &&
           (!slot || read_int(slot, &slot_part, &place->slot));
}

static bool read_target(const cJSON *value, const struct field_spec *field, void *to) {
    struct command *command = (void *)((char *)to - field->offset);
    const cJSON *player = json_get(value, "player"), *object = json_get(value, "object");
    if (player) return !object && read_player(player, field, to);
    return read_text(object, &id_part, &command->object);
}

static const struct reader {
    bool (*read)(const cJSON *value, const struct field_spec *field, void *to);
    const char *expected; /* For a refusal. NULL where each field has its own sentence. */
} readers[] = {
    [FIELD_STRING] = {read_string, "a string"},
    [FIELD_TEXT] = {read_text},
    [FIELD_ID] = {read_id, "1 to 64 letters, digits, '_', '-' and '.', not starting with '.'"},
    [FIELD_NAME] = {read_name, "printable text of 1 to 64 bytes"},
    [FIELD_PLAYER] = {read_player, "printable text of 1 to 128 bytes, without a '/'"},
    [FIELD_TARGET] = {read_target, "either {\"player\": ID} or {\"object\": ID}"},
    [FIELD_ARRAY] = {read_array, "an array"},
    [FIELD_OBJECT] = {read_object, "an object"},
    [FIELD_FLAG] = {read_flag, "true or false"},
    [FIELD_INT] = {read_int},
    [FIELD_INT64] = {read_int64},
    [FIELD_WORD] = {read_word},
    [FIELD_VECTOR] = {read_vector, "[x, y, z], each a number within 1000000 of zero"},
    [FIELD_DESTINATION] =
        {read_destination,
         "a place: a type of carried, container, stash or store, or of item with an instance, and "
         "perhaps a section, an object and a slot from 0"},
};

static bool read_field(const cJSON *message, const struct field_spec *field, enum sender sender,
                       struct command *command, struct refusal *refusal) {
    const struct reader *reader = &readers[field->kind];
    const cJSON *value = json_get(message, field->key);
    if (!value && !field->required) return true;
    if (field->hosts_only && sender != SENDER_HOST) {
        refuse(refusal, REASON_FORBIDDEN, "Only a host may send \"%s\".", field->key);
    } else if (!value || !reader->read(value, field, (char *)command + field->offset)) {
        refuse(refusal, REASON_BAD_REQUEST, "\"%s\" %s %s.", field->key,
               value ? "must be" : "is missing. It must be",
               field->expected ? field->expected : reader->expected);
    } else {
        if (field->has_offset) *(bool *)((char *)command + field->has_offset) = true;
        return true;
    }
    refusal_add_text(refusal, "field", field->key);
    return false;
}

bool decode_fields(const cJSON *message, const struct field_spec *fields, enum sender sender,
                   struct command *command, struct refusal *refusal) {
    for (const struct field_spec *field = fields; field->key; field++)
        if (!read_field(message, field, sender, command, refusal)) return false;
    return true;
}

/* A hash of the fields, in any order. It is saved in receipts, so it must never change. The player
 * is left out, so that their own connection and their host can retry each other's requests. */
static uint64_t fingerprint(const cJSON *message, const struct command_spec *spec) {
    uint64_t hash = hash_text(0, spec->name);
    for (const struct field_spec *field = spec->fields; field->key; field++) {
        const cJSON *value = json_get(message, field->key);
        if (value && field->offset != offsetof(struct command, player))
            hash += hash_text(json_hash(value), field->key);
    }
    return hash;
}

/* COMMAND_TYPE_COUNT if no message has that name. */
static enum command_type message_named(const char *name) {
    for (enum command_type type = 0; type < COMMAND_TYPE_COUNT; type++)
        if (command_specs[type].fields && strcmp(command_specs[type].name, name) == 0) return type;
    return COMMAND_TYPE_COUNT;
}

bool decode_id(const cJSON *message, struct buffer *id_text, struct command *command,
               struct refusal *refusal) {
    if (!cJSON_IsObject(message))
        return refuse(refusal, REASON_BAD_REQUEST, "A message must be a JSON object.");
    const cJSON *reply_id = json_get(message, "id");
    if (reply_id) {
        if (!cJSON_IsNumber(reply_id) &&
            (!cJSON_IsString(reply_id) || strlen(reply_id->valuestring) > REQUEST_ID_BYTES_MAX))
            return refuse(refusal, REASON_BAD_REQUEST,
                          "\"id\" must be a number, or a string of at most 128 bytes.");
        id_text->size = 0;
        write_json(&(struct writer){.out = id_text}, NULL, reply_id);
        command->reply_id = buffer_text(id_text);
    }
    return true;
}

static bool read_type(const cJSON *message, struct command *command, struct refusal *refusal) {
    const char *type = json_text(message, "type", NULL);
    if (!type) return refuse(refusal, REASON_BAD_REQUEST, "A message needs \"type\", a string.");
    command->type = message_named(type);
    if (command->type == COMMAND_TYPE_COUNT)
        return refuse(refusal, REASON_BAD_REQUEST, "Unknown message type \"%s\".", type);
    return true;
}

static bool check_sender(enum command_type type, enum sender sender, struct refusal *refusal) {
    if (type == COMMAND_HELLO && sender != SENDER_ANONYMOUS)
        return refuse(refusal, REASON_BAD_REQUEST, "This connection has already said hello.");
    if (sender >= command_specs[type].sender) return true;
    if (sender == SENDER_ANONYMOUS) return refuse(refusal, REASON_UNAUTHORIZED, "Say hello first.");
    return refuse(refusal, REASON_FORBIDDEN, "Only a host may send %s.", command_specs[type].name);
}

/* What no one field can tell. */
static bool check_whole(struct command *command, enum sender sender, struct refusal *refusal) {
    if (command->type == COMMAND_HELLO && command->token && command->name)
        return refuse(refusal, REASON_BAD_REQUEST, "Send \"token\" or \"guest\", not both.");
    if (command->guest_token && !command->token)
        return refuse(refusal, REASON_BAD_REQUEST,
                      "\"guest_token\" needs the \"token\" of the login to link it to. To come "
                      "back as a guest, send the guest's token as \"token\".");
    if (command->type == COMMAND_HELLO && !command->token && !command->name)
        return refuse(refusal, REASON_UNAUTHORIZED, "Send a \"token\", or a name as \"guest\".");
    if (command->type == COMMAND_ACT && command->room) {
        if (command->player || command->key)
            return refuse(refusal, REASON_BAD_REQUEST,
                          "With \"room\", act takes no \"player\" or \"idempotency_key\".");
        command->type = COMMAND_ACT_ON_ROOM;
    } else if (sender == SENDER_HOST && !command->player && command->type != COMMAND_PING) {
        return refuse(refusal, REASON_BAD_REQUEST, "A host must say for which \"player\".");
    }
    return true;
}

bool decode_message(const cJSON *message, enum sender sender, struct buffer *id_text,
                    struct decoded_message *request, struct refusal *refusal) {
    *request = (struct decoded_message){.command.type = COMMAND_TYPE_COUNT, .cost = MALFORMED_COST};
    struct command *command = &request->command;
    if (!decode_id(message, id_text, command, refusal) || !read_type(message, command, refusal))
        return false;
    if (!check_sender(command->type, sender, refusal)) return false;
    const struct command_spec *spec = &command_specs[command->type];
    if (!decode_fields(message, spec->fields, sender, command, refusal)) return false;
    request->cost = spec->cost;
    if (command->key) command->fingerprint = fingerprint(message, spec);
    return check_whole(command, sender, refusal);
}

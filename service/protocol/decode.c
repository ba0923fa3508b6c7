#include "protocol/decode.h"

#include "base/hash.h"
#include "base/text.h"
#include "protocol/encode.h"

enum { REQUEST_ID_BYTES_MAX = 128, NAME_BYTES_MAX = 64, MESSAGE_FIELDS_MAX = 8 };

/* A kind of value: how to read it, and what to call it when that fails. */
struct kind {
    bool (*read)(const cJSON *value, void *to);
    const char *expected;
};

static bool read_short_text(const cJSON *value, void *to) {
    const char *text = cJSON_GetStringValue(value);
    *(const char **)to = text;
    return text && *text && strlen(text) <= ID_BYTES_MAX;
}

static bool read_any_text(const cJSON *value, void *to) {
    *(const char **)to = cJSON_GetStringValue(value);
    return cJSON_IsString(value);
}

static bool read_id(const cJSON *value, void *to) {
    return read_any_text(value, to) && id_valid(value->valuestring);
}

static bool read_player(const cJSON *value, void *to) {
    return cJSON_IsString(value) && player_id_valid(value->valuestring) && read_any_text(value, to);
}

static bool read_name(const cJSON *value, void *to) {
    if (!read_any_text(value, to)) return false;
    const char *name = value->valuestring;
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F) return false;
    return *name && strlen(name) <= NAME_BYTES_MAX;
}

static bool read_whole(const cJSON *value, int least, int most, int *to) {
    if (!json_is_integer(value) || value->valuedouble < least || value->valuedouble > most)
        return false;
    *to = (int)value->valuedouble;
    return true;
}

/* More than any stack holds is well formed, so that the answer is `not_enough`. */
static bool read_count(const cJSON *value, void *to) {
    return read_whole(value, 1, INT32_MAX, to);
}

static bool read_slot(const cJSON *value, void *to) {
    *(int *)to = NO_SLOT;
    return cJSON_IsNull(value) || read_whole(value, 0, COUNT_MAX, to);
}

static bool read_epoch(const cJSON *value, void *to) {
    if (!json_is_integer(value) || value->valuedouble < 0) return false;
    *(int64_t *)to = (int64_t)value->valuedouble;
    return true;
}

static bool read_protocol(const cJSON *value, void *to) {
    (void)to;
    return cJSON_IsNumber(value) && value->valuedouble == PROTOCOL_VERSION;
}

static bool read_flag(const cJSON *value, void *to) {
    *(bool *)to = cJSON_IsTrue(value);
    return cJSON_IsBool(value);
}

static bool read_opposite(const cJSON *value, void *to) {
    *(bool *)to = cJSON_IsFalse(value);
    return cJSON_IsBool(value);
}

static bool read_vector(const cJSON *value, void *to) {
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 3) return false;
    JSON_EACH(part, value)
        if (!cJSON_IsNumber(part) || fabs(part->valuedouble) > COORDINATE_MAX) return false;
    const cJSON *x = value->child, *y = x->next, *z = y->next;
    *(struct vec3 *)to = (struct vec3){x->valuedouble, y->valuedouble, z->valuedouble};
    return true;
}

/* `to` is an enum, which has the size of an int. */
static bool read_word(const cJSON *value, const char *const *names, size_t count, void *to) {
    int index = cJSON_IsString(value) ? text_index(names, count, value->valuestring) : -1;
    if (index >= 0) memcpy(to, &index, sizeof index);
    return index >= 0;
}

static bool read_input(const cJSON *value, void *to) {
    return read_word(value, input_names, INPUT_COUNT, to);
}

static bool read_validation(const cJSON *value, void *to) {
    return read_word(value, validation_names, VALIDATION_COUNT, to);
}

static bool read_detection(const cJSON *value, void *to) {
    return read_word(value, detection_names, DETECTION_COUNT, to);
}

static bool read_tracking(const cJSON *value, void *to) {
    return read_word(value, tracking_names, TRACKING_COUNT, to);
}

static bool read_cause(const cJSON *value, void *to) {
    const enum interrupt *cause = to;
    return read_word(value, interrupt_names, INTERRUPT_COUNT, to) &&
           (*cause == INTERRUPT_ABILITY || *cause == INTERRUPT_DAMAGE);
}

static bool read_destination(const cJSON *value, void *to) {
    struct place *place = to;
    const cJSON *section = json_get(value, "section"), *object = json_get(value, "object");
    const cJSON *slot = json_get(value, "slot");
    place->slot = NO_SLOT;
    return read_word(json_get(value, "type"), place_type_names, PLACE_TYPE_COUNT, &place->type) &&
           place->type != PLACE_GROUND && place->type != PLACE_VOID &&
           (!section || read_short_text(section, &place->section)) &&
           (!object || read_short_text(object, &place->object)) &&
           (!slot || read_whole(slot, 0, COUNT_MAX, &place->slot));
}

static bool read_target(const cJSON *value, void *to) {
    struct command *command = to;
    const cJSON *player = json_get(value, "player"), *object = json_get(value, "object");
    if (player) return !object && read_player(player, &command->target);
    return read_short_text(object, &command->object);
}

static bool read_actions(const cJSON *value, void *to) {
    *(const cJSON **)to = value;
    return cJSON_IsArray(value);
}

static const struct kind
    short_text = {read_short_text, "a string of 1 to 64 bytes"},
    any_text = {read_any_text, "a string"},
    id = {read_id, "1 to 64 letters, digits, '_', '-' and '.', not starting with '.'"},
    player = {read_player, "printable text of 1 to 128 bytes, without a '/'"},
    name = {read_name, "printable text of 1 to 64 bytes"},
    count = {read_count, "a whole number from 1 to 2147483647"},
    slot = {read_slot, "a whole number from 0, or null"},
    epoch = {read_epoch, "a whole number from 0"},
    protocol = {read_protocol, "1, the only version that this server speaks"},
    flag = {read_flag, "true or false"}, opposite = {read_opposite, "true or false"},
    vector = {read_vector, "[x, y, z], each a number within 1000000 of zero"},
    input = {read_input, "interact, secondary, tertiary or quaternary"},
    validation = {read_validation, "full, no_geometry or off"},
    detection = {read_detection, "nearest, focused, aim or overlap"},
    tracking = {read_tracking, "continuous or on_demand"},
    cause = {read_cause, "ability or damage"},
    destination = {read_destination, "a place: a type of carried, container or stash, and perhaps "
                                     "a section, an object and a slot from 0"},
    target = {read_target, "either {\"player\": ID} or {\"object\": ID}"},
    actions = {read_actions, "an array of actions"};

struct field {
    const char *key;
    const struct kind *kind;
    size_t offset; /* In struct decoded_message, as is `given`. */
    enum { OPTIONAL, REQUIRED, HOSTS_ONLY } use;
    size_t given; /* A flag to set when the field is there; 0 for none. */
};

#define AT(member) offsetof(struct decoded_message, command.member)
#define FIELD(key, kind, member, use)                                                              \
    { key, &(kind), AT(member), use, 0 }
#define FLAGGED(member, kind, use)                                                                 \
    { #member, &(kind), AT(member), use, AT(has_##member) }
#define WHOLE(key, kind, use)                                                                      \
    { key, &(kind), offsetof(struct decoded_message, command), use, 0 }
#define KEY FIELD("idempotency_key", short_text, key, OPTIONAL)

/* A snapshot is worth many moves, and so is a view that is computed out of its turn. */
enum { PLAIN_COST = 1, VIEW_COST = 2, SNAPSHOT_COST = 20 };

static const struct message {
    enum sender least;
    int cost;
    struct field fields[MESSAGE_FIELDS_MAX];
} messages[] = {
    [COMMAND_HELLO] = {SENDER_ANONYMOUS,
                       SNAPSHOT_COST,
                       {WHOLE("protocol", protocol, REQUIRED),
                        {"token", &any_text, offsetof(struct decoded_message, token), OPTIONAL, 0},
                        {"guest", &name, AT(name), OPTIONAL, AT(guest)}}},
    [COMMAND_JOIN] = {SENDER_PLAYER,
                      SNAPSHOT_COST,
                      {FIELD("room", id, room, REQUIRED), FIELD("layout", id, layout, OPTIONAL),
                       FIELD("poses", opposite, no_poses, OPTIONAL),
                       FIELD("resume", flag, resume, OPTIONAL),
                       FIELD("name", name, name, HOSTS_ONLY),
                       FIELD("group", id, group, HOSTS_ONLY)}},
    [COMMAND_LEAVE] = {SENDER_PLAYER, PLAIN_COST, {{0}}},
    [COMMAND_PING] = {SENDER_PLAYER, PLAIN_COST, {{0}}},
    [COMMAND_MOVE] = {SENDER_PLAYER,
                      PLAIN_COST,
                      {FLAGGED(pos, vector, REQUIRED), FLAGGED(look, vector, OPTIONAL),
                       FLAGGED(camera, vector, OPTIONAL), FLAGGED(epoch, epoch, OPTIONAL)}},
    [COMMAND_INTERACT] = {SENDER_PLAYER,
                          PLAIN_COST,
                          {FIELD("object", short_text, object, REQUIRED),
                           FIELD("option", short_text, option, REQUIRED),
                           FIELD("input", input, input, OPTIONAL),
                           FLAGGED(validation, validation, HOSTS_ONLY), KEY}},
    [COMMAND_RELEASE] = {SENDER_PLAYER, PLAIN_COST, {{0}}},
    [COMMAND_CLOSE] = {SENDER_PLAYER, PLAIN_COST, {{0}}},
    [COMMAND_CANCEL] = {SENDER_PLAYER, PLAIN_COST, {FIELD("cause", cause, cause, REQUIRED)}},
    [COMMAND_CHOOSE] = {SENDER_PLAYER,
                        PLAIN_COST,
                        {FIELD("choice", short_text, choice, REQUIRED), KEY}},
    [COMMAND_SELECT] = {SENDER_PLAYER, PLAIN_COST, {FIELD("slot", slot, slot, REQUIRED)}},
    [COMMAND_USE_ITEM] = {SENDER_PLAYER,
                          PLAIN_COST,
                          {FIELD("instance", short_text, instance, REQUIRED),
                           WHOLE("target", target, OPTIONAL), KEY}},
    [COMMAND_DROP] = {SENDER_PLAYER,
                      PLAIN_COST,
                      {FIELD("instance", short_text, instance, REQUIRED),
                       FIELD("count", count, count, OPTIONAL), FLAGGED(pos, vector, HOSTS_ONLY),
                       KEY}},
    [COMMAND_TRANSFER] = {SENDER_PLAYER,
                          PLAIN_COST,
                          {FIELD("instance", short_text, instance, REQUIRED),
                           FIELD("to", destination, to, REQUIRED),
                           FIELD("count", count, count, OPTIONAL), KEY}},
    [COMMAND_CONFIGURE] = {SENDER_PLAYER,
                           PLAIN_COST,
                           {FLAGGED(detection, detection, OPTIONAL),
                            FLAGGED(tracking, tracking, OPTIONAL)}},
    [COMMAND_REFRESH] = {SENDER_PLAYER, VIEW_COST, {{0}}},
    [COMMAND_ACT] = {SENDER_HOST,
                     PLAIN_COST,
                     {FIELD("actions", actions, actions, REQUIRED),
                      FIELD("room", id, room, OPTIONAL),
                      FIELD("object", short_text, object, OPTIONAL),
                      WHOLE("target", target, OPTIONAL), KEY}},
};

static const struct field acting_player = FIELD("player", player, player, HOSTS_ONLY);

static bool read_field(const cJSON *message, const struct field *field, enum sender sender,
                       struct decoded_message *request, struct refusal *refusal) {
    const cJSON *value = json_get(message, field->key);
    if (!value && field->use != REQUIRED) return true;
    if (field->use == HOSTS_ONLY && sender != SENDER_HOST) {
        refuse(refusal, REASON_FORBIDDEN, "Only a host may send \"%s\".", field->key);
    } else if (!value || !field->kind->read(value, (char *)request + field->offset)) {
        refuse(refusal, REASON_BAD_REQUEST, "\"%s\" %s %s.", field->key,
               value ? "must be" : "is missing. It must be", field->kind->expected);
    } else {
        if (field->given) *(bool *)((char *)request + field->given) = true;
        return true;
    }
    refusal_add_text(refusal, "field", field->key);
    return false;
}

/* Of the fields that count, in any order. It is saved, so it must never change. */
static uint64_t fingerprint(const cJSON *message, enum command_type type) {
    uint64_t hash = hash_text(0, command_names[type]);
    for (const struct field *field = messages[type].fields; field->key; field++) {
        const cJSON *value = json_get(message, field->key);
        if (value) hash += hash_text(json_hash(value), field->key);
    }
    return hash;
}

static bool read_envelope(const cJSON *message, struct buffer *id_text, struct command *command,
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
    const char *type = json_text(message, "type", NULL);
    if (!type) return refuse(refusal, REASON_BAD_REQUEST, "A message needs \"type\", a string.");
    int index = text_index(command_names, COUNT_OF(messages), type);
    if (index < 0) return refuse(refusal, REASON_BAD_REQUEST, "Unknown message type \"%s\".", type);
    command->type = (enum command_type)index;
    return true;
}

static bool check_sender(enum command_type type, enum sender sender, struct refusal *refusal) {
    if (type == COMMAND_HELLO && sender != SENDER_ANONYMOUS)
        return refuse(refusal, REASON_BAD_REQUEST, "This connection has already said hello.");
    if (sender >= messages[type].least) return true;
    if (sender == SENDER_ANONYMOUS) return refuse(refusal, REASON_UNAUTHORIZED, "Say hello first.");
    return refuse(refusal, REASON_FORBIDDEN, "Only a host may send %s.", command_names[type]);
}

/* What no one field can tell. */
static bool check_whole(struct decoded_message *request, enum sender sender,
                        struct refusal *refusal) {
    struct command *command = &request->command;
    if (command->type == COMMAND_HELLO && request->token && command->guest)
        return refuse(refusal, REASON_BAD_REQUEST, "Send \"token\" or \"guest\", not both.");
    if (command->type == COMMAND_HELLO && !request->token && !command->guest)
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
    *request = (struct decoded_message){.command.type = COMMAND_TYPE_COUNT, .cost = PLAIN_COST};
    struct command *command = &request->command;
    if (!read_envelope(message, id_text, command, refusal)) return false;
    if (!check_sender(command->type, sender, refusal)) return false;
    if (command->type != COMMAND_HELLO &&
        !read_field(message, &acting_player, sender, request, refusal))
        return false;
    for (const struct field *field = messages[command->type].fields; field->key; field++)
        if (!read_field(message, field, sender, request, refusal)) return false;
    request->cost = messages[command->type].cost;
    if (command->key) command->fingerprint = fingerprint(message, command->type);
    return check_whole(request, sender, refusal);
}

#include "model/command.h"

const struct command_spec command_specs[COMMAND_TYPE_COUNT] = {
#include "generated/command_specs.inc"
    [COMMAND_ATTACH] = {"attach", .is_light = true, .throttled = THROTTLED_NEVER},
    [COMMAND_READ_PLAYER] = {"read_player"},
    [COMMAND_EXPLAIN] = {"explain"},
    [COMMAND_FORCE_RELEASE] = {"force_release"},
    [COMMAND_KICK] = {"kick"},
    [COMMAND_BAN] = {"ban"},
    [COMMAND_RETURN] = {"return"},
    [COMMAND_ERASE] = {"erase"},
    [COMMAND_CREATE_ROOM] = {"create_room", .subject = SUBJECT_ROOM},
    [COMMAND_READ_ROOM] = {"read_room", .subject = SUBJECT_ROOM},
    [COMMAND_WATCH_ROOM] = {"watch_room", .subject = SUBJECT_ROOM},
    [COMMAND_RESERVE_PLACE] = {"reserve_place", .subject = SUBJECT_ROOM, .is_light = true},
    [COMMAND_ACT_ON_ROOM] = {"act_on_room", .subject = SUBJECT_ROOM},
    [COMMAND_RESET_ROOM] = {"reset_room", .subject = SUBJECT_ROOM},
    [COMMAND_DELETE_ROOM] = {"delete_room", .subject = SUBJECT_ROOM},
    [COMMAND_READ_STORE] = {"read_store", .subject = SUBJECT_STORE},
    [COMMAND_ACT_ON_STORE] = {"act_on_store", .subject = SUBJECT_STORE},
};

static const struct member {
    enum field_kind kind;
    size_t offset;
} members[] = {
#include "generated/command_offsets.inc"
};

static void copy_text(const char **text, struct arena *arena) {
    *text = arena_text(arena, *text);
}

/* There is no default, so that the compiler asks about each new kind. */
static void copy_member(enum field_kind kind, void *member, struct arena *arena) {
    switch (kind) {
    case FIELD_STRING:
    case FIELD_TEXT:
    case FIELD_ID:
    case FIELD_NAME:
    case FIELD_PLAYER:
    case FIELD_TARGET: copy_text(member, arena); break;
    case FIELD_ARRAY:
    case FIELD_OBJECT:
        *(const cJSON **)member = cJSON_Duplicate(*(const cJSON **)member, true);
        break;
    case FIELD_DESTINATION: {
        struct destination *place = member;
        copy_text(&place->section, arena);
        copy_text(&place->object, arena);
        copy_text(&place->instance, arena);
        break;
    }
    case FIELD_FLAG:
    case FIELD_INT:
    case FIELD_INT64:
    case FIELD_WORD:
    case FIELD_VECTOR: break;
    }
}

struct command command_copy(const struct command *command, struct arena *arena) {
    struct command copy = *command;
    copy_text(&copy.reply_id, arena);
    copy_text(&copy.actor, arena);
    copy_text(&copy.provider_subject, arena);
    copy_text(&copy.guest_to_link, arena);
    copy_text(&copy.store, arena);
    copy_text(&copy.ban.reason, arena);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        copy_member(members[i].kind, (char *)&copy + members[i].offset, arena);
    return copy;
}

void command_free_copy(struct command *copy) {
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        void *member = (char *)copy + members[i].offset;
        if (members[i].kind == FIELD_ARRAY || members[i].kind == FIELD_OBJECT)
            cJSON_Delete((cJSON *)*(const cJSON **)member);
    }
}

#include "model/command.h"

const char *const command_names[COMMAND_TYPE_COUNT] = {
    [COMMAND_HELLO] = "hello",
    [COMMAND_JOIN] = "join",
    [COMMAND_LEAVE] = "leave",
    [COMMAND_PING] = "ping",
    [COMMAND_MOVE] = "move",
    [COMMAND_INTERACT] = "interact",
    [COMMAND_RELEASE] = "release",
    [COMMAND_CLOSE] = "close",
    [COMMAND_CANCEL] = "cancel",
    [COMMAND_CHOOSE] = "choose",
    [COMMAND_SELECT] = "select",
    [COMMAND_USE_ITEM] = "use_item",
    [COMMAND_DROP] = "drop",
    [COMMAND_TRANSFER] = "transfer",
    [COMMAND_CONFIGURE] = "configure",
    [COMMAND_REFRESH] = "refresh",
    [COMMAND_ACT] = "act",
    [COMMAND_READ_PLAYER] = "read_player",
    [COMMAND_EXPLAIN] = "explain",
    [COMMAND_FORCE_RELEASE] = "force_release",
    [COMMAND_KICK] = "kick",
    [COMMAND_CREATE_ROOM] = "create_room",
    [COMMAND_READ_ROOM] = "read_room",
    [COMMAND_WATCH_ROOM] = "watch_room",
    [COMMAND_ACT_ON_ROOM] = "act_on_room",
    [COMMAND_RESET_ROOM] = "reset_room",
    [COMMAND_DELETE_ROOM] = "delete_room",
};

struct command command_copy(const struct command *command, struct arena *arena) {
    struct command copy = *command;
    const char **texts[] = {
        &copy.reply_id, &copy.player,     &copy.room,      &copy.actor,
        &copy.key,      &copy.name,       &copy.layout,    &copy.group,
        &copy.object,   &copy.option,     &copy.choice,    &copy.instance,
        &copy.target,   &copy.to.section, &copy.to.object, &copy.to.zone,
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) *texts[i] = arena_text(arena, *texts[i]);
    copy.actions = cJSON_Duplicate(command->actions, true);
    return copy;
}

/* Routes that are a command to the world: rooms, players and stores. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/info.h"
#include "json/tree.h"

/* For the admin's log, which keeps the body. */
static void note_what_was_returned(struct request *request, const struct instance_record *stack) {
    tree_set(request->json, "item", cJSON_CreateString(stack->item));
    tree_set(request->json, "count", cJSON_CreateNumber(stack->count));
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct request *request = CONTAINER_OF(client, struct request, client);
    struct writer *writer = &request->writer;
    if (result->refusal.reason) {
        reply_refusal(request, &result->refusal, result->problems);
        return;
    }
    const struct instance_record *stack = result->returned;
    if (stack) note_what_was_returned(request, stack);
    /* An erasure writes its own line, which does not name the player. */
    if (!request_is_read(request) && !result->erased) request_log_body(request);
    /* Nor may its receipt, which is saved after all the others have been searched. */
    const char *key = request->receipt.key;
    if (result->erased && key && (strstr(key, request->id) || strstr(key, command->player)))
        request->receipt.key = NULL;
    if (command->to_spawn) request->reply.log_detail = "{\"to_spawn\":true}";
    if (command->type == COMMAND_DELETE_ROOM) {
        reply_with(request, MHD_HTTP_NO_CONTENT);
        return;
    }

    if (result->room) {
        write_room_info(writer, NULL, result->room);
    } else if (result->player) {
        write_player_info(writer, NULL, result->player);
    } else if (result->store) {
        write_store_info(writer, NULL, result->store);
    } else if (stack) {
        write_returned(writer, NULL, stack,
                       text_equal(stack->id, request->id) ? NULL : request->id);
    } else if (result->erased) {
        write_object(writer, NULL);
        write_text(writer, "alias", result->erased->alias);
        write_bool(writer, "compacted", result->erased->compacted);
        write_object_end(writer);
    } else if (command->type == COMMAND_EXPLAIN) {
        write_object(writer, NULL);
        write_explanations(writer, "data", result->explanations);
        write_text(writer, "next", NULL);
        write_object_end(writer);
    } else {
        write_raw(writer, NULL, "{\"ok\":true}");
    }
    reply_with(request, command->type == COMMAND_CREATE_ROOM ? MHD_HTTP_CREATED : MHD_HTTP_OK);
}

static const struct client_calls calls = {.reply = on_reply, .elsewhere = relay_elsewhere};

/* False, having refused the request. To lift a ban, there is no body. */
static bool read_ban(struct request *request, struct ban *ban) {
    const char *reason = json_text(request->json, "reason", NULL);
    *ban = (struct ban){reason, json_integer(request->json, "until_ms", 0)};
    if (reason && (!reason[strspn(reason, " \t\r\n")] || strlen(reason) > BAN_REASON_BYTES_MAX))
        return reply_error(request, REASON_BAD_REQUEST, "A ban's reason is 1 to %d bytes of text.",
                           BAN_REASON_BYTES_MAX);
    if (ban->until_ms && ban->until_ms <= app_now_ms(request->admin->app))
        return reply_error(request, REASON_BAD_REQUEST,
                           "until_ms has passed. It is a date, in milliseconds since 1970.");
    return true;
}

void handle_command(struct request *request) {
    struct app *app = request->admin->app;
    struct command command = {.type = request->route->command,
                              .actor = request->caller.name,
                              .layout = json_text(request->json, "layout", NULL),
                              .group = json_text(request->json, "group", NULL),
                              .object = json_text(request->json, "object", NULL),
                              .target = json_text(request->json, "target", NULL),
                              .ref = json_text(request->json, "ref", NULL),
                              .actions = json_get(request->json, "actions")};
    if (command.type == COMMAND_RESET_ROOM &&
        !parameter_flag(request, "to_spawn", &command.to_spawn))
        return;
    char new_id[GENERATED_ID_SIZE];
    if (command.type == COMMAND_BAN && !read_ban(request, &command.ban)) return;
    if (command.type == COMMAND_RETURN) {
        command.instance = request->id;
        command.player = json_text(request->json, "player", "");
    } else if (command.type == COMMAND_CREATE_ROOM) {
        app_generate_id(app, new_id);
        /* Into the body, so that the admin's log names the room. */
        if (!json_get(request->json, "id")) cJSON_AddStringToObject(request->json, "id", new_id);
        command.room = json_text(request->json, "id", NULL);
    } else if (command_specs[command.type].subject == SUBJECT_ROOM) {
        command.room = request->id;
    } else if (command_specs[command.type].subject == SUBJECT_STORE) {
        command.store = arena_format(&request->arena, "%s/%s", request->id, request->key);
    } else {
        command.player = request->id;
    }

    if (command.player && !player_id_valid(command.player)) {
        reply_error(request, REASON_BAD_REQUEST,
                    "A player's id is 1 to %d bytes of printable text.", PLAYER_ID_BYTES_MAX);
    } else if (command.room && !id_valid(command.room)) {
        reply_error(request, REASON_UNKNOWN_ROOM, "No room can have that id.");
    } else if (command.store && !id_valid(request->id)) {
        reply_error(request, REASON_NOT_FOUND, "No kind of store can have that id.");
    } else if (command.store && !player_id_valid(request->key)) {
        reply_error(request, REASON_BAD_REQUEST,
                    "A store's key is 1 to %d bytes of printable text.", PLAYER_ID_BYTES_MAX);
    } else {
        request->client = (struct client){.calls = &calls, .kind = CLIENT_ADMIN};
        app_submit(app, &request->client, &command);
    }
}

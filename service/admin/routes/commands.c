/* Routes that are a command to the world: rooms, players and stores. */
#include "admin/routes/routes.h"
#include "protocol/info.h"

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct request *request = CONTAINER_OF(client, struct request, client);
    struct writer *writer = &request->writer;
    if (result->refusal.reason) {
        reply_refusal(request, &result->refusal, result->problems);
        return;
    }
    if (!request_is_read(request)) request_log_body(request);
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

static const struct client_calls calls = {.reply = on_reply};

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
    if (command.type == COMMAND_CREATE_ROOM) {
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

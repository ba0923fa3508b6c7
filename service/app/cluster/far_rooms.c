/* Asking the node that holds a room how it stands, and for a place in it. */
#include "app/internal.h"

enum {
    ANSWER_WAIT_MS = 500,
    ANSWER_KEPT_MS = 1000,
};

static bool is_current(const struct app *app, const struct peer_question *question) {
    return question->until_ms > app->now_ms;
}

/* `player` is NULL to ask only how the room stands. */
static struct peer_question ask(struct app *app, const struct room_handle *room, const char *player,
                                bool invited) {
    struct writer message = {&(struct buffer){0}};
    write_object(&message, NULL);
    write_text(&message, "type", "reserve");
    write_text(&message, "room", room->id);
    write_optional_text(&message, "player", player);
    write_bool(&message, "invited", invited);
    node_send(app, room->queue.holder, &message);
    leases_retry_soon(app);
    return (struct peer_question){room->queue.holder, app->now_ms + ANSWER_WAIT_MS};
}

enum far_room far_rooms_status(struct app *app, struct room_handle *room) {
    if (room->queue.residence == RESIDENCE_ELSEWHERE && !is_current(app, &room->question))
        room->question = ask(app, room, NULL, false);
    if (!is_current(app, &room->question)) return FAR_ROOM_UNASKED;
    if (!room->question.answered) leases_retry_soon(app);
    return room->question.answered ? FAR_ROOM_KNOWN : FAR_ROOM_ASKED;
}

struct place_request *far_rooms_place_request(struct app *app, struct player_handle *player,
                                              const struct room_handle *room) {
    struct place_request *request = player->place_request;
    if (!request || room->queue.leased || !is_current(app, &request->question) ||
        !text_equal(request->room, room->id))
        return NULL;
    if (!request->question.answered) leases_retry_soon(app);
    return request;
}

void far_rooms_request_place(struct app *app, struct player_handle *player,
                             const struct room_handle *room, bool invited) {
    free(player->place_request);
    player->place_request = MEM_WITH_TEXT(struct place_request, room, room->id);
    player->place_request->question = ask(app, room, player->id, invited);
}

static void write_refusal(struct writer *message, const struct refusal *refusal) {
    write_text(message, "reason", reason_names[refusal->reason]);
    write_text(message, "message", refusal->message);
    if (refusal->reason == REASON_ROOM_FULL)
        write_number(message, "max_players", refusal->details[0].number);
}

void far_rooms_answer(struct app *app, struct room_handle *room, const struct command *command) {
    struct room_status status = world_room_status(room->in_world);
    struct refusal refusal = {0};
    if (room->queue.residence == RESIDENCE_UNLOADABLE)
        residency_refuse_unloadable(&refusal);
    else if (command->player)
        world_reserve_place(app->world, room->in_world,
                            residency_player(app, command->player)->in_world,
                            command->invited ? ARRIVAL_INVITED : ARRIVAL_JOIN, &refusal);
    struct writer message = {&(struct buffer){0}};
    write_object(&message, NULL);
    write_text(&message, "type", "reserved");
    write_text(&message, "room", room->id);
    write_optional_text(&message, "player", command->player);
    write_optional_text(&message, "layout", status.layout);
    write_optional_text(&message, "group", status.group);
    write_integer(&message, "players", (int64_t)status.player_count);
    if (refusal.reason) write_refusal(&message, &refusal);
    node_send(app, command->asking_node, &message);
}

static void read_refusal(const cJSON *message, struct refusal *refusal) {
    const char *name = json_text(message, "reason", NULL);
    if (!name) return;
    enum reason reason = REASON_INTERNAL;
    for (enum reason known = REASON_NONE + 1; known < REASON_LOADING; known++)
        if (text_equal(reason_names[known], name)) reason = known;
    refuse(refusal, reason, "%s", json_text(message, "message", ""));
    if (reason == REASON_ROOM_FULL)
        refusal_add_number(refusal, "max_players", json_number(message, "max_players", 0));
}

void far_rooms_take_answer(struct app *app, int64_t node, const cJSON *message) {
    struct room_handle *room = map_get(&app->rooms, json_text(message, "room", NULL));
    if (!room || room->queue.leased) return;
    struct room_status status = {.layout = json_text(message, "layout", NULL),
                                 .group = json_text(message, "group", ""),
                                 .player_count = (size_t)json_integer(message, "players", 0)};
    status.exists = status.layout != NULL;
    world_note_room_elsewhere(room->in_world, &status);
    room->question = (struct peer_question){node, app->now_ms + ANSWER_KEPT_MS, true};

    struct player_handle *player = map_get(&app->players, json_text(message, "player", NULL));
    struct place_request *request = player ? player->place_request : NULL;
    if (request && !request->question.answered && text_equal(request->room, room->id)) {
        request->question = room->question;
        request->room_exists = status.exists;
        read_refusal(message, &request->refusal);
    }
    world_resume(app->world);
    app->resume_wanted = true;
}

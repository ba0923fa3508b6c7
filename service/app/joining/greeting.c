/* A connection coming to its player: by a `hello`, or after them from another node. */
#include "app/internal.h"

static bool token_fits(const struct player_handle *player, const struct command *command,
                       struct refusal *refusal) {
    struct player_status status = world_player_status(player->in_world);
    if (command->guest && status.login)
        return refuse(refusal, REASON_UNAUTHORIZED,
                      "This guest has signed in since. Send the token of their login.");
    /* No guest that Latch makes can have such an id, but a backend may sign guests of its own. */
    if (command->provider_subject &&
        (status.guest || (status.login && !text_equal(status.login, command->provider_subject))))
        return refuse(refusal, REASON_UNAUTHORIZED,
                      "The token's subject is the id of a guest, or of one who has signed in.");
    return true;
}

bool greeting_hello(struct app *app, struct player_handle *player, struct client *client,
                    const struct command *command, struct refusal *refusal) {
    /* A banned guest is linked first, and refused under their own id: so the ban follows them. */
    if (token_fits(player, command, refusal) && app_welcomes(app, player->id, refusal) &&
        command->guest_to_link && !linked_join_guest(app, player, command->guest_to_link, refusal))
        return false;
    if (refusal->reason || player->queue.residence == RESIDENCE_ELSEWHERE) return true;
    if (player->own.client && player->own.client != client)
        links_dismiss(app, player->own.client, DISMISSAL_REPLACED);
    link_attach(player, &player->own, client, app->now_ms);
    world_log_in(app->world, player->in_world, command->name, command->guest);
    return true;
}

void greeting_attach(struct app *app, struct player_handle *player, struct client *client,
                     const struct command *command, struct refusal *refusal) {
    bool own = client->kind != CLIENT_HOST;
    struct player_link *link = own ? &player->own : &player->host;
    struct player_status status = world_player_status(player->in_world);
    bool is_taken = link->client && link->client != client;
    bool is_late = is_taken && link->linked_ms >= command->linked_ms;
    if (own && is_late) refuse(refusal, REASON_LOGIN_IN_USE, "There has been a newer login.");
    if (own && !status.exists)
        refuse(refusal, REASON_UNKNOWN_PLAYER, "The player has been erased.");
    if (own && (refusal->reason || !app_welcomes(app, player->id, refusal))) return;

    bool joins = command->joined && status.room && !is_late;
    if (command->joined && !joins && command->room)
        links_tell_left(app, client, player->id, command->room,
                        is_late ? LEAVE_HOST_REPLACED : LEAVE_KICKED);
    if (!own && !joins) return;
    if (is_taken && own) links_dismiss(app, link->client, DISMISSAL_REPLACED);
    if (is_taken && !own) link_displace(app, player, link);
    link_attach(player, link, client, command->linked_ms);
    world_attach(app->world, player->in_world, command);
    if (!joins) return;
    link_subscribe(app, player, link, status.room, command->poses);
    world_finish_join(app->world, player->in_world, ARRIVAL_REJOIN, true);
    if (!command->resume) world_tell_position(app->world, player->in_world);
}

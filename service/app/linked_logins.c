/* A guest who signs in keeps their id, and their login becomes another name for it. So a command
 * for the login, or for its mailbox, is passed on to the player's queue. */
#include "app/internal.h"

const char *linked_player_of(const struct command_queue *queue) {
    if (queue->kind == LEASE_PLAYER)
        return CONTAINER_OF(queue, struct player_handle, queue)->linked_player;
    /* A copy of a mailbox may lead to a player whom another node has erased since. */
    if (queue->kind != LEASE_STORE || queue->residence != RESIDENCE_LOADED) return NULL;
    return world_mail_forwarded_to(CONTAINER_OF(queue, struct store_handle, queue)->in_world);
}

void linked_pass_on(struct app *app, const struct command_queue *queue, struct client *client,
                    struct command command) {
    const char *player = linked_player_of(queue);
    char mailbox[STORE_ADDRESS_SIZE];
    struct command_queue *next;
    if (queue->kind == LEASE_PLAYER) {
        command.player = player;
        next = &residency_player(app, player)->queue;
    } else {
        text_format(mailbox, sizeof mailbox, MAIL_KIND "/%s", player);
        command.store = mailbox;
        next = &residency_store(app, mailbox)->queue;
    }
    assert(!linked_player_of(next));
    next->used_ms = app->now_ms;
    struct parked_command *parked = queue_park(app, next, client, &command);
    if (queue->kind == LEASE_PLAYER)
        parked->login =
            arena_text(&parked->arena, CONTAINER_OF(queue, struct player_handle, queue)->id);
    app->resume_wanted = true;
}

void linked_pass_back(struct app *app, struct player_handle *player) {
    for (struct parked_command *parked = player->queue.first; parked; parked = parked->next) {
        if (!parked->client || !parked->login || parked->held ||
            parked->command.type == COMMAND_ERASE)
            continue;
        struct command command = parked->command;
        command.player = parked->login;
        queue_park(app, &residency_player(app, parked->login)->queue, parked->client, &command);
        parked->client->waiting--;
        parked->client = NULL;
    }
    app->resume_wanted = true;
}

bool linked_join_guest(struct app *app, struct player_handle *login, const char *guest_id,
                       struct refusal *refusal) {
    struct player_handle *guest = residency_player(app, guest_id);
    guest->queue.used_ms = app->now_ms;
    if (!residency_load_player(app, guest)) return false;
    if (guest->queue.residence == RESIDENCE_ELSEWHERE) {
        if (world_login_is_free(login->in_world, refusal))
            moves_player(app, login, guest->queue.holder, refusal);
        return true;
    }
    if (guest->queue.residence == RESIDENCE_UNLOADABLE) {
        residency_refuse_unloadable(refusal);
        return true;
    }
    if (!world_link_guest(app->world, guest->in_world, login->in_world, refusal)) return true;
    login->linked_player = mem_text(guest->id);
    log_line(LOG_INFO, "guest_linked", "player=%s login=%s", guest->id, login->id);
    app->resume_wanted = true;
    return false;
}

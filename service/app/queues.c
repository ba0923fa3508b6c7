/* Commands that have to wait, kept in order for each player, room and store. */
#include "app/internal.h"

void queue_stall(struct app *app, struct command_queue *queue) {
    if (!queue->stalled) VEC_PUSH(app->stalled, queue);
    queue->stalled = true;
}

struct parked_command *queue_park(struct app *app, struct command_queue *queue,
                                  struct client *client, const struct command *command) {
    struct parked_command *parked = mem_alloc(sizeof *parked);
    parked->client = client;
    parked->since_ms = app->now_ms;
    parked->command = command_copy(command, &parked->arena);
    *(queue->first ? &queue->last->next : &queue->first) = parked;
    queue->last = parked;
    client->waiting++;
    app->stats.commands_parked++;
    queue_stall(app, queue);
    return parked;
}

void queue_remove_first(struct app *app, struct command_queue *queue) {
    struct parked_command *parked = queue->first;
    queue->first = parked->next;
    app->stats.commands_parked--;
    command_free_copy(&parked->command);
    arena_free(&parked->arena);
    free(parked);
}

bool queue_waits_for_load(const struct app *app, struct command_queue *queue,
                          struct refusal *refusal) {
    bool loading = refusal->reason == REASON_LOADING;
    queue->loads += loading && world_met_new_store(app->world);
    if (loading && queue->loads <= LOADS_PER_CHANGE_MAX) return true;
    queue->loads = 0;
    return loading && refuse(refusal, REASON_CONTENT_ERROR,
                             "That met a new store %d times over. Does a key change with each try?",
                             LOADS_PER_CHANGE_MAX);
}

void queues_drop(struct app *app, struct client *client) {
    for (size_t i = 0; client->waiting && i < app->stalled.count; i++) {
        for (struct parked_command *parked = app->stalled.at[i]->first; parked;
             parked = parked->next) {
            if (parked->client != client) continue;
            parked->client = NULL;
            client->waiting--;
        }
    }
    assert(!client->waiting);
}

bool app_has_parked(const struct app *app, const struct client *client, const char *room,
                    const char *player) {
    const struct command_queue *queue =
        room ? map_get(&app->rooms, room) : map_get(&app->players, player);
    for (const struct parked_command *parked = queue ? queue->first : NULL; parked;
         parked = parked->next)
        if (parked->client == client) return true;
    return false;
}

void queues_free(struct app *app) {
    EACH(struct command_queue *, queue, app->stalled)
        while ((*queue)->first) queue_remove_first(app, *queue);
    VEC_FREE(app->stalled);
}

const struct round_read *queue_take_read(struct player_handle *player, struct needed_read read) {
    const struct round_read *answer = player->answer;
    if (!answer || answer->work != read.work) return NULL;
    player->answer = NULL;
    bool same =
        text_equal(answer->subject, read.subject) && text_equal(answer->detail, read.detail);
    return same ? answer : NULL;
}

const struct round_read *queue_await_read(struct player_handle *player, struct needed_read read) {
    const struct round_read *answer = queue_take_read(player, read);
    if (!answer) player->needed = read;
    return answer;
}

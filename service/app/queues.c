#include "app/queues.h"

#include "app/dispatch.h"
#include "app/joining.h"
#include "app/residency.h"
#include "app/rounds.h"
#include "base/prefetch.h"

enum { PARKED_MAX = 100000, PARKED_PER_CLIENT_MAX = 10000, RECORDS_QUEUED_MAX = 100000 };
/* Longer than one pause can be, so only a player who piles requests up is refused. */
enum { PAUSED_MAX_MS = SCRIPT_WAIT_MAX_MS + 500 };

void queue_stall(struct app *app, struct command_queue *queue) {
    if (!queue->stalled) VEC_PUSH(app->stalled, queue);
    queue->stalled = true;
}

static struct parked_command *park(struct app *app, struct command_queue *queue,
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

static void unpark_first(struct app *app, struct command_queue *queue) {
    struct parked_command *parked = queue->first;
    queue->first = parked->next;
    app->stats.commands_parked--;
    command_free_copy(&parked->command);
    arena_free(&parked->arena);
    free(parked);
}

static struct player_handle *player_of(struct command_queue *queue) {
    return queue->for_room ? NULL : CONTAINER_OF(queue, struct player_handle, queue);
}

/* Whether the queue's next command may be tried. */
static bool is_clear(struct app *app, struct command_queue *queue) {
    return !queue->reading && (queue->for_room || joining_finish_travel(app, player_of(queue)));
}

/* An admin's reply is not held, so that its receipt is saved with its effect. */
static bool must_hold(struct command_queue *queue, const struct client *client) {
    return !queue->for_room && client->kind != CLIENT_ADMIN &&
           world_player_status(player_of(queue)->in_world).travel_layout;
}

static void hold(struct parked_command *parked, const struct result *result) {
    parked->held = arena_copy(&parked->arena, result, sizeof *result);
    parked->held->problems = NULL;
    parked->held->view = NULL;
}

/* Whether the command waits, because its player's scripts are over budget. What only ends things
 * never does, nor what a host says has happened. */
static bool pauses(struct app *app, struct command_queue *queue, const struct client *client,
                   enum command_type type) {
    if (queue->for_room || app->winding_down) return false;
    int64_t wait_ms = world_player_wait_ms(app->world, player_of(queue)->in_world);
    if (!wait_ms || client->kind == CLIENT_ADMIN) return false;
    const struct command_spec *spec = &command_specs[type];
    if (spec->throttled == THROTTLED_NEVER) return false;
    if (spec->throttled == THROTTLED_UNLESS_HOST && client->kind == CLIENT_HOST) return false;
    if (!app->unpause_ms || app->now_ms + wait_ms < app->unpause_ms)
        app->unpause_ms = app->now_ms + wait_ms;
    return true;
}

/* False if it has to wait. */
static bool run_first(struct app *app, struct command_queue *queue) {
    struct parked_command *parked = queue->first;
    struct client *client = parked->client;
    struct result result = {0};
    if (!client) return true;
    if (parked->held) {
        result = *parked->held;
        if (parked->command.type == COMMAND_JOIN) joining_fill_result(player_of(queue), &result);
    } else if (pauses(app, queue, client, parked->command.type)) {
        if (app->now_ms - parked->since_ms < PAUSED_MAX_MS) return false;
        refuse(&result.refusal, REASON_RATE_LIMITED,
               "Your requests run scripts faster than one player may. Slow down.");
    } else if (!dispatch_command(app, queue, client, &parked->command, &result)) {
        return false;
    } else if (must_hold(queue, client) && !result.view) {
        hold(parked, &result);
        return true;
    }
    parked->held = NULL;
    client->waiting--;
    parked->client = NULL;
    dispatch_reply(app, client, &parked->command, &result);
    return true;
}

/* Returns whether it is still stalled. */
static bool resume(struct app *app, struct command_queue *queue) {
    while (is_clear(app, queue)) {
        if (!queue->first) return false;
        if (!run_first(app, queue)) break;
        if (!queue->first->client) unpark_first(app, queue);
    }
    return true;
}

void queues_resume(struct app *app) {
    app->resume_wanted = false;
    app->unpause_ms = 0;
    size_t kept = 0;
    /* A command may stall other queues, which join the end. */
    for (size_t i = 0; i < app->stalled.count; i++) {
        struct command_queue *queue = app->stalled.at[i];
        queue->stalled = resume(app, queue);
        if (queue->stalled) app->stalled.at[kept++] = queue;
    }
    app->stalled.count = kept;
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
}

void queues_free(struct app *app) {
    EACH(struct command_queue *, queue, app->stalled)
        while ((*queue)->first) unpark_first(app, *queue);
    VEC_FREE(app->stalled);
}

static void answered(struct app *app, struct round_read *read) {
    struct player_handle *player = read->context;
    player->queue.reading = false;
    player->answer = read;
    resume(app, &player->queue);
    player->answer = NULL;
}

void queue_request_read(struct app *app, struct player_handle *player, struct round_read read) {
    read.done = answered;
    read.context = player;
    player->queue.reading = true;
    rounds_read(app, read);
}

struct round_read *queue_take_read(struct player_handle *player,
                                   bool (*work)(struct store *, struct round_read *)) {
    struct round_read *answer = player->answer;
    if (!answer || answer->work != work) return NULL;
    player->answer = NULL;
    return answer;
}

static bool overloaded(const struct app *app, const struct client *client,
                       const struct command *command, bool waits) {
    if (waits &&
        (app->stats.commands_parked >= PARKED_MAX || client->waiting >= PARKED_PER_CLIENT_MAX))
        return true;
    return app->filling->records.list.count >= RECORDS_QUEUED_MAX &&
           !command_specs[command->type].is_light;
}

void app_prefetch(const struct app *app, const char *const *ids, size_t count) {
    const struct player_handle *players[PREFETCH_GROUP_MAX];
    const struct player *resident[PREFETCH_GROUP_MAX];
    size_t found = 0;
    map_prefetch(&app->players, ids, count);
    for (size_t i = 0; i < count; i++) {
        players[found] = map_get(&app->players, ids[i]);
        if (players[found]) prefetch(players[found++], sizeof(struct player_handle));
    }
    for (size_t i = 0; i < found; i++) resident[i] = players[i]->in_world;
    world_prefetch(resident, found);
}

void app_submit(struct app *app, struct client *client, const struct command *command) {
    if (client->kind == CLIENT_ADMIN) app_collect_commands(app);
    if (client->dismissed || app->halted) return;
    app->stats.commands++;
    app->turn_wanted = true;
    app_advance(app);
    struct command_queue *queue = command_specs[command->type].for_room
                                      ? &residency_room(app, command->room)->queue
                                      : &residency_player(app, command->player)->queue;
    queue->used_ms = app->now_ms;
    struct result result = {0};

    bool queued = queue->first || queue->reading || (queue->stalled && !is_clear(app, queue));
    queued = queued || pauses(app, queue, client, command->type);
    if (overloaded(app, client, command, queued || queue->residence == ABSENT)) {
        refuse(&result.refusal, REASON_OVERLOADED,
               "The server is behind with its saving. Try again shortly.");
    } else if (queued || !dispatch_command(app, queue, client, command, &result)) {
        park(app, queue, client, command);
        return;
    } else if (queue->stalled && must_hold(queue, client) && !result.view) {
        hold(park(app, queue, client, command), &result);
        return;
    }
    dispatch_reply(app, client, command, &result);
}

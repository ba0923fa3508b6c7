/* A command runs as it arrives if it can. Otherwise it is parked in the queue of its player or
 * room, and once it is first there it is run again from the start, until nothing stops it. So a
 * try that has to wait must leave the world as it was.
 *
 * A parked command is in one of these states, until it is answered:
 *   BEHIND     an earlier command, or its player's travel, comes first.
 *   LOADING    its player or room is being read, or a store that it met.
 *   ASKING     it waits for another node. If that lasts too long, it is refused.
 *   READING    it needs a receipt, a count or the like from the store.
 *   THROTTLED  its player's scripts are over budget. If that lasts too long, it is refused.
 *   HELD       it has run, and sent its player to another room. `held` is its result, which waits
 *              so that the reply follows the new room's snapshot.
 *   LINKED     it names a linked login. When it is first, it goes to that player's queue.
 *   DROPPED    its client has disconnected, and is NULL. It is freed unanswered when it is first.
 */
#include "app/internal.h"

enum { PARKED_MAX = 100000, PARKED_PER_CLIENT_MAX = 10000, RECORDS_QUEUED_MAX = 100000 };
/* Longer than one wait for scripts can be, so only a player who piles requests up is refused. */
enum { THROTTLED_MAX_MS = SCRIPT_WAIT_MAX_MS + 500 };

enum attempt { ATTEMPT_DONE, ATTEMPT_WAITS, ATTEMPT_HELD };

static bool resume(struct app *app, struct command_queue *queue);

static struct player_handle *player_of(struct command_queue *queue) {
    assert(queue->kind == LEASE_PLAYER);
    return CONTAINER_OF(queue, struct player_handle, queue);
}

/* The queue goes on at once, while the answer is still true. If it must then wait for another node,
 * each try would only read again, so it has none until that node may have answered. */
static void on_answer(struct app *app, struct round_read *read) {
    struct player_handle *player = read->context;
    player->queue.reading = false;
    player->answer = read;
    if (resume(app, &player->queue) && !player->queue.reading && app->node.asked.count)
        player->awaited_ask = app->node.asks_ended + 1;
    player->answer = NULL;
}

/* Asks the store for what the last try needed, if anything. */
static void start_needed_read(struct app *app, struct player_handle *player) {
    struct needed_read needed = player->needed;
    if (!needed.work) return;
    assert(!player->queue.reading);
    player->needed.work = NULL;
    player->queue.reading = true;
    rounds_read(app, (struct round_read){needed.work, on_answer, needed.subject, needed.detail,
                                         .context = player});
}

/* Whether the queue's next command may be tried. A player's travel is finished first. */
static bool is_clear(struct app *app, struct command_queue *queue) {
    if (queue->residence == RESIDENCE_ELSEWHERE) return true;
    if (queue->reading) return false;
    if (queue->kind != LEASE_PLAYER) return true;
    if (player_of(queue)->awaited_ask > app->node.asks_ended) return false;
    if (travel_finish(app, player_of(queue))) return true;
    start_needed_read(app, player_of(queue));
    return false;
}

static bool is_throttled(struct app *app, struct command_queue *queue, const struct client *client,
                         enum command_type type) {
    if (queue->kind != LEASE_PLAYER || app->winding_down) return false;
    int64_t wait_ms = world_player_wait_ms(app->world, player_of(queue)->in_world);
    if (!wait_ms || client->kind == CLIENT_ADMIN) return false;
    const struct command_spec *spec = &command_specs[type];
    if (spec->throttled == THROTTLED_NEVER) return false;
    if (spec->throttled == THROTTLED_UNLESS_HOST && client->kind == CLIENT_HOST) return false;
    if (!app->throttle_end_ms || app->now_ms + wait_ms < app->throttle_end_ms)
        app->throttle_end_ms = app->now_ms + wait_ms;
    return true;
}

static enum attempt try_command(struct app *app, struct command_queue *queue, struct client *client,
                                const struct command *command, struct result *result) {
    if (!dispatch_command(app, queue, client, command, result)) {
        if (queue->kind == LEASE_PLAYER) start_needed_read(app, player_of(queue));
        return ATTEMPT_WAITS;
    }
    /* A travel stalls its queue. An admin's reply is not held, so that its receipt is saved with
     * its effect; nor is a view, which is only borrowed. */
    bool held = queue->stalled && queue->kind == LEASE_PLAYER && client->kind != CLIENT_ADMIN &&
                !result->view && world_player_status(player_of(queue)->in_world).travel_layout;
    return held ? ATTEMPT_HELD : ATTEMPT_DONE;
}

static void hold(struct parked_command *parked, const struct result *result) {
    parked->held = arena_copy(&parked->arena, result, sizeof *result);
    parked->held->problems = NULL;
}

static bool gives_up_on_peer(const struct app *app, const struct parked_command *parked,
                             struct result *result) {
    if (!(app->node.retry_ms || app->node.asked.count || app->node.waits_to_move) ||
        app->now_ms - parked->since_ms < PEER_WAIT_MS || parked->command.type == COMMAND_ERASE)
        return false;
    *result = (struct result){0};
    refuse(
        &result->refusal, REASON_OVERLOADED,
        "Another node holds something that this needs, and has not answered. Try again shortly.");
    return true;
}

/* False if it has to wait. */
static bool run_first(struct app *app, struct command_queue *queue) {
    struct parked_command *parked = queue->first;
    struct client *client = parked->client;
    struct result result = {0};
    if (!client) return true;
    assert(queue->stalled && client->waiting);
    if (linked_player_of(queue) && client->kind != CLIENT_HOST) {
        linked_pass_on(app, queue, client, parked->command);
        client->waiting--;
        parked->client = NULL;
        return true;
    }
    if (parked->held) {
        result = *parked->held;
        if (parked->command.type == COMMAND_JOIN) joining_fill_result(player_of(queue), &result);
    } else if (is_throttled(app, queue, client, parked->command.type)) {
        if (app->now_ms - parked->since_ms < THROTTLED_MAX_MS) return false;
        refuse(&result.refusal, REASON_RATE_LIMITED,
               "Your requests run scripts faster than one player may. Slow down.");
    } else {
        enum attempt attempt = try_command(app, queue, client, &parked->command, &result);
        if (attempt == ATTEMPT_HELD) hold(parked, &result);
        if (attempt == ATTEMPT_HELD) return true;
        if (attempt == ATTEMPT_WAITS && !gives_up_on_peer(app, parked, &result)) return false;
    }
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
        if (!queue->first->client) queue_remove_first(app, queue);
    }
    return true;
}

void scheduler_resume(struct app *app) {
    app->resume_wanted = false;
    app->throttle_end_ms = 0;
    size_t kept = 0;
    /* A command may stall other queues, which join the end. */
    for (size_t i = 0; i < app->stalled.count; i++) {
        struct command_queue *queue = app->stalled.at[i];
        assert(queue->stalled);
        queue->stalled = resume(app, queue);
        if (queue->stalled) app->stalled.at[kept++] = queue;
    }
    app->stalled.count = kept;
}

static bool is_overloaded(const struct app *app, const struct client *client,
                          const struct command *command, bool waits) {
    if (waits &&
        (app->stats.commands_parked >= PARKED_MAX || client->waiting >= PARKED_PER_CLIENT_MAX))
        return true;
    return app->filling->records.list.count >= RECORDS_QUEUED_MAX &&
           !command_specs[command->type].is_light;
}

static struct command_queue *queue_for(struct app *app, const struct command *command) {
    switch (command_specs[command->type].subject) {
    case SUBJECT_ROOM: return &residency_room(app, command->room)->queue;
    case SUBJECT_STORE: return &residency_store(app, command->store)->queue;
    default: return &residency_player(app, command->player)->queue;
    }
}

void app_submit(struct app *app, struct client *client, const struct command *command) {
    if (client->kind == CLIENT_ADMIN) observers_submit_waiting(app);
    if (client->dismissed || app->halted) return;
    app->stats.commands++;
    app->turn_wanted = true;
    clock_advance(app);
    struct command_queue *queue = queue_for(app, command);
    queue->used_ms = app->now_ms;

    bool waits = queue->first || queue->reading || (queue->stalled && !is_clear(app, queue)) ||
                 is_throttled(app, queue, client, command->type);
    struct result result = {0};
    enum attempt attempt = ATTEMPT_DONE;
    if (is_overloaded(app, client, command, waits || queue->residence == RESIDENCE_UNKNOWN))
        refuse(&result.refusal, REASON_OVERLOADED,
               "The server is behind with its saving. Try again shortly.");
    else
        attempt = waits ? ATTEMPT_WAITS : try_command(app, queue, client, command, &result);

    switch (attempt) {
    case ATTEMPT_DONE: dispatch_reply(app, client, command, &result); break;
    case ATTEMPT_WAITS: queue_park(app, queue, client, command); break;
    case ATTEMPT_HELD: hold(queue_park(app, queue, client, command), &result); break;
    }
}

#include "app/lanes.h"

#include "app/dispatch.h"
#include "app/joining.h"
#include "app/residency.h"
#include "app/rounds.h"
#include "base/prefetch.h"

enum { PARKED_MAX = 100000, PARKED_PER_CLIENT_MAX = 10000, RECORDS_QUEUED_MAX = 100000 };
/* Longer than one pause can be, so only a player who piles requests up is refused. */
enum { PAUSED_MAX_MS = SCRIPT_WAIT_MAX_MS + 500 };

void lane_stall(struct app *app, struct lane *lane) {
    if (!lane->stalled) VEC_PUSH(app->stalled, lane);
    lane->stalled = true;
}

static struct parked *park(struct app *app, struct lane *lane, struct client *client,
                           const struct command *command) {
    struct parked *parked = mem_alloc(sizeof *parked);
    parked->client = client;
    parked->since_ms = app->now_ms;
    parked->command = command_copy(command, &parked->arena);
    *(lane->first ? &lane->last->next : &lane->first) = parked;
    lane->last = parked;
    client->waiting++;
    app->stats.commands_parked++;
    lane_stall(app, lane);
    return parked;
}

static void unpark_first(struct app *app, struct lane *lane) {
    struct parked *parked = lane->first;
    lane->first = parked->next;
    app->stats.commands_parked--;
    cJSON_Delete((cJSON *)parked->command.actions);
    arena_free(&parked->arena);
    free(parked);
}

static struct seat *seat_of(struct lane *lane) {
    return lane->for_room ? NULL : CONTAINER_OF(lane, struct seat, lane);
}

/* Whether the lane's next command may be tried. */
static bool is_clear(struct app *app, struct lane *lane) {
    return !lane->reading && (lane->for_room || travel_finish(app, seat_of(lane)));
}

/* An admin's reply is not held, so that its receipt is saved with its effect. */
static bool must_hold(struct lane *lane, const struct client *client) {
    return !lane->for_room && client->kind != CLIENT_ADMIN &&
           world_player_status(seat_of(lane)->player).travel_layout;
}

static void hold(struct parked *parked, const struct result *result) {
    parked->held = arena_copy(&parked->arena, result, sizeof *result);
    parked->held->problems = NULL;
    parked->held->view = NULL;
}

/* Whether the command waits, because its player's scripts are over budget. What only ends things
 * never does, nor what a host says has happened. */
static bool pauses(struct app *app, struct lane *lane, const struct client *client,
                   enum command_type type) {
    if (lane->for_room || app->winding_down) return false;
    int64_t wait_ms = world_player_wait_ms(app->world, seat_of(lane)->player);
    if (!wait_ms || client->kind == CLIENT_ADMIN || type == COMMAND_HELLO || type == COMMAND_ACT ||
        (type == COMMAND_MOVE ? client->kind == CLIENT_HOST : command_is_light(type)))
        return false;
    if (!app->unpause_ms || app->now_ms + wait_ms < app->unpause_ms)
        app->unpause_ms = app->now_ms + wait_ms;
    return true;
}

/* False if it has to wait. */
static bool run_first(struct app *app, struct lane *lane) {
    struct parked *parked = lane->first;
    struct client *client = parked->client;
    struct result result = {0};
    if (!client) return true;
    if (parked->held) {
        result = *parked->held;
        if (parked->command.type == COMMAND_JOIN) join_result(seat_of(lane), &result);
    } else if (pauses(app, lane, client, parked->command.type)) {
        if (app->now_ms - parked->since_ms < PAUSED_MAX_MS) return false;
        refuse(&result.refusal, REASON_RATE_LIMITED,
               "Your requests run scripts faster than one player may. Slow down.");
    } else if (!dispatch(app, lane, client, &parked->command, &result)) {
        return false;
    } else if (must_hold(lane, client) && !result.view) {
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
static bool resume(struct app *app, struct lane *lane) {
    while (is_clear(app, lane)) {
        if (!lane->first) return false;
        if (!run_first(app, lane)) break;
        if (!lane->first->client) unpark_first(app, lane);
    }
    return true;
}

void lanes_resume(struct app *app) {
    app->resume_wanted = false;
    app->unpause_ms = 0;
    size_t kept = 0;
    /* A command may stall other lanes, which join the end. */
    for (size_t i = 0; i < app->stalled.count; i++) {
        struct lane *lane = app->stalled.at[i];
        lane->stalled = resume(app, lane);
        if (lane->stalled) app->stalled.at[kept++] = lane;
    }
    app->stalled.count = kept;
}

void lanes_drop(struct app *app, struct client *client) {
    for (size_t i = 0; client->waiting && i < app->stalled.count; i++) {
        for (struct parked *parked = app->stalled.at[i]->first; parked; parked = parked->next) {
            if (parked->client != client) continue;
            parked->client = NULL;
            client->waiting--;
        }
    }
}

void lanes_free(struct app *app) {
    EACH(struct lane *, lane, app->stalled)
        while ((*lane)->first) unpark_first(app, *lane);
    VEC_FREE(app->stalled);
}

static void answered(struct app *app, struct read *read) {
    struct seat *seat = read->context;
    seat->lane.reading = false;
    seat->answer = read;
    resume(app, &seat->lane);
    seat->answer = NULL;
}

void seat_ask(struct app *app, struct seat *seat, struct read read) {
    read.done = answered;
    read.context = seat;
    seat->lane.reading = true;
    rounds_read(app, read);
}

struct read *seat_take_answer(struct seat *seat, bool (*work)(struct store *, struct read *)) {
    struct read *answer = seat->answer;
    if (!answer || answer->work != work) return NULL;
    seat->answer = NULL;
    return answer;
}

static bool overloaded(const struct app *app, const struct client *client,
                       const struct command *command, bool waits) {
    if (waits &&
        (app->stats.commands_parked >= PARKED_MAX || client->waiting >= PARKED_PER_CLIENT_MAX))
        return true;
    return app->filling->records.list.count >= RECORDS_QUEUED_MAX &&
           !command_is_light(command->type);
}

void app_prefetch(const struct app *app, const char *const *players, size_t count) {
    const struct seat *seats[PREFETCH_GROUP_MAX];
    const struct player *resident[PREFETCH_GROUP_MAX];
    size_t found = 0;
    map_prefetch(&app->seats, players, count);
    for (size_t i = 0; i < count; i++) {
        seats[found] = map_get(&app->seats, players[i]);
        if (seats[found]) prefetch(seats[found++], sizeof(struct seat));
    }
    for (size_t i = 0; i < found; i++) resident[i] = seats[i]->player;
    world_prefetch(resident, found);
}

void app_submit(struct app *app, struct client *client, const struct command *command) {
    if (client->kind == CLIENT_ADMIN) app_collect_commands(app);
    if (client->dismissed || app->halted) return;
    app->stats.commands++;
    app->turn_wanted = true;
    app_advance(app);
    struct lane *lane = command->type >= COMMAND_CREATE_ROOM
                            ? &venue_for(app, command->room)->lane
                            : &seat_for(app, command->player)->lane;
    lane->used_ms = app->now_ms;
    struct result result = {0};

    bool queued = lane->first || lane->reading || (lane->stalled && !is_clear(app, lane));
    queued = queued || pauses(app, lane, client, command->type);
    if (overloaded(app, client, command, queued || lane->residence == ABSENT)) {
        refuse(&result.refusal, REASON_OVERLOADED,
               "The server is behind with its saving. Try again shortly.");
    } else if (queued || !dispatch(app, lane, client, command, &result)) {
        park(app, lane, client, command);
        return;
    } else if (lane->stalled && must_hold(lane, client) && !result.view) {
        hold(park(app, lane, client, command), &result);
        return;
    }
    dispatch_reply(app, client, command, &result);
}

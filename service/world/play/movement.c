/* A player's own moves, checked for speed and walls. */
#include "world/play/play.h"

/* Clients round their positions. */
static const double SLACK_M = 0.005;

static bool above_ground(const struct context *context, struct vec3 to) {
    double ground_y = context->room->layout->ground_y;
    if (to.y >= ground_y - SLACK_M) return true;
    context_refuse(context, REASON_BLOCKED, "That is %.2f m below the ground.", ground_y - to.y);
    refusal_add_number(context->refusal, "y", to.y);
    refusal_add_number(context->refusal, "ground_y", ground_y);
    return false;
}

/* The budget is kept as time, so that a change of speed applies to what was saved up too. */
static bool affordable(const struct context *context, struct vec3 to, double *credit_ms) {
    struct player *player = context->player;
    double speed = fmax(0, character_of(context->world, player)->speed);
    *credit_ms = fmin(player->credit_ms + (double)(context->world->now_ms - player->credit_at_ms),
                      (double)room_rules(context->room)->move_burst_ms);
    struct vec3 step = vec3_sub(to, player->now.pos);
    step.y = fmax(0, step.y);
    double distance_m = vec3_length(step), limit_m = *credit_ms * speed / 1000;
    if (distance_m == 0) return true;
    if (speed > 0 && distance_m <= limit_m + SLACK_M) {
        *credit_ms -= distance_m / speed * 1000;
        return true;
    }
    limit_m = fmax(0, limit_m);
    context_refuse(context, REASON_TOO_FAST, "That move is %.2f m; the limit is %.2f m.",
                   distance_m, limit_m);
    refusal_add_number(context->refusal, "distance_m", distance_m);
    refusal_add_number(context->refusal, "limit_m", limit_m);
    return false;
}

static bool leg_clear(const struct context *context, struct vec3 from, struct vec3 to,
                      struct obstacle *obstacle) {
    struct line line = {from, to, .may_leave = true, .of_movement = true};
    return !obstacle_on_line(context->world, context->room, &line, obstacle);
}

static bool path_clear(const struct context *context, struct vec3 feet) {
    double waist_m = character_interactor(context->world, context->player).eye_height_m / 2;
    struct vec3 from = vec3_raised(context->player->now.pos, waist_m),
                to = vec3_raised(feet, waist_m);
    struct obstacle obstacle, other;
    if (leg_clear(context, from, to, &obstacle)) return true;

    /* A fall goes out and then down, and a jump up and then over: neither cuts the ledge. */
    struct vec3 low = from.y < to.y ? from : to, corner = {low.x, fmax(from.y, to.y), low.z};
    if (from.y != to.y && leg_clear(context, from, corner, &other) &&
        leg_clear(context, corner, to, &other))
        return true;
    context_refuse(context, REASON_BLOCKED, "%s is in the way.",
                   obstacle.object ? obstacle.object->now.placed->name : "A wall");
    if (obstacle.object) refusal_add_text(context->refusal, "object", obstacle.object->id);
    return false;
}

static bool move_allowed(const struct context *context, struct vec3 to) {
    enum movement movement = room_rules(context->room)->movement;
    if (!quota_allows_request(context->room, context->player, context->refusal)) return false;
    if (movement == MOVEMENT_TRUSTED) return true;
    if (movement == MOVEMENT_HOST)
        return context_refuse(context, REASON_FORBIDDEN, "Only a host moves players in this room.");

    double credit_ms;
    if (!above_ground(context, to) || !affordable(context, to, &credit_ms) ||
        !path_clear(context, to))
        return false;
    context->player->credit_ms = credit_ms;
    context->player->credit_at_ms = context->world->now_ms;
    return true;
}

static void correct(struct world *world, struct player *player) {
    /* The host's own moves would go stale if a player's mistake could change the epoch. */
    if (room_rules(player->now.room)->movement == MOVEMENT_HOST) return;
    journal_bypass_for_correction(world, player);
    emit_now_to_player(world, player, describe_correction(player));
}

bool movement_apply(const struct context *context, const struct command *command, bool from_host) {
    struct world *world = context->world;
    struct player *player = context->player;
    if (command->has_epoch && command->epoch < player->now.epoch) return true;

    struct vec3 from = player->now.pos, to = command->has_pos ? command->pos : from;
    if (!from_host && !move_allowed(context, to)) {
        correct(world, player);
        return false;
    }
    struct vec3 look =
        command->has_look ? vec3_unit(command->look, player->now.look) : player->now.look;
    bool moved = !vec3_equal(from, to) || !vec3_equal(look, player->now.look);
    bool reframed =
        command->has_camera != player->has_camera || !vec3_equal(command->camera, player->camera);
    if (!moved && !reframed) return true;

    journal_bypass_for_move(world, player, to, look);
    player->has_camera = command->has_camera;
    player->camera = command->camera;
    player->moved |= moved;
    player->walked |= !vec3_equal(from, to);
    invalidate_view_position(world, player);
    zones_update(context, &from);

    return true;
}

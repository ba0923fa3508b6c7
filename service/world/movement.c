#include "world/movement.h"

#include "world/change.h"
#include "world/character.h"
#include "world/journal.h"
#include "world/shares.h"
#include "world/space.h"
#include "world/tell.h"
#include "world/zones.h"

/* Clients round their positions. */
static const double SLACK_M = 0.005;

static bool above_ground(const struct scene *scene, struct vec3 to) {
    double ground_y = scene->room->layout->ground_y;
    if (to.y >= ground_y - SLACK_M) return true;
    deny(scene, REASON_BLOCKED, "That is %.2f m below the ground.", ground_y - to.y);
    refusal_add_number(scene->refusal, "y", to.y);
    refusal_add_number(scene->refusal, "ground_y", ground_y);
    return false;
}

/* The budget is kept as time, so that a change of speed applies to what was saved up too. */
static bool affordable(const struct scene *scene, struct vec3 to, double *credit_ms) {
    struct player *player = scene->player;
    double speed = fmax(0, character_of(scene->world, player)->speed);
    *credit_ms = fmin(player->credit_ms + (double)(scene->world->now_ms - player->credit_at_ms),
                      (double)room_rules(scene->room)->move_burst_ms);
    struct vec3 step = vec3_sub(to, player->pos);
    step.y = fmax(0, step.y);
    double distance_m = vec3_length(step), limit_m = *credit_ms * speed / 1000;
    if (distance_m == 0) return true;
    if (speed > 0 && distance_m <= limit_m + SLACK_M) {
        *credit_ms -= distance_m / speed * 1000;
        return true;
    }
    limit_m = fmax(0, limit_m);
    deny(scene, REASON_TOO_FAST, "That move is %.2f m; the limit is %.2f m.", distance_m, limit_m);
    refusal_add_number(scene->refusal, "distance_m", distance_m);
    refusal_add_number(scene->refusal, "limit_m", limit_m);
    return false;
}

static bool leg_clear(const struct scene *scene, struct vec3 from, struct vec3 to,
                      struct obstacle *obstacle) {
    struct line line = {from, to, .may_leave = true};
    return !line_blocked(scene->world, scene->room, &line, obstacle);
}

static bool path_clear(const struct scene *scene, struct vec3 feet) {
    double waist_m = interactor_of(scene->world, scene->player).eye_height_m / 2;
    struct vec3 from = vec3_raised(scene->player->pos, waist_m), to = vec3_raised(feet, waist_m);
    struct obstacle obstacle, other;
    if (leg_clear(scene, from, to, &obstacle)) return true;

    /* A fall goes out and then down, and a jump up and then over: neither cuts the ledge. */
    struct vec3 low = from.y < to.y ? from : to, corner = {low.x, fmax(from.y, to.y), low.z};
    if (from.y != to.y && leg_clear(scene, from, corner, &other) &&
        leg_clear(scene, corner, to, &other))
        return true;
    deny(scene, REASON_BLOCKED, "%s is in the way.",
         obstacle.object ? obstacle.object->placed->name : "A wall");
    if (obstacle.object) refusal_add_text(scene->refusal, "object", obstacle.object->id);
    return false;
}

static bool move_allowed(const struct scene *scene, struct vec3 to) {
    enum movement movement = room_rules(scene->room)->movement;
    if (!share_allows_request(scene->room, scene->player, scene->refusal)) return false;
    if (movement == MOVEMENT_TRUSTED) return true;
    if (movement == MOVEMENT_HOST)
        return deny(scene, REASON_FORBIDDEN, "Only a host moves players in this room.");

    double credit_ms;
    if (!above_ground(scene, to) || !affordable(scene, to, &credit_ms) || !path_clear(scene, to))
        return false;
    scene->player->credit_ms = credit_ms;
    scene->player->credit_at_ms = scene->world->now_ms;
    return true;
}

static void correct(struct world *world, struct player *player) {
    /* The host's own moves would go stale if a player's mistake could change the epoch. */
    if (room_rules(player->room)->movement == MOVEMENT_HOST) return;
    player->epoch++;
    notify_correction(world, player);
    change_commit(world);
}

bool player_move(const struct scene *scene, const struct command *command, bool from_host) {
    struct world *world = scene->world;
    struct player *player = scene->player;
    if (command->has_epoch && command->epoch < player->epoch) return true;

    struct vec3 from = player->pos, to = command->has_pos ? command->pos : from;
    if (!from_host && !move_allowed(scene, to)) {
        correct(world, player);
        return false;
    }
    struct vec3 look = command->has_look ? vec3_unit(command->look, player->look) : player->look;
    bool moved = !vec3_equal(from, to) || !vec3_equal(look, player->look);
    bool reframed =
        command->has_camera != player->has_camera || !vec3_equal(command->camera, player->camera);
    if (!moved && !reframed) return true;

    player->pos = to;
    player->look = look;
    player->has_camera = command->has_camera;
    player->camera = command->camera;
    player->moved |= moved;
    stir_walker(world, player);
    zones_update(scene, &from);
    if (player->use || world->journal.entries.count) change_commit(world);
    return true;
}

void player_put(const struct scene *scene, struct vec3 pos, struct vec3 look) {
    struct player *player = scene->player;
    journal_save(scene->world, &player->entity);
    player->pos = pos;
    player->look = vec3_unit(look, player->look);
    player->epoch++;
}

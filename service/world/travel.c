#include "world/travel.h"

#include "base/text.h"
#include "world/change.h"
#include "world/groups.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/movement.h"
#include "world/tell.h"
#include "world/zones.h"

const struct spawn *spawn_find(const struct layout *layout, const char *id) {
    EACH(const struct spawn, spawn, layout->spawns)
        if (!id || text_equal(spawn->id, id)) return spawn;
    return NULL;
}

/* Levels whose `join` wiring teleports to one another would pass a player round for ever. A prompt
 * or a review does not ask, or it would flicker. */
static bool may_hop(const struct scene *scene) {
    const struct player *player = scene->player;
    return scene->terse || player->hops < HOPS_PER_SECOND_MAX ||
           scene->world->now_ms - player->hopped_ms >= 1000 ||
           fault(scene,
                 "A player was teleported to other levels %d times in a second. Is there a loop?",
                 HOPS_PER_SECOND_MAX);
}

static bool has_vacancy(const struct scene *scene, const struct layout *layout) {
    const struct group *group = scene->room->group;
    const struct copy *copy = group_destination(group, layout->definition.id);
    scene->room->read_afar |= AFAR_VACANCIES;
    size_t taken = (copy ? copy_player_count(copy) : 0) +
                   group_inbound(group, layout->definition.id, scene->player);
    if (taken < (size_t)layout->max_players) return true;
    deny(scene, REASON_ROOM_FULL, "The level '%s' is full.", layout->definition.id);
    refusal_add_number(scene->refusal, "max_players", layout->max_players);
    return false;
}

static void set_travel(struct world *world, struct player *player, struct travel travel) {
    const void *before = journal_save(world, &player->entity);
    player->travel = travel;
    index_update(&player->entity, before);
}

void travel_begin(struct world *world, struct player *player) {
    if (world->now_ms - player->hopped_ms >= 1000) {
        player->hops = 0;
        player->hopped_ms = world->now_ms;
    }
    player->hops++;
    world->listener->travel_begun(world->listener, player->owner);
}

bool teleport(struct scene *scene, const struct action *action) {
    struct world *world = scene->world;
    struct player *player = scene->player;
    const struct layout *layout =
        action->layout ? catalogue_layout(world->catalogue, action->layout) : scene->room->layout;
    const struct spawn *spawn = layout ? spawn_find(layout, action->spawn) : NULL;
    if (!spawn)
        return misfit(scene, REASON_BAD_REQUEST, "That layout has no spawn '%s'.",
                      action->spawn ? action->spawn : "");

    struct vec3 look = action->has_pos ? player->look : spawn->look;
    if (action->has_yaw) {
        struct frame turned = frame_at((struct vec3){0}, action->yaw_deg);
        look = (struct vec3){turned.sin_yaw, 0, turned.cos_yaw};
    }
    if (layout != scene->room->layout) {
        /* A player who hops too fast must still be able to die. */
        if (!may_hop(scene)) return scene->urgency >= URGENCY_MINIMUM;
        if (!has_vacancy(scene, layout)) return false;
        set_travel(world, player,
                   (struct travel){world_intern(world, action->layout),
                                   world_intern(world, action->spawn), action->has_pos,
                                   action->pos});
        player->look = vec3_unit(look, player->look);
        return true;
    }
    player_put(scene, action->has_pos ? action->pos : spawn->pos, look);
    notify_correction(world, player);
    zones_update(scene, NULL);
    return true;
}

void world_halt_travel(struct world *world, struct player *player, const char *why) {
    journal_sweep(world);
    struct refusal refusal;
    struct scene scene = scene_of_player(world, player, "travel", &refusal);
    fault(&scene, "The teleport to '%s' was given up: %s", player->travel.layout, why);
    set_travel(world, player, (struct travel){0});
    change_commit(world);
}

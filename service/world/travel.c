#include "world/travel.h"

#include "base/text.h"
#include "world/change.h"
#include "world/journal.h"
#include "world/movement.h"
#include "world/tell.h"
#include "world/zones.h"

const struct spawn *spawn_find(const struct layout *layout, const char *id) {
    EACH(const struct spawn, spawn, layout->spawns)
        if (!id || text_equal(spawn->id, id)) return spawn;
    return NULL;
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
        journal_save(world, &player->entity);
        player->look = vec3_unit(look, player->look);
        player->travel =
            (struct travel){world_intern(world, action->layout), world_intern(world, action->spawn),
                            action->has_pos, action->pos};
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
    journal_save(world, &player->entity);
    player->travel = (struct travel){0};
    change_commit(world);
}

/* Teleports, within a room and to other rooms. */
#include "world/rules/rules.h"

/* Layouts whose `join` wiring teleports to one another would pass a player round for ever. A prompt
 * or a recheck does not ask, or it would flicker. */
static bool may_travel(const struct context *context) {
    const struct player *player = context->player;
    return context->reason_only || player->travel_count < TRAVELS_PER_SECOND_MAX ||
           context->world->now_ms - player->travels_since_ms >= 1000 ||
           context_fault(
               context,
               "A player was teleported to other levels %d times in a second. Is there a loop?",
               TRAVELS_PER_SECOND_MAX);
}

static bool has_vacancy(const struct context *context, const struct layout *layout) {
    if (read_destination_headcount(context, layout) < (size_t)layout->max_players) return true;
    context_refuse(context, REASON_ROOM_FULL, "The level '%s' is full.", layout->definition.id);
    refusal_add_number(context->refusal, "max_players", layout->max_players);
    return false;
}

void teleport_put(struct world *world, struct player *player, struct vec3 pos, struct vec3 look) {
    EDIT(world, player, next) {
        next->pos = pos;
        next->look = vec3_unit(look, next->look);
        next->epoch++;
    }
}

void teleport_count(struct world *world, struct player *player) {
    if (world->now_ms - player->travels_since_ms >= 1000) {
        player->travel_count = 0;
        player->travels_since_ms = world->now_ms;
    }
    player->travel_count++;
}

bool action_teleport(struct context *context, const struct action *action) {
    struct world *world = context->world;
    struct player *player = context->player;
    const struct layout *layout =
        action->layout ? catalogue_layout(world->catalogue, action->layout) : context->room->layout;
    const struct spawn *spawn = layout ? layout_find_spawn(layout, action->spawn) : NULL;
    if (!spawn)
        return context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                       "That layout has no spawn '%s'.",
                                       action->spawn ? action->spawn : "");

    struct vec3 look = action->has_pos ? player->now.look : spawn->look;
    if (action->has_yaw) {
        struct frame turned = frame_at((struct vec3){0}, action->yaw_deg);
        look = (struct vec3){turned.sin_yaw, 0, turned.cos_yaw};
    }
    if (layout != context->room->layout) {
        /* A player who travels too often must still be able to die. */
        if (!may_travel(context)) return apply_mode_specs[context->mode].survives_full_room;
        if (!has_vacancy(context, layout)) return false;
        EDIT(world, player, next) {
            next->travel = (struct travel){definitions_intern(world, action->layout),
                                           definitions_intern(world, action->spawn),
                                           action->has_pos, action->pos};
            next->look = vec3_unit(look, next->look);
        }
        return true;
    }
    teleport_put(world, player, action->has_pos ? action->pos : spawn->pos, look);
    emit_on_commit_to_player(world, player, describe_correction(player));
    zones_update(context, NULL);
    return true;
}

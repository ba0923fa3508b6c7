/* The objects that players are. One follows from its player's room and effects, so it is never
 * saved.
 */
#include "world/play/play.h"

/* While the object is as it was, so that their wiring is still there to fire. */
static void finish_uses(struct world *world, struct object *object, const char *cause) {
    while (object->uses) {
        const struct use_state *now = &object->uses->now;
        use_finish(world, object->uses, now->committed && now->phase != PHASE_OPEN ? NULL : cause);
    }
}

void player_object_remove(struct world *world, struct player *player, const char *cause) {
    struct object *object = player->object;
    if (!object) return;
    finish_uses(world, object, cause);
    object_erase(&(struct context){world, object->room, .own_cause = cause}, object);
}

static struct object *new_object(struct world *world, struct player *player) {
    char id[GENERATED_ID_SIZE];
    id_generate(world->ids, id);
    struct object *object = object_new(player->now.room, id, ORIGIN_PLAYER, NULL);
    object->bearer = player;
    return object;
}

void player_object_update(struct world *world, struct player *player) {
    const struct placed *placed = character_player_object(world, player);
    struct object *object = player->object;
    if (!placed) player_object_remove(world, player, "destroyed");
    if (!placed || (object && object->now.placed == placed)) return;

    /* Two effects may name one interactable. */
    bool same =
        object && object->now.placed && object->now.placed->interactable == placed->interactable;
    if (!object) object = new_object(world, player);
    if (!same) {
        finish_uses(world, object, reason_names[REASON_NO_OPTION]);
        facts_clear(world, &object->entity, false);
        timers_cancel_owned(world, &object->entity);
    }
    EDIT(world, object, next) {
        next->exists = true;
        next->placed = placed;
        next->body.shape = placed->body.shape;
        if (same) continue;
        next->enabled = true;
        next->state = definitions_intern(world, placed->state);
    }
}

#include "world/item_use.h"

#include "world/actions.h"
#include "world/character.h"
#include "world/conditions.h"
#include "world/facts.h"
#include "world/inventory.h"
#include "world/membership.h"
#include "world/objects.h"
#include "world/press.h"
#include "world/space.h"

static bool reaches_player(const struct scene *scene) {
    struct world *world = scene->world;
    struct player *player = scene->player, *target = scene->target;
    struct interactor interactor = interactor_of(world, player),
                      theirs = interactor_of(world, target);
    struct body body = {frame_at(target->pos, 0), {SHAPE_BOX, {0, theirs.eye_height_m, 0}}};
    if (!within_reach(scene, target->name, reach_to(player, &interactor, &body),
                      interactor.reach_m + interactor.reach_tolerance_m))
        return false;
    if (interactor.sight == SIGHT_NONE) return true;

    struct obstacle obstacle;
    struct line to_head = {eye_of(player, &interactor), eye_of(target, &theirs)};
    struct line to_waist = {to_head.from, body_centre(&body)};
    return !line_blocked(world, scene->room, &to_head, &obstacle) ||
           !line_blocked(world, scene->room, &to_waist, &obstacle) ||
           out_of_sight(scene, target->name, &obstacle);
}

static bool aim(struct scene *scene, const struct command *command, enum validation validation) {
    scene->unaimed = !command->object;
    if (command->target) {
        scene->target = member_find(scene->world, scene->room, command->target);
        if (!scene->target)
            return deny(scene, REASON_UNKNOWN_PLAYER, "There is no player '%s' in this room.",
                        command->target);
        return validation != VALIDATION_FULL || reaches_player(scene);
    }
    if (!command->object) return true;
    scene->object = object_find(scene->room, command->object);
    struct press press = press_begin(scene, PURPOSE_PRESS);
    press.object_id = command->object;
    unsigned checks = CHECK(CHECK_OBJECT) | CHECK(CHECK_REACH) | CHECK(CHECK_SIGHT);
    return press_passes(&press, checks & checks_for(validation));
}

static bool not_blocked(const struct scene *scene, const struct item *item,
                        enum validation validation) {
    if (validation == VALIDATION_OFF) return true;
    if (item->use && item->use->has_blocked_tags) return lacks_tags(scene, item->use->blocked_tags);
    return lacks_tags(scene, interactor_of(scene->world, scene->player).blocked_tags);
}

static bool ready(const struct scene *scene, const struct instance *instance,
                  enum validation validation) {
    const struct item *item = instance->item;
    if (instance->charges == 0)
        return deny(scene, REASON_DEPLETED, "%s has no charges left.", item->name);
    if (validation != VALIDATION_OFF && !conditions_enforce(scene, item->use->usable, DISCLOSE_ALL))
        return false;
    return cooled_down(scene, item->name,
                       cooldown_left_ms(scene->world, scene->player->facts, item->definition.id));
}

/* One unit pays, and leaves its stack if that makes it different from the rest. */
static bool spend(const struct scene *scene, struct instance *instance) {
    const struct item_use *use = instance->item->use;
    struct cargo unit = {instance, kind_of(instance), 1};
    if (unit.kind.charges > 0) unit.kind.charges--;
    unit.kind.activated |= use->toggle;

    if (use->consumed && unit.kind.charges <= 0 && !use->toggle) {
        instance_destroy(scene, instance, 1);
    } else if (instance->count == 1) {
        instance_set_kind(scene->world, instance, &unit.kind);
    } else if (!is_of_kind(instance, &unit.kind)) {
        struct destination to = {.spot = {PLACE_CARRIED, NO_SLOT, .player = scene->player}};
        stow(scene, &unit, &to);
        if (unit.count) return no_room_for(scene, &unit, &to);
    }
    return true;
}

/* A consumable that is switched on burns until it is switched off. */
static void switch_off(const struct scene *scene, struct instance *instance) {
    struct kind off = {instance->item, instance->charges, false};
    if (instance->item->use && instance->item->use->consumed && instance->charges == 0)
        instance_destroy(scene, instance, instance->count);
    else
        instance_set_kind(scene->world, instance, &off);
}

bool item_use(const struct scene *given, const struct command *command,
              enum validation validation) {
    struct scene scene = *given;
    struct cargo cargo;
    if (!inventory_cargo(&scene, command, false, &cargo)) return false;
    const struct item *item = cargo.kind.item;
    if (!not_blocked(&scene, item, validation)) return false;
    if (cargo.kind.activated) {
        switch_off(&scene, cargo.instance);
        return true;
    }
    if (!item->use) return deny(&scene, REASON_NO_OPTION, "%s has no use.", item->name);
    if (!aim(&scene, command, validation) || !ready(&scene, cargo.instance, validation))
        return false;
    cooldown_start(scene.world, &scene.player->entity, item->definition.id, item->use->cooldown_ms);
    struct tally tally = {0};
    scene.tally = &tally;
    if (!spend(&scene, cargo.instance) || !actions_apply(&scene, item->use->actions)) return false;
    bool spent = !item->use->toggle && (item->use->consumed || cargo.kind.charges > 0);
    return !spent || tally.applied || !tally.skipped ||
           deny(&scene, REASON_NO_OBJECT, "%s needs a target.", item->name);
}

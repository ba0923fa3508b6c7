/* Using a carried item, perhaps on a player or an object. */
#include "world/play/play.h"

static struct press press_for_item(const struct context *context) {
    const struct item_target *target = &context->instance->now.item->use->target;
    struct press press = press_begin(context, PURPOSE_PRESS);
    if (target->has_reach) press.interactor.reach_m = target->reach_m;
    return press;
}

static bool reaches_player(const struct context *context) {
    struct world *world = context->world;
    struct player *player = context->player, *target = context->target;
    struct interactor interactor = press_for_item(context).interactor,
                      theirs = character_interactor(world, target);
    struct body body = {frame_at(target->now.pos, 0), {SHAPE_BOX, {0, theirs.eye_height_m, 0}}};
    if (!press_within_reach(context, target->name, reach_to(player->now.pos, &interactor, &body),
                            interactor.reach_m + interactor.reach_tolerance_m))
        return false;
    if (interactor.sight == SIGHT_NONE) return true;

    struct obstacle obstacle;
    struct line to_head = {reach_eye(player->now.pos, &interactor),
                           reach_eye(target->now.pos, &theirs)};
    struct line to_waist = {to_head.from, body_centre(&body)};
    return !obstacle_on_line(world, context->room, &to_head, &obstacle) ||
           !obstacle_on_line(world, context->room, &to_waist, &obstacle) ||
           press_refuse_unseen(context, target->name, &obstacle);
}

static bool target_suits(const struct context *context) {
    const struct item *item = context->instance->now.item;
    const struct item_target *wanted = &item->use->target;
    if (!context->target && !context->object)
        return !wanted->required ||
               context_refuse(context, REASON_NO_OBJECT, "%s needs a target.", item->name);
    return wanted->kind == TARGET_ANY ||
           (wanted->kind == TARGET_PLAYER) == (context->target != NULL) ||
           context_refuse(context, REASON_BAD_REQUEST, "%s is used on %s.", item->name,
                          wanted->kind == TARGET_PLAYER ? "a player" : "an object");
}

/* An object that is a player stands for that player. */
static bool find_target(struct context *context, const struct item_request *request) {
    struct object *object = room_find_object(context->room, request->object);
    const char *player = object && object->bearer ? object->bearer->id : request->target;
    context->item_lacks_target = player || !request->object;
    if (player) {
        context->target = room_find_player(context->world, context->room, player);
        if (!context->target)
            return context_refuse(context, REASON_UNKNOWN_PLAYER,
                                  "There is no player '%s' in this room.", player);
        return target_suits(context) &&
               (request->validation != VALIDATION_FULL || reaches_player(context));
    }
    if (!request->object) return target_suits(context);
    context->object = object;
    struct press press = press_for_item(context);
    press.object_id = request->object;
    unsigned checks = CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_SIGHT);
    return press_passes(&press, CHECK_BIT(CHECK_OBJECT)) && target_suits(context) &&
           press_passes(&press, checks & press_checks_for(request->validation));
}

static bool not_blocked(const struct context *context, const struct item *item,
                        enum validation validation) {
    if (validation == VALIDATION_OFF) return true;
    if (item->use && item->use->has_blocked_tags)
        return press_lacks_tags(context, item->use->blocked_tags);
    return press_lacks_tags(context,
                            character_interactor(context->world, context->player).blocked_tags);
}

static bool ready(const struct context *context, const struct instance *instance,
                  enum validation validation) {
    const struct item *item = instance->now.item;
    if (instance->now.traits.charges == 0)
        return context_refuse(context, REASON_DEPLETED, "%s has no charges left.", item->name);
    if (validation != VALIDATION_OFF &&
        !conditions_enforce(context, item->use->usable, DISCLOSE_ALL))
        return false;
    return press_cooled_down(
        context, item->name,
        cooldown_left_ms(context->world, context->player->facts, item->definition.id));
}

static bool is_used_up(const struct instance *instance) {
    const struct item_use *use = instance->now.item->use;
    return use->consumed && instance->now.traits.charges <= 1 && !use->toggle;
}

/* One unit pays, and leaves its stack if that makes it different from the rest. */
static bool spend(struct context *context, struct instance *instance) {
    size_t first = context->world->journal.wirings.count;
    struct traits traits = instance->now.traits;
    if (traits.charges > 0) traits.charges--;
    traits.activated |= instance->now.item->use->toggle;
    context->units_spent = is_used_up(instance);
    if (context->units_spent)
        placement_destroy(context, instance, 1);
    else
        context->instance = placement_alter_unit(context, instance, traits);
    return context->instance && wiring_fire_pending(context, first);
}

/* A parcel that one use consumes goes last, so that its actions can unpack it. */
static bool spend_and_apply(struct context context) {
    struct instance *instance = context.instance;
    action_list actions = instance->now.item->use->actions;
    if (!instance->contents || !is_used_up(instance))
        return spend(&context, instance) && actions_apply(&context, actions);
    context.being_consumed = instance;
    return actions_apply(&context, actions) && (!instance->now.exists || spend(&context, instance));
}

/* Nothing is spent on a use whose actions all had nobody to act on. */
static bool use_to_some_effect(const struct context *context, const void *unused) {
    (void)unused;
    const struct item *item = context->instance->now.item;
    bool spends =
        !item->use->toggle && (item->use->consumed || context->instance->now.traits.charges > 0);
    return spend_and_apply(*context) &&
           (!spends || context->counts->applied || !context->counts->skipped ||
            context_refuse(context, REASON_NO_OBJECT, "%s needs a target.", item->name));
}

/* A consumable that is switched on burns until it is switched off. */
static void switch_off(const struct context *context, struct instance *instance) {
    struct traits off = instance->now.traits;
    off.activated = false;
    if (instance->now.item->use && instance->now.item->use->consumed &&
        instance->now.traits.charges == 0)
        placement_destroy(context, instance, instance->now.count);
    else
        instance_set_traits(context, instance, off);
}

struct instance *item_use_find(const struct context *context, const char *id) {
    struct instance *instance =
        instance_find(&(struct holder){&context->player->entity, PLACE_CARRIED}, id);
    if (!instance)
        context_refuse(context, REASON_NO_INSTANCE, "You have no instance '%s' at hand.", id);
    return instance;
}

bool item_use_is_hold(const struct instance *instance) {
    const struct item_use *use = instance->now.item->use;
    return use && use->option.base.duration_ms && !instance->now.traits.activated;
}

bool item_use(const struct context *given, const struct item_request *request) {
    struct instance *instance = item_use_find(given, request->instance);
    if (!instance) return false;
    const struct item *item = instance->now.item;
    enum validation validation = request->validation;
    struct context context = context_with_instance(given, instance, 1);
    if (!not_blocked(&context, item, validation)) return false;
    if (instance->now.traits.activated) {
        switch_off(&context, instance);
        return true;
    }
    if (!item->use) return context_refuse(&context, REASON_NO_OPTION, "%s has no use.", item->name);
    if (!asking_check(&context, &item->use->option.ask, validation == VALIDATION_FULL) ||
        !find_target(&context, request) || !ready(&context, instance, validation))
        return false;
    cooldown_start(context.world, &context.player->entity, item->definition.id,
                   item->use->cooldown_ms);
    struct action_counts counts = {0};
    context.counts = &counts;
    return random_guard(&context, use_to_some_effect, NULL);
}

static bool use_as_asked(const struct context *context, const void *request) {
    return item_use(context, request);
}

bool item_use_dry_run(const struct context *context, const struct item_request *request) {
    struct savepoint savepoint = journal_savepoint(context->world);
    bool fits = random_rehearse(context, use_as_asked, request);
    journal_roll_back(context->world, savepoint);
    return fits;
}

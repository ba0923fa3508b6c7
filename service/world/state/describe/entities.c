/* Entities as clients, admins and scripts are shown them. The lists are in the scratch arena. */
#include "world/state/state.h"

static struct vars_info describe_player_vars(struct world *world, const struct player *player) {
    return describe_vars(world, player->facts, world->catalogue->vars, world->catalogue->show);
}

struct vars_info describe_room_vars(struct world *world, const struct room *room) {
    return describe_vars(world, room->facts, room->layout->vars, room->layout->show);
}

struct inventory_info describe_inventory(struct world *world, struct player *player) {
    return (struct inventory_info){
        describe_instances(world, &(struct holder){&player->entity, PLACE_CARRIED}),
        player->now.selected, (double)character_of(world, player)->weight_g / 1000};
}

struct appearance_info describe_appearance(struct world *world, struct player *player) {
    const struct character *character = character_of(world, player);
    struct appearance_info info = {player->id, player->now.selected};
    describe_add_instances(world, &info.instances, &(struct holder){&player->entity, PLACE_CARRIED},
                           true);
    EACH(const struct stacked_effect, stacked, character->effects) {
        if (!stacked->effect->show) continue;
        if (!info.effects.at)
            info.effects.at = SCRATCH(world, struct named_number, character->effects.count);
        info.effects.at[info.effects.count++] =
            (struct named_number){stacked->effect->definition.id, stacked->stacks};
    }
    return info;
}

static text_list describe_tags(struct world *world, struct player *player) {
    const struct character *character = character_of(world, player);
    text_list restricts = character_use_tags(player);
    size_t most = restricts.count, count = 0;
    EACH(const struct stacked_effect, stacked, character->effects)
        most += stacked->effect->tags.count;

    const char **tags = SCRATCH(world, const char *, most);
    for (size_t i = 0; i <= character->effects.count; i++) {
        text_list more =
            i < character->effects.count ? character->effects.at[i].effect->tags : restricts;
        EACH(const char *const, tag, more)
            if (text_index(tags, count, *tag) < 0) tags[count++] = *tag;
    }
    return (text_list){tags, count};
}

struct character_info describe_character(struct world *world, struct player *player) {
    const struct character *character = character_of(world, player);
    struct character_info info = {
        .tags = describe_tags(world, player),
        .attributes.at = SCRATCH(world, struct named_number, world->catalogue->attributes.count),
        .effects.at = SCRATCH(world, struct named_number, character->effects.count),
        .vars = describe_player_vars(world, player),
    };
    EACH(const struct attribute, attribute, world->catalogue->attributes) {
        info.attributes.at[info.attributes.count++] =
            (struct named_number){attribute->id, character_attribute(world, player, attribute)};
        double max = character->modified ? character_max(world, player, attribute) : attribute->max;
        if (max == attribute->max) continue;
        if (!info.max.at)
            info.max.at = SCRATCH(world, struct named_number, world->catalogue->attributes.count);
        info.max.at[info.max.count++] = (struct named_number){attribute->id, max};
    }
    EACH(const struct stacked_effect, stacked, character->effects)
        info.effects.at[info.effects.count++] =
            (struct named_number){stacked->effect->definition.id, stacked->stacks};
    return info;
}

struct pose_info describe_pose(const struct player *player) {
    return (struct pose_info){player->id, player->name, player->now.pos, player->now.look,
                              player->number};
}

struct use_info describe_use(const struct use *use) {
    const struct variant *variant = use_variant(use);
    return (struct use_info){
        .id = use->imagined ? "" : use->id,
        .player = use->player->id,
        .object = use_object_id(use),
        .item = use->item ? use->item->definition.id : NULL,
        .option = use->now.option->id,
        .phase = use->now.phase,
        .side = use->side,
        .has_spot = use->has_spot,
        .spot = use->spot,
        .spot_look = use->spot_look,
        .duration_ms = variant->duration_ms,
        .commit_ms = variant->commit_ms,
        .channel = use->now.option->channel != NULL,
        .payload = variant->payload,
        .acting_since_ms = use->now.acting_ms,
        .committed = use->now.committed,
        .cause = use->now.cause,
    };
}

static struct object_info describe_object_with(struct world *world, const struct object *object,
                                               bool shown_only) {
    size_t count = 0;
    for (const struct use *use = object->uses; use; use = use->next) count++;
    const char **users = SCRATCH(world, const char *, count);
    count = 0;
    for (const struct use *use = object->uses; use; use = use->next)
        users[count++] = use->player->id;

    struct object_info info = {
        .id = object->id,
        .interactable = object->now.placed->interactable->id,
        .name = object_name(object),
        .player = object->bearer ? object->bearer->id : NULL,
        .body = object->now.body,
        .state = object->now.state,
        .enabled = object_is_enabled(&object->now),
        .users = {users, count},
        .props = object->now.placed->props,
        .vars = describe_vars(world, object->facts, object->now.placed->vars,
                              object->now.placed->interactable->show),
    };
    if (object->ground) {
        struct instance_info instance = describe_instance(world, object->ground);
        struct holder inside = holder_inside(object->ground);
        info.instance = arena_copy(&world->scratch, &instance, sizeof instance);
        describe_add_instances(world, &info.contents, &inside, shown_only);
    }
    describe_add_instances(world, &info.contents,
                           &(struct holder){(struct entity *)&object->entity, PLACE_CONTAINER},
                           shown_only);
    return info;
}

struct object_info describe_object(struct world *world, const struct object *object) {
    return describe_object_with(world, object, true);
}

struct object_info describe_object_fully(struct world *world, const struct object *object) {
    return describe_object_with(world, object, false);
}

object_list describe_objects(struct world *world, const struct room *room, bool fully) {
    object_pointers objects = room_objects(world, room);
    object_list list = {SCRATCH(world, struct object_info, objects.count), 0};
    EACH(struct object *, object, objects) {
        if (object_is_here(&(*object)->now))
            list.at[list.count++] =
                (fully ? describe_object_fully : describe_object)(world, *object);
    }
    return list;
}

static struct timer_info describe_timer(const struct timer *timer) {
    bool of_object = timer->kind == TIMER_OBJECT;
    return (struct timer_info){timer_name(timer) + (of_object ? strlen(timer->object) + 1 : 0),
                               of_object ? timer->object : NULL, timer->due_ms, timer->repeat_ms};
}

static int soonest_first(const void *left, const void *right) {
    const struct timer_info *a = left, *b = right;
    if (a->due_ms != b->due_ms) return a->due_ms > b->due_ms ? 1 : -1;
    int by_owner = strcmp(a->object ? a->object : "", b->object ? b->object : "");
    return by_owner ? by_owner : strcmp(a->name, b->name);
}

static timer_list describe_player_timers(struct world *world, const struct player *player) {
    size_t count = 0;
    for (const struct timer *timer = player->timers; timer; timer = timer->next) count++;
    timer_list timers = {SCRATCH(world, struct timer_info, count)};
    for (const struct timer *timer = player->timers; timer; timer = timer->next)
        timers.at[timers.count++] = describe_timer(timer);
    LIST_SORT(timers, soonest_first);
    return timers;
}

struct player_info describe_player(struct world *world, struct player *player) {
    struct interactor interactor = character_interactor(world, player);
    struct use_info *use = NULL;
    if (player->use) {
        use = SCRATCH(world, struct use_info, 1);
        *use = describe_use(player->use);
    }
    return (struct player_info){
        .pose = describe_pose(player),
        .room = player->now.room ? player->now.room->id : NULL,
        .online = player->online,
        .guest = player->now.guest,
        .login = player->login,
        .ban = fact_ban(world, player),
        .reach_m = interactor.reach_m,
        .facing_deg = interactor.facing_deg,
        .inventory = describe_inventory(world, player),
        .character = describe_character(world, player),
        .timers = describe_player_timers(world, player),
        .use = use,
    };
}

const struct player_info *describe_player_fully(struct world *world, struct player *player) {
    struct player_info *info = SCRATCH(world, struct player_info, 1);
    *info = describe_player(world, player);
    info->stash = describe_instances(world, &(struct holder){&player->entity, PLACE_STASH});
    return info;
}

struct room_info describe_room(struct world *world, const struct room *room) {
    return (struct room_info){
        .id = room->id,
        .layout = room->layout->definition.id,
        .group = room->group->name,
        .vars = describe_room_vars(world, room),
    };
}

const struct room_info *describe_room_fully(struct world *world, const struct room *room) {
    struct room_info *info = SCRATCH(world, struct room_info, 1);
    *info = describe_room(world, room);
    info->objects = describe_objects(world, room, true);

    info->players.at = SCRATCH(world, struct player_info, room->players.count);
    EACH(struct player *, player, room->players)
        info->players.at[info->players.count++] = describe_player(world, *player);

    info->timers.at = SCRATCH(world, struct timer_info, room->timers.count);
    MAP_EACH(const struct timer, timer, &room->timers) {
        if (timer->kind == TIMER_ACTIONS || timer->kind == TIMER_OBJECT)
            info->timers.at[info->timers.count++] = describe_timer(timer);
    }
    LIST_SORT(info->timers, soonest_first);
    return info;
}

struct event describe_setting(const struct room *room, enum event_type type) {
    const struct layout *layout = room->layout;
    struct event event = {.type = type, .room = room->id};
    if (type == EVENT_SOLIDS) {
        event.solids.at = layout->solids.at;
        event.solids.count = layout->solids.count;
    } else {
        event.setting.layout = layout->definition.id;
        event.setting.rules = layout->rules.json;
    }
    return event;
}

struct event describe_correction(const struct player *player) {
    return (struct event){.type = EVENT_CORRECTION,
                          .correction = {player->now.pos, player->now.epoch}};
}

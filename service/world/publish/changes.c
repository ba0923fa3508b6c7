/* Turning a sealed journal into records to save and events to send. Only commit.c calls these. */
#include "world/publish/publish.h"

#include <assert.h>

/* Invariant 13. An instance that has ended keeps its last count, which no longer counts. */
static inline bool ledger_adds_up(const struct journal *journal) {
    int64_t units = 0;
    EACH(const struct journal_entry, entry, journal->entries) {
        if (entry->entity->kind != ENTITY_INSTANCE) continue;
        const struct instance_state *now = &((struct instance *)entry->entity)->now,
                                    *before = entry->before;
        units += (now->exists ? now->count : 0) - (before->exists ? before->count : 0);
    }
    EACH(const struct record, record, journal->history) {
        if (record->kind != RECORD_LEDGER) continue;
        if (record->ledger.kind == LEDGER_CREATE) units -= record->ledger.count;
        if (record->ledger.kind == LEDGER_DESTROY) units += record->ledger.count;
    }
    return units == 0;
}

void changes_save(struct world *world) {
    struct world_listener *listener = world->listener;
    assert(ledger_adds_up(&world->journal));
    EACH(struct record, record, world->journal.history) listener->save(listener, record);
    EACH(struct journal_entry, entry, world->journal.entries) {
        struct record record;
        if (!export_is_needed(entry->entity, entry->before) ||
            !export_entity(entry->entity, &record))
            continue;
        listener->save(listener, &record);
        if (record.kind == RECORD_PLAYER)
            ((struct player *)entry->entity)->saved_pos = record.player.pos;
    }
}

/* Each enum object_part that differs. */
static unsigned parts_changed(const struct object_state *now, const struct object_state *before) {
    if (!object_is_here(now) || !object_is_here(before))
        return object_is_here(now) != object_is_here(before) ? PART_ALL : 0;
    if (now->placed->fingerprint != before->placed->fingerprint) return PART_ALL;
    bool moved = !vec3_equal(now->body.frame.pos, before->body.frame.pos) ||
                 now->body.frame.yaw_deg != before->body.frame.yaw_deg;
    return (now->state != before->state ? PART_STATE : 0) | (moved ? PART_POSE : 0) |
           (object_is_enabled(now) != object_is_enabled(before) ? PART_ENABLED : 0);
}

/* Their views are about to be worked out again. */
static void forget_near_players(struct room *room) {
    EACH(struct player *, viewer, room->players) (*viewer)->near_players[0] = NULL;
}

/* A condition anywhere in the room may ask about an object, but seldom about a plain item. */
static void object_changed(struct world *world, struct object *object,
                           const struct object_state *before) {
    const struct object_state *now = &object->now;
    unsigned parts = parts_changed(now, before);
    if (!parts) return;
    if (object->bearer && !object_is_here(now)) forget_near_players(object->room);
    invalidate_object(world, object, STALE_FOR_ALL, parts);
    invalidate_menus(world, object->room, &object->entity, NULL);
    const struct placed *placed = object_is_here(now) ? now->placed : before->placed;
    bool plain = placed->stack.item && !placed->interactable->states.count &&
                 !placed->interactable->blocks.count;
    void (*invalidate)(struct world *, struct object *, const struct body *) =
        plain ? invalidate_views_near : invalidate_views_in_range;
    if (object_is_here(before)) invalidate(world, object, &before->body);
    if (object_is_here(now)) invalidate(world, object, &now->body);
}

static bool contents_are_seen(const struct world *world, const struct holder *holder) {
    const struct instance *bag = holder_bag(holder);
    return holder_is_shown(world, holder) &&
           (!bag || contents_are_seen(world, &bag->now.slot.holder));
}

static void holder_changed(struct world *world, const struct holder *holder,
                           enum staleness staleness) {
    const struct holder *outermost = holder_outermost(holder);
    struct object *object = holder_object(outermost);
    struct player *player = holder_player(outermost);
    if (player) {
        invalidate_inventory(world, player);
        invalidate_menus(world, player->now.room, &player->entity, NULL);
    }
    if (holder_store(outermost)) invalidate_store_readers(world, holder_store(outermost));
    if (!object) return;
    invalidate_menus(world, object->room, &object->entity, NULL);
    bool here = object_is_here(&object->now);
    if (outermost->type != PLACE_GROUND)
        invalidate_views_in_range(world, object, &object->now.body);
    else if (here && !object_is_stale(object))
        invalidate_views_near(world, object, &object->now.body);
    if (here && contents_are_seen(world, holder))
        invalidate_object(world, object, staleness, PART_ITEMS);
}

/* Who would see that it has changed, if they see it at all. */
static enum staleness instance_staleness(const struct instance_state *now,
                                         const struct instance_state *before) {
    struct traits but_for_vars = before->traits;
    but_for_vars.vars = now->traits.vars;
    if (!before->exists || !now->exists || now->count != before->count ||
        now->spoils_ms != before->spoils_ms || now->slot.index != before->slot.index ||
        !holders_equal(&now->slot.holder, &before->slot.holder) ||
        !traits_equal(now->traits, but_for_vars))
        return STALE_FOR_ALL;
    EACH(const char *const, name, now->item->show) {
        const struct var *is = vars_find(now->traits.vars, *name),
                         *was = vars_find(before->traits.vars, *name);
        if (is && (!was || !scalars_equal(is->value, was->value))) return STALE_FOR_ALL;
    }
    return STALE_FOR_HOSTS;
}

static void instance_changed(struct world *world, struct instance *instance,
                             const struct instance_state *before) {
    enum staleness staleness = instance_staleness(&instance->now, before);
    instance_schedule(world, instance);
    if (before->exists) holder_changed(world, &before->slot.holder, staleness);
    if (instance->now.exists) holder_changed(world, &instance->now.slot.holder, staleness);
}

static enum staleness var_staleness(text_list show, const struct fact *var) {
    return text_listed(show, var->name) ? STALE_FOR_ALL : STALE_FOR_HOSTS;
}

/* A player's go with their character. */
static void var_changed(struct world *world, const struct fact *var) {
    struct room *room = (struct room *)var->owner;
    struct object *object = (struct object *)var->owner;
    if (var->owner->kind == ENTITY_ROOM && room->now.exists)
        invalidate_room_vars(world, room, var_staleness(room->layout->show, var));
    if (var->owner->kind == ENTITY_OBJECT && object_is_here(&object->now))
        invalidate_object(world, object, var_staleness(object->now.placed->interactable->show, var),
                          PART_VARS);
}

/* NULL for a player who is in none. */
static struct room *room_of(struct entity *owner) {
    if (owner->kind == ENTITY_PLAYER) return ((struct player *)owner)->now.room;
    return owner->kind == ENTITY_OBJECT ? ((struct object *)owner)->room : (struct room *)owner;
}

static void fact_changed(struct world *world, struct fact *fact) {
    fact_schedule(world, fact);
    if (fact->owner->kind == ENTITY_STORE) {
        invalidate_store_readers(world, (struct shared_store *)fact->owner);
        return;
    }
    /* Effects and cooldowns are not read by name. */
    bool named =
        fact->kind != FACT_EFFECT && fact->kind != FACT_COOLDOWN && fact->kind != FACT_CAME_FROM;
    invalidate_menus(world, room_of(fact->owner), fact->owner, named ? fact->name : NULL);
    if (fact->kind == FACT_VAR) var_changed(world, fact);
    struct object *object = (struct object *)fact->owner;
    if (fact->owner->kind == ENTITY_PLAYER)
        invalidate_inventory(world, (struct player *)fact->owner);
    else if (fact->owner->kind == ENTITY_ROOM)
        invalidate_room_views(world, (struct room *)fact->owner);
    else if (fact->kind == FACT_COOLDOWN)
        invalidate_views_near(world, object, &object->now.body);
    else
        invalidate_views_in_range(world, object, &object->now.body);
}

static void use_changed(struct world *world, struct use *use, const struct use_state *before) {
    use_schedule(world, use);
    const struct option *option = use->now.option;
    if (option->restricts.count || option->trade) {
        invalidate_inventory(world, use->player);
        invalidate_menus(world, use->room, &use->player->entity, NULL);
    }
    if (option->trade && use->object && use->object->bearer) {
        invalidate_inventory(world, use->object->bearer);
        invalidate_menus(world, use->room, &use->object->bearer->entity, NULL);
    }
    invalidate_view(world, use->player);
    if (use->now.exists == before->exists || !use->object || !object_is_here(&use->object->now))
        return;
    invalidate_object(world, use->object, STALE_FOR_ALL, PART_USERS);
    invalidate_views_near(world, use->object, &use->object->now.body);
}

/* For prompts that asked whether another room is full. */
static void group_changed(struct world *world, const struct room *room) {
    if (!room) return;
    EACH(struct group_room, other, room->group->rooms)
        invalidate_readers(world, other->room, READ_VACANCIES);
}

static void player_changed(struct world *world, struct player *player,
                           const struct player_state *before) {
    const struct player_state *now = &player->now;
    if (!now->room) {
        player->online = false;
        player->near_players[0] = NULL;
        menu_close(world, player, before->room, "left");
    }
    /* They are also part of a change just to have their position saved. */
    if (now->selected != before->selected || now->seen_ms != before->seen_ms ||
        now->travel.layout != before->travel.layout)
        invalidate_menus(world, now->room, &player->entity, NULL);
    invalidate_inventory(world, player);
    invalidate_readers(world, before->room, READ_PLAYERS);
    if (now->room && now->epoch != before->epoch) {
        player->moved = !player->entering; /* The event of their joining has their pose. */
        player->has_camera = false;
        invalidate_room_tick(world, now->room);
    }
    if (now->room != before->room || now->travel.layout != before->travel.layout) {
        group_changed(world, before->room);
        group_changed(world, now->room);
    }
    if (!now->travel.layout || before->travel.layout) return;
    teleport_count(world, player);
    world->listener->travel_begun(world->listener, player->handle);
}

/* A row that sets a timer is greyed while its player or object can have no more of them. */
static void timer_changed(struct world *world, struct timer *timer) {
    timer_schedule(world, timer);
    invalidate_menus(world, room_of(timer->owner), timer->owner, READ_OF_TIMERS);
    if (timer->owner->kind == ENTITY_PLAYER) {
        invalidate_view(world, (struct player *)timer->owner);
    } else if (timer->kind == TIMER_OBJECT) {
        struct object *object = (struct object *)timer->owner;
        invalidate_views_near(world, object, &object->now.body);
    }
}

static void entity_changed(struct world *world, struct entity *entity, const void *before) {
    /* What came and went within the change matters to nobody, but a use has said that it did. */
    if (!entity_exists(entity) && !state_exists(before) && entity->kind != ENTITY_USE) return;
    switch (entity->kind) {
    case ENTITY_PLAYER: player_changed(world, (struct player *)entity, before); break;
    case ENTITY_OBJECT: object_changed(world, (struct object *)entity, before); break;
    case ENTITY_INSTANCE: instance_changed(world, (struct instance *)entity, before); break;
    case ENTITY_FACT: fact_changed(world, (struct fact *)entity); break;
    case ENTITY_USE: use_changed(world, (struct use *)entity, before); break;
    case ENTITY_TIMER: timer_changed(world, (struct timer *)entity); break;
    default: break;
    }
}

static void emit_room_vars(struct world *world) {
    if (!world->stale_vars) return;
    emit_now_to_room(world, world->stale_vars_room,
                     (struct event){.type = EVENT_VARS,
                                    .secret = world->stale_vars == STALE_FOR_HOSTS,
                                    .vars = describe_room_vars(world, world->stale_vars_room)});
    world->stale_vars = STALE_FOR_NOBODY;
}

static void emit_inventories(struct world *world) {
    EACH(struct player *, player, world->stale_inventories) {
        (*player)->inventory_stale = false;
        if (!(*player)->now.exists) continue;
        player_events_emit_own(world, *player);
        if (attributes_need_settling(*player) || player_object_is_stale(world, *player))
            VEC_PUSH(world->unsettled, *player);
    }
    world->stale_inventories.count = 0;
}

/* For a player whom the change takes into a room or out of one, the state before; else NULL. */
static const struct player_state *before_changing_room(const struct journal_entry *entry) {
    const struct player_state *before = entry->before;
    return entry->entity->kind == ENTITY_PLAYER &&
                   ((struct player *)entry->entity)->now.room != before->room
               ? before
               : NULL;
}

/* Entering and leaving are changes of their own. */
static void admit_entrants(struct world *world) {
    EACH(const struct journal_entry, entry, world->journal.entries) {
        const struct player_state *before = before_changing_room(entry);
        assert(!before || !before->room || !((struct player *)entry->entity)->now.room);
        if (before && !before->room) interest_begin(world, (struct player *)entry->entity);
    }
}

static void release_leavers(struct world *world) {
    EACH(const struct journal_entry, entry, world->journal.entries) {
        const struct player_state *before = before_changing_room(entry);
        if (!before || !before->room) continue;
        struct player *player = (struct player *)entry->entity;
        interest_end(before->room, player);
        VEC_PUSH(before->room->spare_numbers, player->number);
    }
}

/* State comes first, so that whoever hears of a use's end already knows what it did. Removals come
 * last, so that nothing is said of an object after it has gone. */
void changes_emit(struct world *world) {
    admit_entrants(world);
    EACH(struct journal_entry, entry, world->journal.entries)
        entity_changed(world, entry->entity, entry->before);
    object_events_emit_set(world);
    emit_room_vars(world);
    emit_inventories(world);
    EACH(struct pending_event, pending, world->journal.events) {
        if (pending->audience == AUDIENCE_ROOM)
            interest_emit(world, pending->room, pending->player, &pending->event);
        else
            emit_now(world, pending->audience, pending->room, pending->player, &pending->event);
    }
    EACH(struct shown_menu, shown, world->journal.menus)
        menu_open(world, shown->player, shown->object);
    object_events_emit_removed(world);
    release_leavers(world);
}

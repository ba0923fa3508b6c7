/* Keeps lists, maps, spatial indexes and counts in step with the entities that they follow from. */
#include "world/state/state.h"

/* Takes `node` out of the singly linked list at `head`. */
#define UNLINK(type, head, node)                                                                   \
    do {                                                                                           \
        __typeof__(type) **link_ = (head);                                                         \
        while (*link_ != (node)) link_ = &(*link_)->next;                                          \
        *link_ = (node)->next;                                                                     \
    } while (0)

void index_follow_pose(const struct player *player) {
    struct object *object = player->object;
    if (!object) return;
    struct vec3 pos = player->now.pos;
    ((struct object_state *)entity_state(&object->entity))->body.frame =
        frame_at(pos, yaw_of(player->now.look));
    sweep_move(&object->room->player_objects, &object->among_players, pos);
}

static void update_player(struct world *world, struct player *player,
                          const struct player_state *before) {
    player->character.fresh = false;
    index_follow_pose(player);
    if (before->room && before->travel.layout) VEC_DISCARD(world->travellers, player);
    if (player->now.room && player->now.travel.layout) VEC_PUSH(world->travellers, player);
    if (player->now.room == before->room) return;
    if (before->room) VEC_DISCARD(before->room->players, player);
    if (player->now.room) VEC_PUSH(player->now.room->players, player);
}

static bool can_block(const struct object_state *object) {
    return object_is_here(object) && object->placed->interactable->blocks.count > 0;
}

static void update_grid(struct grid *grid, struct object *object, const struct object_state *before,
                        bool (*belongs)(const struct object_state *object)) {
    bool did = belongs(before), does = belongs(&object->now);
    if (!did && !does) return;
    struct rect from = body_bounds(&before->body), to = body_bounds(&object->now.body);
    bool still = from.min_x == to.min_x && from.min_z == to.min_z && from.max_x == to.max_x &&
                 from.max_z == to.max_z;
    if (did && does && still) return;
    if (did) grid_remove(grid, from, object);
    if (does) grid_add(grid, to, object);
}

static bool same_body(const struct body *a, const struct body *b) {
    return vec3_equal(a->frame.pos, b->frame.pos) && a->frame.yaw_deg == b->frame.yaw_deg &&
           a->shape.kind == b->shape.kind && vec3_equal(a->shape.size, b->shape.size);
}

static void update_tree(struct bvh *tree, struct object *object,
                        const struct object_state *before) {
    bool did = object_is_here(before), does = object_is_here(&object->now);
    if (did && does && same_body(&before->body, &object->now.body)) return;
    if (did) bvh_remove(tree, &before->body, object->id);
    if (does) bvh_add(tree, &object->now.body, object->id, object, object->room->seed);
}

static void update_object(struct object *object, const struct object_state *before) {
    struct room *room = object->room;
    struct player *bearer = object->bearer;
    if (bearer) {
        if (before->exists) sweep_remove(&room->player_objects, &object->among_players);
        if (object->now.exists)
            sweep_add(&room->player_objects, &object->among_players, bearer->now.pos);
        bearer->object = object->now.exists ? object : NULL;
        index_follow_pose(bearer);
    } else if (object->origin == ORIGIN_LAYOUT) {
        update_grid(&room->layout_grid, object, before, object_is_here);
    } else {
        update_tree(object->origin == ORIGIN_DROPPED ? &room->dropped_tree : &room->spawned_tree,
                    object, before);
    }
    update_grid(&room->blocker_grid, object, before, can_block);
    if (object->now.exists == before->exists) return;
    if (object->now.exists)
        map_put(&room->objects, object->id, object);
    else
        map_remove(&room->objects, object->id);
    if (object->origin != ORIGIN_LAYOUT && !bearer)
        usage_add(room, QUOTA_OBJECTS, object->added_by, object->now.exists ? 1 : -1);
}

static void invalidate_holders(const struct holder *holder) {
    for (struct instance *bag; (bag = holder_bag(holder)); holder = &bag->now.slot.holder)
        bag->load_revision = 0;
    if (holder->type == PLACE_CARRIED) holder_player(holder)->character.fresh = false;
}

static void link_instance(const struct world *world, struct instance *instance) {
    const struct holder *holder = &instance->now.slot.holder;
    section_list sections = holder_sections(world, holder);
    const struct section *section = sections_find(sections, holder->section);
    instance->section_rank = (int)(section ? (size_t)(section - sections.at) : sections.count);
    struct instance **link = holder_list(holder);
    while (*link && instance_comes_before(*link, instance)) link = &(*link)->next;
    instance->next = *link;
    *link = instance;
}

static void update_instance(const struct world *world, struct instance *instance,
                            const struct instance_state *before) {
    const struct instance_state *now = &instance->now;
    bool stays = before->exists && now->exists && before->slot.index == now->slot.index &&
                 holders_equal(&before->slot.holder, &now->slot.holder);
    if (before->exists && !stays) {
        UNLINK(struct instance, holder_list(&before->slot.holder), instance);
        invalidate_holders(&before->slot.holder);
    }
    if (!now->exists) return;
    if (!stays) link_instance(world, instance);
    invalidate_holders(&now->slot.holder);
}

void index_refile(const struct world *world, const struct holder *holder) {
    struct instance *reversed = NULL, **list = holder_list(holder);
    for (struct instance *instance; (instance = *list); reversed = instance) {
        *list = instance->next;
        instance->next = reversed;
    }
    /* Last first, so that each one that is still in order goes straight to the head. */
    for (struct instance *next; reversed; reversed = next) {
        next = reversed->next;
        link_instance(world, reversed);
    }
    invalidate_holders(holder);
}

static void update_fact(struct fact *fact, const struct fact_state *before) {
    if (fact->owner->kind == ENTITY_PLAYER) ((struct player *)fact->owner)->character.fresh = false;
    if (fact->now.exists == before->exists) return;
    struct fact **link = facts_of(fact->owner);
    if (!fact->now.exists) {
        UNLINK(struct fact, link, fact);
        return;
    }
    /* By name, so that their order does not depend on their history. */
    while (*link && strcmp((*link)->name, fact->name) < 0) link = &(*link)->next;
    fact->next = *link;
    *link = fact;
}

static void update_owners_timers(struct timer *timer) {
    struct timer **link = timers_of(timer->owner);
    if (!timer->now.exists) {
        UNLINK(struct timer, link, timer);
        return;
    }
    while (*link && strcmp((*link)->key, timer->key) < 0) link = &(*link)->next;
    timer->next = *link;
    *link = timer;
}

static void update_timer(struct timer *timer) {
    struct room *room = timer->room;
    if (timer->owner->kind != ENTITY_ROOM) update_owners_timers(timer);
    if (!room) return;
    if (timer->now.exists)
        map_put(&room->timers, timer->key, timer);
    else
        map_remove(&room->timers, timer->key);
    if (timer_is_put_off(timer)) room->put_off_count += timer->now.exists ? 1 : -1;
    if (timer->kind == TIMER_ACTIONS)
        usage_add(room, QUOTA_TIMERS, timer->added_by, timer->now.exists ? 1 : -1);
}

static void update_use(struct use *use, const struct use_state *before) {
    if (before->exists && before->store) before->store->open_count--;
    if (use->now.exists && use->now.store) use->now.store->open_count++;
    if (use->now.exists == before->exists) return;
    use->player->use = use->now.exists ? use : NULL;
    if (!use->object) return;
    if (!use->now.exists) {
        UNLINK(struct use, &use->object->uses, use);
        return;
    }
    struct use **link = &use->object->uses;
    while (*link) link = &(*link)->next;
    use->next = NULL;
    *link = use;
}

void index_update(struct world *world, struct entity *entity, const void *before) {
    bool began_or_ended = entity_exists(entity) != state_exists(before);
    switch (entity->kind) {
    case ENTITY_PLAYER: update_player(world, (struct player *)entity, before); break;
    case ENTITY_OBJECT: update_object((struct object *)entity, before); break;
    case ENTITY_INSTANCE: update_instance(world, (struct instance *)entity, before); break;
    case ENTITY_FACT: update_fact((struct fact *)entity, before); break;
    case ENTITY_TIMER:
        if (began_or_ended) update_timer((struct timer *)entity);
        break;
    case ENTITY_USE: update_use((struct use *)entity, before); break;
    default: break;
    }
}

/* Keeps lists, maps, spatial indexes and counts in step with the entities that they follow from. */
#include "world/state/state.h"

/* Takes `node` out of the singly linked list at `head`. */
#define UNLINK(type, head, node)                                                                   \
    do {                                                                                           \
        __typeof__(type) **link_ = (head);                                                         \
        while (*link_ != (node)) link_ = &(*link_)->next;                                          \
        *link_ = (node)->next;                                                                     \
    } while (0)

static void update_player(struct player *player, const struct player_state *before) {
    player->character.fresh = false;
    if (before->room && before->travel.layout) VEC_DISCARD(before->room->group->travellers, player);
    if (player->now.room && player->now.travel.layout)
        VEC_PUSH(player->now.room->group->travellers, player);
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
    if (object->origin == ORIGIN_LAYOUT)
        update_grid(&room->layout_grid, object, before, object_is_here);
    else
        update_tree(object->origin == ORIGIN_DROPPED ? &room->dropped_tree : &room->spawned_tree,
                    object, before);
    update_grid(&room->blocker_grid, object, before, can_block);
    if (object->now.exists == before->exists) return;
    if (object->now.exists)
        map_put(&room->objects, object->id, object);
    else
        map_remove(&room->objects, object->id);
    if (object->origin != ORIGIN_LAYOUT)
        usage_add(room, QUOTA_OBJECTS, object->added_by, object->now.exists ? 1 : -1);
}

static void invalidate_character(const struct holder *holder) {
    if (holder->type == PLACE_CARRIED) holder_player(holder)->character.fresh = false;
}

static void link_instance(struct instance *instance) {
    const struct slot *slot = &instance->now.slot;
    struct instance **link = holder_list(&slot->holder);
    while (*link && slot_comes_before(&(*link)->now.slot, slot)) link = &(*link)->next;
    instance->next = *link;
    *link = instance;
    invalidate_character(&slot->holder);
}

static void update_instance(struct instance *instance, const struct instance_state *before) {
    if (before->exists) {
        UNLINK(struct instance, holder_list(&before->slot.holder), instance);
        invalidate_character(&before->slot.holder);
    }
    if (instance->now.exists) link_instance(instance);
}

void index_refile_carried(struct world *world, struct player *player) {
    struct instance *instance = player->carried;
    player->carried = NULL;
    player->character.fresh = false;
    for (struct instance *next; instance; instance = next) {
        next = instance->next;
        struct holder *holder =
            &((struct instance_state *)entity_state(&instance->entity))->slot.holder;
        holder->section = definitions_section(world, holder->section->id);
        link_instance(instance);
    }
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

static void update_timer(struct timer *timer) {
    struct room *room = timer->room;
    if (timer->now.exists)
        map_put(&room->timers, timer->key, timer);
    else
        map_remove(&room->timers, timer->key);
    if (timer->kind == TIMER_ACTIONS)
        usage_add(room, QUOTA_TIMERS, timer->added_by, timer->now.exists ? 1 : -1);
}

static void update_use(struct use *use) {
    use->player->use = use->now.exists ? use : NULL;
    if (!use->now.exists) {
        UNLINK(struct use, &use->object->uses, use);
        return;
    }
    struct use **link = &use->object->uses;
    while (*link) link = &(*link)->next;
    use->next = NULL;
    *link = use;
}

void index_update(struct entity *entity, const void *before) {
    bool began_or_ended = entity_exists(entity) != state_exists(before);
    switch (entity->kind) {
    case ENTITY_PLAYER: update_player((struct player *)entity, before); break;
    case ENTITY_OBJECT: update_object((struct object *)entity, before); break;
    case ENTITY_INSTANCE: update_instance((struct instance *)entity, before); break;
    case ENTITY_FACT: update_fact((struct fact *)entity, before); break;
    case ENTITY_TIMER:
        if (began_or_ended) update_timer((struct timer *)entity);
        break;
    case ENTITY_USE:
        if (began_or_ended) update_use((struct use *)entity);
        break;
    default: break;
    }
}

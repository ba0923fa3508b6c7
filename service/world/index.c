#include "world/index.h"

#include "world/shares.h"

#include <assert.h>
#include <string.h>

/* Takes `node` out of the singly linked list at `head`. */
#define UNLINK(type, head, node)                                                                   \
    do {                                                                                           \
        __typeof__(type) **link_ = (head);                                                         \
        while (*link_ != (node)) link_ = &(*link_)->next;                                          \
        *link_ = (node)->next;                                                                     \
    } while (0)

struct instance **instances_at(const struct spot *spot) {
    assert(spot->type != PLACE_VOID);
    if (spot->type == PLACE_CARRIED) return &spot->player->carried;
    if (spot->type == PLACE_STASH) return &spot->player->stash;
    return spot->type == PLACE_CONTAINER ? &spot->object->contents : &spot->object->ground;
}

struct fact **facts_of(struct entity *owner) {
    if (owner->kind == ENTITY_ROOM) return &((struct room *)owner)->facts;
    if (owner->kind == ENTITY_PLAYER) return &((struct player *)owner)->facts;
    return &((struct object *)owner)->facts;
}

static void update_player(struct player *player, const struct player *before) {
    player->character.fresh = false;
    if (before->room && before->travel.layout) VEC_DISCARD(before->room->group->travellers, player);
    if (player->room && player->travel.layout) VEC_PUSH(player->room->group->travellers, player);
    if (player->room == before->room) return;
    if (before->room) VEC_DISCARD(before->room->players, player);
    if (player->room) VEC_PUSH(player->room->players, player);
}

static bool can_block(const struct object *object) {
    return object_here(object) && object->placed->interactable->blocks.count > 0;
}

static void update_grid(struct grid *grid, struct object *object, const struct object *before,
                        bool (*belongs)(const struct object *object)) {
    bool did = belongs(before), does = belongs(object);
    if (!did && !does) return;
    struct rect from = body_bounds(&before->body), to = body_bounds(&object->body);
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

static void update_tree(struct bvh *tree, struct object *object, const struct object *before) {
    bool did = object_here(before), does = object_here(object);
    if (did && does && same_body(&before->body, &object->body)) return;
    if (did) bvh_remove(tree, &before->body, object->id);
    if (does) bvh_add(tree, &object->body, object->id, object, object->room->seed);
}

static void update_object(struct object *object, const struct object *before) {
    struct room *room = object->room;
    if (object->origin == ORIGIN_LAYOUT)
        update_grid(&room->layout_grid, object, before, object_here);
    else
        update_tree(object->origin == ORIGIN_DROPPED ? &room->dropped_tree : &room->spawned_tree,
                    object, before);
    update_grid(&room->blocker_grid, object, before, can_block);
    if (object->entity.exists == before->entity.exists) return;
    if (object->entity.exists)
        map_put(&room->objects, object->id, object);
    else
        map_remove(&room->objects, object->id);
    if (object->origin != ORIGIN_LAYOUT)
        share_count(room, STOCK_OBJECTS, object->added_by, object->entity.exists ? 1 : -1);
}

/* A catalogue's sections are one array, so their addresses give their order. Those that it has
 * lost have no slots, and follow by id. */
static bool comes_before(const struct spot *a, const struct spot *b) {
    if (a->section == b->section) return a->slot < b->slot;
    if (a->section->slots && b->section->slots) return a->section < b->section;
    if (a->section->slots || b->section->slots) return a->section->slots > 0;
    return strcmp(a->section->id, b->section->id) < 0;
}

static void update_instance(struct instance *instance, const struct instance *before) {
    if (before->entity.exists) {
        UNLINK(struct instance, instances_at(&before->spot), instance);
        if (before->spot.type == PLACE_CARRIED) before->spot.player->character.fresh = false;
    }
    if (!instance->entity.exists) return;
    struct instance **link = instances_at(&instance->spot);
    while (*link && comes_before(&(*link)->spot, &instance->spot)) link = &(*link)->next;
    instance->next = *link;
    *link = instance;
    if (instance->spot.type == PLACE_CARRIED) instance->spot.player->character.fresh = false;
}

static void update_fact(struct fact *fact, const struct fact *before) {
    if (fact->owner->kind == ENTITY_PLAYER) ((struct player *)fact->owner)->character.fresh = false;
    if (fact->entity.exists == before->entity.exists) return;
    struct fact **link = facts_of(fact->owner);
    if (!fact->entity.exists) {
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
    if (timer->entity.exists)
        map_put(&room->timers, timer->key, timer);
    else
        map_remove(&room->timers, timer->key);
    if (timer->kind == TIMER_ACTIONS)
        share_count(room, STOCK_TIMERS, timer->added_by, timer->entity.exists ? 1 : -1);
}

static void update_use(struct use *use) {
    use->player->use = use->entity.exists ? use : NULL;
    if (!use->entity.exists) {
        UNLINK(struct use, &use->object->uses, use);
        return;
    }
    struct use **link = &use->object->uses;
    while (*link) link = &(*link)->next;
    use->next = NULL;
    *link = use;
}

void index_update(struct entity *entity, const void *before) {
    bool began_or_ended = entity->exists != ((const struct entity *)before)->exists;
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

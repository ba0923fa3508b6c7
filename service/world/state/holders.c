/* What each type of holder is: who owns it, how many slots it has and what it accepts. The rules
 * ask here, so they treat a bag, a stash and a chest alike. */
#include "world/state/state.h"

#include <assert.h>

static int section_slots(const struct world *world, const struct holder *holder) {
    (void)world;
    return holder->section->slots;
}

static int stash_slots(const struct world *world, const struct holder *holder) {
    (void)holder;
    return world->catalogue->stash_slots;
}

static int container_slots(const struct world *world, const struct holder *holder) {
    (void)world;
    const struct object_state *object = &holder_object(holder)->now;
    return object_is_here(object) ? object->placed->interactable->slots : 0;
}

static const struct holder_type {
    enum entity_kind owner;
    size_t list_offset;
    /* NULL if its one instance has no slot number. */
    int (*slot_count)(const struct world *world, const struct holder *holder);
    bool has_sections;
} types[PLACE_TYPE_COUNT] = {
    [PLACE_VOID] = {ENTITY_KIND_COUNT},
    [PLACE_CARRIED] = {ENTITY_PLAYER, offsetof(struct player, carried), section_slots, true},
    [PLACE_STASH] = {ENTITY_PLAYER, offsetof(struct player, stash), stash_slots},
    [PLACE_CONTAINER] = {ENTITY_OBJECT, offsetof(struct object, contents), container_slots},
    [PLACE_GROUND] = {ENTITY_OBJECT, offsetof(struct object, ground)},
    [PLACE_ITEM] = {ENTITY_KIND_COUNT},
};

bool holder_type_is_players(enum place_type type) {
    return types[type].owner == ENTITY_PLAYER;
}

bool holder_next(struct holder *holder) {
    while (++holder->type < PLACE_TYPE_COUNT)
        if (types[holder->type].owner == holder->owner->kind) return true;
    return false;
}

struct holder holder_opened_by(const struct use *use) {
    enum place_type type =
        use && use->now.phase == PHASE_OPEN ? use->now.option->container : PLACE_VOID;
    if (type == PLACE_VOID) return (struct holder){0};
    return (struct holder){
        holder_type_is_players(type) ? &use->player->entity : &use->object->entity, type};
}

struct player *holder_player(const struct holder *holder) {
    return types[holder->type].owner == ENTITY_PLAYER ? (struct player *)holder->owner : NULL;
}

struct object *holder_object(const struct holder *holder) {
    return types[holder->type].owner == ENTITY_OBJECT ? (struct object *)holder->owner : NULL;
}

struct instance **holder_list(const struct holder *holder) {
    assert(holder->owner && holder->owner->kind == types[holder->type].owner);
    return (void *)((char *)holder->owner + types[holder->type].list_offset);
}

section_list holder_sections(const struct world *world, const struct holder *holder) {
    if (!types[holder->type].has_sections) return (section_list){0};
    return (section_list){world->catalogue->sections.at, world->catalogue->sections.count};
}

int holder_slot_count(const struct world *world, const struct holder *holder) {
    return types[holder->type].slot_count(world, holder);
}

bool holder_accepts(const struct holder *holder, const struct item *item) {
    const struct section *section = holder->section;
    return !section || !section->accepts.count || text_listed(section->accepts, item->type);
}

bool slot_is_within(const struct slot *slot, const struct slot *range) {
    return slot->holder.owner == range->holder.owner && slot->holder.type == range->holder.type &&
           (!range->holder.section || slot->holder.section == range->holder.section) &&
           (range->index == NO_SLOT || slot->index == range->index);
}

/* A catalogue's sections are one array, so their addresses give their order. Those that it has
 * lost have no slots, and follow by id. */
bool slot_comes_before(const struct slot *a, const struct slot *b) {
    const struct section *first = a->holder.section, *second = b->holder.section;
    if (first == second) return a->index < b->index;
    if (first->slots && second->slots) return first < second;
    if (first->slots || second->slots) return first->slots > 0;
    return strcmp(first->id, second->id) < 0;
}

struct instance *slot_occupant(const struct slot *slot) {
    struct instance *instance = *holder_list(&slot->holder);
    while (instance && !slot_is_within(&instance->now.slot, slot)) instance = instance->next;
    return instance;
}

struct location slot_as_location(const struct slot *slot) {
    const struct holder *holder = &slot->holder;
    const struct player *player = holder_player(holder);
    const struct object *object = holder_object(holder);
    return (struct location){
        .type = holder->type,
        .slot = types[holder->type].slot_count ? slot->index : NO_SLOT,
        .player = player ? player->id : NULL,
        .section = holder->section ? holder->section->id : NULL,
        .room = object ? object->room->id : NULL,
        .object = object ? object->id : NULL,
    };
}

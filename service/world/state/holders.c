/* What each type of holder is: who owns it, and which sections it has. The rules ask here, so they
 * treat a pocket, a bag, a stash, a chest and a store alike. */
#include "world/state/state.h"

#include <assert.h>

static const struct holder_type {
    enum entity_kind owner;
    size_t list_offset;
} types[PLACE_TYPE_COUNT] = {
    [PLACE_VOID] = {ENTITY_KIND_COUNT},
    [PLACE_CARRIED] = {ENTITY_PLAYER, offsetof(struct player, carried)},
    [PLACE_STASH] = {ENTITY_PLAYER, offsetof(struct player, stash)},
    [PLACE_CONTAINER] = {ENTITY_OBJECT, offsetof(struct object, contents)},
    [PLACE_GROUND] = {ENTITY_OBJECT, offsetof(struct object, ground)},
    [PLACE_ITEM] = {ENTITY_INSTANCE, offsetof(struct instance, contents)},
    [PLACE_STORE] = {ENTITY_STORE, offsetof(struct shared_store, contents)},
    [PLACE_MAIL] = {ENTITY_STORE, offsetof(struct shared_store, mail)},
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
        use && use->now.phase == PHASE_OPEN ? use->now.option->container.type : PLACE_VOID;
    switch (type) {
    case PLACE_VOID: return (struct holder){0};
    case PLACE_STASH: return (struct holder){&use->player->entity, type};
    case PLACE_CONTAINER: return (struct holder){&use->object->entity, type};
    case PLACE_CARRIED: return (struct holder){&use->object->bearer->entity, type};
    default: return holder_of_store(use->now.store);
    }
}

struct holder holder_of_store(const struct shared_store *store) {
    bool mailbox = text_starts_with(store->address, MAIL_KIND "/");
    return (struct holder){(struct entity *)&store->entity, mailbox ? PLACE_MAIL : PLACE_STORE};
}

struct shared_store *holder_store(const struct holder *holder) {
    return types[holder->type].owner == ENTITY_STORE ? (struct shared_store *)holder->owner : NULL;
}

struct player *holder_player(const struct holder *holder) {
    return types[holder->type].owner == ENTITY_PLAYER ? (struct player *)holder->owner : NULL;
}

struct object *holder_object(const struct holder *holder) {
    return types[holder->type].owner == ENTITY_OBJECT ? (struct object *)holder->owner : NULL;
}

struct instance *holder_bag(const struct holder *holder) {
    return holder->type == PLACE_ITEM ? (struct instance *)holder->owner : NULL;
}

const struct holder *holder_outermost(const struct holder *holder) {
    while (holder_bag(holder)) holder = &holder_bag(holder)->now.slot.holder;
    return holder;
}

bool holder_is_inside(const struct holder *holder, const struct instance *bag) {
    const struct instance *around = holder_bag(holder);
    return around && (around == bag || holder_is_inside(&around->now.slot.holder, bag));
}

/* It is kept, since placing one stack may ask it of each of a thousand bags in turn. */
struct load instance_load(const struct world *world, struct instance *bag) {
    struct load load = {0};
    if (!bag || !bag->contents) return load;
    if (bag->load_revision && bag->load_revision == world->catalogue->revision) return bag->load;
    for (struct instance *inner = bag->contents; inner; inner = inner->next) {
        struct load deeper = instance_load(world, inner);
        load.weight_g += inner->now.item->weight_g * inner->now.count + deeper.weight_g;
        load.stacks += 1 + deeper.stacks;
        load.depth = MAX(load.depth, 1 + deeper.depth);
    }
    bag->load_revision = world->catalogue->revision;
    return bag->load = load;
}

struct instance **holder_list(const struct holder *holder) {
    assert(holder->owner && holder->owner->kind == types[holder->type].owner);
    return (void *)((char *)holder->owner + types[holder->type].list_offset);
}

section_list holder_sections(const struct world *world, const struct holder *holder) {
    switch (holder->type) {
    case PLACE_CARRIED: return world->catalogue->sections;
    case PLACE_STASH: return (section_list){&world->catalogue->stash, 1};
    case PLACE_ITEM: return holder_bag(holder)->now.item->sections;
    case PLACE_CONTAINER: {
        const struct placed *placed = holder_object(holder)->now.placed;
        return placed ? placed->interactable->sections : (section_list){0};
    }
    case PLACE_STORE:
    case PLACE_MAIL: {
        const struct store_kind *kind = holder_store(holder)->kind;
        return kind ? kind->sections : (section_list){0};
    }
    default: return (section_list){0};
    }
}

const struct section *holder_section(const struct world *world, const struct holder *holder) {
    return sections_find(holder_sections(world, holder), holder->section);
}

bool holder_is_shown(const struct world *world, const struct holder *holder) {
    const struct section *section = holder_section(world, holder);
    return section ? section->show : holder->type == PLACE_GROUND;
}

bool holders_equal(const struct holder *a, const struct holder *b) {
    return a->owner == b->owner && a->type == b->type && text_equal(a->section, b->section);
}

void instance_schedule(struct world *world, struct instance *instance) {
    bool spoils = instance->now.exists && instance->now.spoils_ms;
    if (spoils || instance->alarm.deadline.position || instance->alarm.waits)
        alarm_set(world, &instance->alarm, ALARM_SPOIL,
                  spoils ? instance->now.spoils_ms : NEVER_MS);
}

bool slot_is_within(const struct slot *slot, const struct slot *range) {
    return slot->holder.owner == range->holder.owner && slot->holder.type == range->holder.type &&
           (range->index == NO_SLOT || slot->index == range->index) &&
           (!range->holder.section || text_equal(slot->holder.section, range->holder.section));
}

/* Sections that an edit has removed share the last rank, and go by id. */
bool instance_comes_before(const struct instance *a, const struct instance *b) {
    const char *first = a->now.slot.holder.section, *second = b->now.slot.holder.section;
    if (first == second) return a->now.slot.index < b->now.slot.index;
    if (a->section_rank != b->section_rank) return a->section_rank < b->section_rank;
    return !first || (second && strcmp(first, second) < 0);
}

struct instance *slot_occupant(const struct slot *slot) {
    struct instance *instance = *holder_list(&slot->holder);
    while (instance && (instance->now.slot.index != slot->index ||
                        !holders_equal(&instance->now.slot.holder, &slot->holder)))
        instance = instance->next;
    return instance;
}

struct location slot_as_location(const struct slot *slot) {
    const struct holder *holder = &slot->holder, *outermost = holder_outermost(holder);
    const struct player *player = holder_player(outermost);
    const struct object *object = holder_object(outermost);
    const struct shared_store *store = holder_store(outermost);
    const struct instance *bag = holder_bag(holder);
    return (struct location){
        .type = holder->type,
        .slot = holder->type == PLACE_GROUND || holder->type == PLACE_VOID ? NO_SLOT : slot->index,
        .player = player ? player->id : NULL,
        .section = holder->section,
        .room = object ? object->room->id : NULL,
        .object = object && !bag ? object->id : NULL,
        .instance = bag ? bag->id : NULL,
        .store = store ? store->address : NULL,
    };
}

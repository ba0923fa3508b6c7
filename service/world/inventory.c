#include "world/inventory.h"

#include "base/text.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/space.h"
#include "world/uses.h"

static bool slot_exists(const struct scene *scene, int slot, int slots) {
    if (slot >= 0 && slot < slots) return true;
    deny(scene, REASON_BAD_REQUEST, "There is no slot %d: there are %d, counted from 0.", slot,
         slots);
    refusal_add_number(scene->refusal, "slots", slots);
    return false;
}

bool inventory_select(const struct scene *scene, int slot) {
    struct player *player = scene->player;
    if (slot == player->selected) return true;
    if (slot != NO_SLOT && !slot_exists(scene, slot, scene->world->catalogue->sections.at->slots))
        return false;
    const void *before = journal_save(scene->world, &player->entity);
    player->selected = slot;
    index_update(&player->entity, before);
    return true;
}

/* The container or stash that the player has open; of type PLACE_VOID if there is none. */
static struct spot open_shelf(struct player *player) {
    const struct use *use = player->use;
    enum place_type type = use && use->phase == PHASE_OPEN ? use->option->container : PLACE_VOID;
    return (struct spot){type, NO_SLOT, .player = type == PLACE_STASH ? player : NULL,
                         .object = type == PLACE_CONTAINER ? use->object : NULL};
}

/* What is somebody else's is refused exactly as what does not exist. */
bool inventory_cargo(const struct scene *scene, const struct command *command, bool or_open,
                     struct cargo *cargo) {
    struct spot open = open_shelf(scene->player);
    struct instance *instance = instance_among(scene->player->carried, command->instance);
    if (!instance && or_open && open.type != PLACE_VOID) {
        instance = instance_among(*instances_at(&open), command->instance);
        if (instance && !use_takes_requests(scene)) return false;
    }
    if (!instance) {
        deny(scene, REASON_NO_INSTANCE, "You have no instance '%s' at hand.", command->instance);
        return false;
    }
    *cargo = (struct cargo){instance, kind_of(instance),
                            command->count ? command->count : instance->count};
    if (cargo->count <= instance->count) return true;
    deny(scene, REASON_NOT_ENOUGH, "That stack has %d, not %d.", instance->count, cargo->count);
    refusal_add_number(scene->refusal, "count", instance->count);
    refusal_add_number(scene->refusal, "needed", cargo->count);
    return false;
}

static bool find_section(const struct scene *scene, const char *id, const struct item *item,
                         struct spot *to) {
    const struct catalogue *catalogue = scene->world->catalogue;
    if (id) {
        to->section = section_find(catalogue, id);
        return to->section || deny(scene, REASON_BAD_REQUEST, "There is no section '%s'.", id);
    }
    EACH(const struct section, section, catalogue->sections) {
        if (!section_accepts(section, item)) continue;
        if (to->slot != NO_SLOT) to->section = section;
        return true;
    }
    return deny(scene, REASON_WRONG_SECTION, "No section takes the type '%s'.", item->type);
}

static bool find_target(const struct scene *scene, const struct place *place,
                        const struct item *item, struct spot *to) {
    if (place->type == PLACE_CARRIED) {
        *to = (struct spot){PLACE_CARRIED, place->slot, .player = scene->player};
        if (!find_section(scene, place->section, item, to)) return false;
    } else if (place->type == PLACE_CONTAINER || place->type == PLACE_STASH) {
        *to = open_shelf(scene->player);
        to->slot = place->slot;
        if (to->type != place->type ||
            (place->object && to->object && !text_equal(place->object, to->object->id)))
            return deny(scene, REASON_FORBIDDEN, "You do not have that %s open.",
                        place_type_names[place->type]);
        if (!use_takes_requests(scene)) return false;
    } else {
        return deny(scene, REASON_FORBIDDEN, "Items go only to what you carry or have open.");
    }
    return to->slot == NO_SLOT || slot_exists(scene, to->slot, slots_at(scene->world, to));
}

static bool takes_whole(const struct scene *scene, const struct spot *spot,
                        struct instance *instance) {
    bool fits =
        section_accepts(spot->section, instance->item) && spot->slot < slots_at(scene->world, spot);
    struct cargo cargo = {instance, kind_of(instance), instance->count};
    return fits || no_room_for(scene, &cargo, &(struct destination){.spot = *spot});
}

static bool swap(const struct scene *scene, struct instance *instance, struct instance *other) {
    struct spot here = instance->spot, there = other->spot;
    if (!takes_whole(scene, &there, instance) || !takes_whole(scene, &here, other)) return false;
    instance_move(scene, instance, there);
    instance_move(scene, other, here);
    return true;
}

bool inventory_transfer(const struct scene *scene, const struct command *command) {
    struct cargo cargo;
    struct destination to = {0};
    if (!inventory_cargo(scene, command, true, &cargo) ||
        !find_target(scene, &command->to, cargo.kind.item, &to.spot))
        return false;

    struct instance *occupant = to.spot.slot == NO_SLOT ? NULL : occupant_of(&to.spot);
    if (occupant == cargo.instance) return true;
    bool merges = occupant && is_of_kind(occupant, &cargo.kind) && cargo.kind.item->stack > 1;
    if (occupant && !merges && cargo.count == cargo.instance->count)
        return swap(scene, cargo.instance, occupant);

    int asked = cargo.count;
    stow(scene, &cargo, &to);
    /* A whole stack dragged onto its like tops that up, and the rest stays. */
    bool topped_up = merges && !command->count && cargo.count < asked;
    return !cargo.count || topped_up || no_room_for(scene, &cargo, &to);
}

struct object *inventory_drop(const struct scene *scene, const struct command *command) {
    struct cargo cargo;
    if (!inventory_cargo(scene, command, true, &cargo)) return NULL;
    struct vec3 pos = command->has_pos ? command->pos : landing_point(scene->world, scene->player);
    struct object *object = lay_down(scene, &cargo, pos);
    if (object) object_throw(scene->world, object);
    return object;
}

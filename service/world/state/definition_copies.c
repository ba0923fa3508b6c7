/* The world's own copies of definitions, which outlast any one catalogue.
 *
 * Objects and instances point at these, and not into the catalogue. When new content is swapped in,
 * the copies are overwritten in place, so the cost does not grow with the number of objects and
 * instances. Only where an object must follow an edit does it get a new copy, and the old one
 * stays readable until the swap ends. */
#include "world/state/state.h"

#include <assert.h>

struct item_copy {
    struct item copy;
    struct placed *ground;
    bool edited;
};

struct layout_copy {
    const struct layout *layout;
    struct placed **copies; /* In the order of the layout's objects. */
    VEC(const char *) edited;
};

const char *definitions_intern(struct world *world, const char *name) {
    char *known = map_get(&world->names, name);
    if (known || !name) return known;
    known = mem_text(name);
    map_put(&world->names, known, known);
    return known;
}

struct spawned *definitions_hold_spawned(struct world *world, const char *json) {
    struct spawned *spawned = map_get(&world->spawned, json);
    if (!spawned) {
        spawned = MEM_WITH_TEXT(struct spawned, json, json);
        map_put(&world->spawned, spawned->json, spawned);
    }
    spawned->references++;
    return spawned;
}

void definitions_release_spawned(struct world *world, struct spawned *spawned) {
    if (!spawned || --spawned->references) return;
    map_remove(&world->spawned, spawned->json);
    snippet_free(spawned->snippet);
    snippet_free(spawned->previous);
    free(spawned->placed);
    free(spawned);
}

static bool same_states(text_list a, text_list b) {
    if (a.count != b.count) return false;
    for (size_t i = 0; i < a.count; i++)
        if (!text_equal(a.at[i], b.at[i])) return false;
    return true;
}

static const char *item_id_of(const struct placed *placed) {
    return placed->stack.item ? placed->stack.item->definition.id : NULL;
}

/* Whether an object can go from one to the other with nothing to save, tell or index. */
static bool interchangeable(const struct placed *a, const struct placed *b) {
    return a->fingerprint == b->fingerprint && text_equal(item_id_of(a), item_id_of(b)) &&
           a->stack.count.constant.number == b->stack.count.constant.number &&
           !a->interactable->blocks.count == !b->interactable->blocks.count &&
           same_states(a->interactable->states, b->interactable->states);
}

bool definitions_update_placed(struct world *world, struct placed **copy,
                               const struct placed *today) {
    bool edited = !*copy || !today || !interchangeable(*copy, today);
    if (edited) {
        if (*copy) VEC_PUSH(world->replaced_copies, *copy);
        *copy = today ? mem_alloc(sizeof **copy) : NULL;
    }
    if (today) **copy = *today;
    return edited;
}

static bool instances_must_follow(const struct item *old, const struct item *today) {
    return !old->spoil.after_ms != !today->spoil.after_ms || old->sections.count ||
           today->sections.count || old->vars.count || today->vars.count;
}

static bool update_item(struct world *world, struct item_copy *kept, const struct item *today) {
    kept->edited = kept->copy.definition.fingerprint != today->definition.fingerprint;
    world->instances_edited |= kept->edited && instances_must_follow(&kept->copy, today);
    bool ground_edited = definitions_update_placed(world, &kept->ground, today->ground);
    kept->copy = *today;
    kept->copy.ground = kept->ground;
    return ground_edited;
}

const struct item *definitions_item(struct world *world, const struct item *item) {
    struct item_copy *kept = map_get(&world->item_copies, item->definition.id);
    if (!kept) {
        kept = mem_alloc(sizeof *kept);
        update_item(world, kept, item);
        map_put(&world->item_copies, definitions_intern(world, item->definition.id), kept);
    }
    assert(items_equal(&kept->copy, item));
    return &kept->copy;
}

bool definitions_item_was_edited(const struct item *copy) {
    return ((const struct item_copy *)copy)->edited;
}

/* Where that object is among the layout's, or -1. */
static ptrdiff_t index_of(const struct layout *layout, const char *id) {
    const struct placed *placed = map_get(&layout->objects_by_id, id);
    return placed ? placed - layout->objects.at : -1;
}

/* Takes from `old` the copies of the objects that the layout still has. It may be NULL. */
static struct layout_copy *copy_layout(struct world *world, const struct layout *layout,
                                       struct layout_copy *old) {
    struct layout_copy *kept = mem_alloc(sizeof *kept);
    kept->layout = layout;
    kept->copies = mem_alloc(layout->objects.count * sizeof(struct placed *));
    for (size_t i = 0; i < layout->objects.count; i++) {
        const struct placed *today = &layout->objects.at[i];
        ptrdiff_t was = old ? index_of(old->layout, today->id) : -1;
        if (was >= 0) {
            kept->copies[i] = old->copies[was];
            old->copies[was] = NULL;
        }
        if (definitions_update_placed(world, &kept->copies[i], today))
            VEC_PUSH(kept->edited, today->id);
    }
    for (size_t i = 0; old && i < old->layout->objects.count; i++)
        if (old->copies[i]) VEC_PUSH(kept->edited, old->copies[i]->id);
    map_put(&world->layout_copies, definitions_intern(world, layout->definition.id), kept);
    return kept;
}

const struct placed *definitions_layout_object(struct world *world, const struct layout *layout,
                                               const char *id) {
    const struct layout_copy *kept = map_get(&world->layout_copies, layout->definition.id);
    if (!kept) kept = copy_layout(world, layout, NULL);
    assert(kept->layout == layout);
    ptrdiff_t index = index_of(layout, id);
    return index < 0 ? NULL : kept->copies[index];
}

text_list definitions_edited_objects(const struct world *world, const struct layout *layout) {
    const struct layout_copy *kept = map_get(&world->layout_copies, layout->definition.id);
    return (text_list){kept->edited.at, kept->edited.count};
}

static void release_layouts(struct world *world, struct map *copies) {
    MAP_EACH(struct layout_copy, kept, copies) {
        for (size_t i = 0; i < kept->layout->objects.count; i++)
            definitions_update_placed(world, &kept->copies[i], NULL);
        free(kept->copies);
        VEC_FREE(kept->edited);
        free(kept);
    }
    map_free(copies);
}

/* Definitions are archived and never removed, so each is still there. Layouts of which no room is
 * loaded are let go. */
bool definitions_begin_swap(struct world *world) {
    struct map old = world->layout_copies;
    world->layout_copies = (struct map){0};
    MAP_EACH(struct room, room, &world->rooms) {
        const char *id = room->now.exists ? room->layout->definition.id : NULL;
        if (!id || map_get(&world->layout_copies, id)) continue;
        copy_layout(world, catalogue_layout(world->catalogue, id), map_get(&old, id));
    }
    release_layouts(world, &old);

    bool ground_edited = world->instances_edited = false;
    MAP_EACH(struct item_copy, kept, &world->item_copies) {
        const struct item *today = catalogue_item(world->catalogue, kept->copy.definition.id);
        ground_edited |= update_item(world, kept, today);
    }
    return ground_edited;
}

void definitions_end_swap(struct world *world) {
    EACH(struct placed *, copy, world->replaced_copies) free(*copy);
    VEC_FREE(world->replaced_copies);
}

void definitions_free(struct world *world) {
    release_layouts(world, &world->layout_copies);
    MAP_EACH(struct item_copy, kept, &world->item_copies) {
        free(kept->ground);
        free(kept);
    }
    MAP_EACH(char, name, &world->names) free(name);
    map_free(&world->item_copies);
    map_free(&world->spawned);
    map_free(&world->names);
    definitions_end_swap(world);
}

#include "world/bindings.h"

#include "base/text.h"
#include "world/journal.h"

#include <assert.h>

struct item_binding {
    struct item copy;
    struct placed *ground;
    bool edited;
};

struct layout_binding {
    const struct layout *layout;
    struct placed **copies; /* In the order of the layout's objects. */
    VEC(const char *) edited;
};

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
           a->stack.count == b->stack.count &&
           !a->interactable->blocks.count == !b->interactable->blocks.count &&
           same_states(a->interactable->states, b->interactable->states);
}

bool rebind_placed(struct world *world, struct placed **copy, const struct placed *today) {
    bool edited = !*copy || !today || !interchangeable(*copy, today);
    if (edited) {
        if (*copy) VEC_PUSH(world->replaced_copies, *copy);
        *copy = today ? mem_alloc(sizeof **copy) : NULL;
    }
    if (today) **copy = *today;
    return edited;
}

static bool rebind_item(struct world *world, struct item_binding *binding,
                        const struct item *today) {
    binding->edited = binding->copy.definition.fingerprint != today->definition.fingerprint;
    bool ground_edited = rebind_placed(world, &binding->ground, today->ground);
    binding->copy = *today;
    binding->copy.ground = binding->ground;
    return ground_edited;
}

const struct item *bound_item(struct world *world, const struct item *item) {
    struct item_binding *binding = map_get(&world->item_bindings, item->definition.id);
    if (!binding) {
        binding = mem_alloc(sizeof *binding);
        rebind_item(world, binding, item);
        map_put(&world->item_bindings, world_intern(world, item->definition.id), binding);
    }
    assert(same_item(&binding->copy, item));
    return &binding->copy;
}

bool bound_item_was_edited(const struct item *copy) {
    return ((const struct item_binding *)copy)->edited;
}

/* Where that object is among the layout's, or -1. */
static ptrdiff_t index_of(const struct layout *layout, const char *id) {
    const struct placed *placed = map_get(&layout->objects_by_id, id);
    return placed ? placed - layout->objects.at : -1;
}

/* Takes from `old` the copies of the objects that the layout still has. It may be NULL. */
static struct layout_binding *bind_layout(struct world *world, const struct layout *layout,
                                          struct layout_binding *old) {
    struct layout_binding *binding = mem_alloc(sizeof *binding);
    binding->layout = layout;
    binding->copies = mem_alloc(layout->objects.count * sizeof(struct placed *));
    for (size_t i = 0; i < layout->objects.count; i++) {
        const struct placed *today = &layout->objects.at[i];
        ptrdiff_t was = old ? index_of(old->layout, today->id) : -1;
        if (was >= 0) {
            binding->copies[i] = old->copies[was];
            old->copies[was] = NULL;
        }
        if (rebind_placed(world, &binding->copies[i], today)) VEC_PUSH(binding->edited, today->id);
    }
    for (size_t i = 0; old && i < old->layout->objects.count; i++)
        if (old->copies[i]) VEC_PUSH(binding->edited, old->copies[i]->id);
    map_put(&world->layout_bindings, world_intern(world, layout->definition.id), binding);
    return binding;
}

const struct placed *bound_layout_object(struct world *world, const struct layout *layout,
                                         const char *id) {
    const struct layout_binding *binding = map_get(&world->layout_bindings, layout->definition.id);
    if (!binding) binding = bind_layout(world, layout, NULL);
    assert(binding->layout == layout);
    ptrdiff_t index = index_of(layout, id);
    return index < 0 ? NULL : binding->copies[index];
}

text_list layout_objects_edited(const struct world *world, const struct layout *layout) {
    const struct layout_binding *binding = map_get(&world->layout_bindings, layout->definition.id);
    return (text_list){binding->edited.at, binding->edited.count};
}

static void release_layouts(struct world *world, struct map *bindings) {
    MAP_EACH(struct layout_binding, binding, bindings) {
        for (size_t i = 0; i < binding->layout->objects.count; i++)
            rebind_placed(world, &binding->copies[i], NULL);
        free(binding->copies);
        VEC_FREE(binding->edited);
        free(binding);
    }
    map_free(bindings);
}

/* Definitions are archived and never removed, so each is still there. Layouts of which no room is
 * loaded are let go. */
bool bindings_begin_swap(struct world *world) {
    struct map old = world->layout_bindings;
    world->layout_bindings = (struct map){0};
    MAP_EACH(struct room, room, &world->rooms) {
        const char *id = room->entity.exists ? room->layout->definition.id : NULL;
        if (!id || map_get(&world->layout_bindings, id)) continue;
        bind_layout(world, catalogue_layout(world->catalogue, id), map_get(&old, id));
    }
    release_layouts(world, &old);

    bool ground_edited = false;
    MAP_EACH(struct item_binding, binding, &world->item_bindings) {
        const struct item *today = catalogue_item(world->catalogue, binding->copy.definition.id);
        ground_edited |= rebind_item(world, binding, today);
    }
    return ground_edited;
}

void bindings_end_swap(struct world *world) {
    EACH(struct placed *, copy, world->replaced_copies) free(*copy);
    VEC_FREE(world->replaced_copies);
}

void bindings_free(struct world *world) {
    release_layouts(world, &world->layout_bindings);
    MAP_EACH(struct item_binding, binding, &world->item_bindings) {
        free(binding->ground);
        free(binding);
    }
    map_free(&world->item_bindings);
    bindings_end_swap(world);
}

/* Finding things by id. Each returns NULL if there is none. */
#pragma once

#include "base/text.h"
#include "world/state/state.h"

typedef LIST(struct object *) object_pointers;

/* Only one that is here. */
struct object *room_find_object(const struct room *room, const char *id);
/* Only one who is in that room, which may be NULL. */
struct player *room_find_player(const struct world *world, const struct room *room, const char *id);
/* All that exist, those that have gone included, by id. The list is in the scratch arena. */
object_pointers room_objects(struct world *world, const struct room *room);
void objects_sort_by_id(object_pointers list);
struct instance *instance_find(struct instance *first, const char *id);

const struct zone *layout_find_zone(const struct layout *layout, const char *id);
/* For a NULL id, the first. */
const struct spawn *layout_find_spawn(const struct layout *layout, const char *id);
const struct section *catalogue_find_section(const struct catalogue *catalogue, const char *id);

/* An object with no states is in the one called "default". */
static inline bool object_is_in_state(const struct object *object, text_list states) {
    return text_listed(states, object->now.state ? object->now.state : "default");
}

static inline bool object_offers(const struct object *object, const struct option *option) {
    return !option->states.count || object_is_in_state(object, option->states);
}

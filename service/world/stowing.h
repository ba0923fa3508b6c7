/* What fits where. Items that arrive top up matching stacks, then fill the lowest free slots. */
#pragma once

#include "world/instances.h"

/* Units on their way somewhere. */
struct cargo {
    struct instance *instance; /* NULL for units that are yet to be made. */
    struct kind kind;
    int count; /* How many are left to stow. */
};

/* A spot that may leave out its section and slot. On the ground it is `pos`, and no object. */
struct destination {
    struct spot spot;
    struct vec3 pos;
};

const struct section *section_find(const struct catalogue *catalogue, const char *id);
bool section_accepts(const struct section *section, const struct item *item);
/* How many slots there are beside that spot, whose section is known. */
int slots_at(const struct world *world, const struct spot *spot);
struct instance *occupant_of(const struct spot *spot);

/* Finds a place that content or a request names. It refuses if there is none such. */
bool destination_find(const struct scene *scene, const struct place *place, struct destination *to);

/* Stows as much as fits, and counts the cargo down. */
void stow(const struct scene *scene, struct cargo *cargo, const struct destination *to);
/* Refuses, for cargo that is left over. */
bool no_room_for(const struct scene *scene, const struct cargo *cargo,
                 const struct destination *to);
/* Lays all of an instance's cargo down as one object, or refuses and returns NULL. */
struct object *lay_down(const struct scene *scene, struct cargo *cargo, struct vec3 pos);

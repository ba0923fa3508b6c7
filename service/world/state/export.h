/* Entities as records, for the store or for another world. load.h is the way back. */
#pragma once

#include "world/state/state.h"

/* It borrows its strings. */
struct instance_record export_instance(const struct instance *instance);
/* Fills in the entity's record, which borrows its strings. False for one that is never saved. */
bool export_entity(const struct entity *entity, struct record *record);
/* Whether its record may differ from the one that it had in the state `before`. */
bool export_is_needed(const struct entity *entity, const void *before);

/* Adds the records of the room, its players and all that they own, in an order that loads. */
void export_room(struct world *world, struct room *room, struct records *records);
/* A hash of the same records, whatever their order. */
uint64_t export_hash_room(struct world *world, struct room *room);

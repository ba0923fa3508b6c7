/* What each type of holder is: who owns it, how many slots it has and what it accepts. The rules
 * ask here, so they treat a bag, a stash and a chest alike. */
#pragma once

#include "world/state/state.h"

typedef LIST(const struct section) section_list;

/* Whether a holder of this type belongs to a player. The others but the void are an object's. */
bool holder_type_is_players(enum place_type type);

/* Steps through the types of holder that an owner has:
 * for (struct holder holder = {owner}; holder_next(&holder);) */
bool holder_next(struct holder *holder);
/* The container or stash that the use has open. Else, or for NULL, the void. */
struct holder holder_opened_by(const struct use *use);

/* Each is NULL if the owner is not of that kind. */
struct player *holder_player(const struct holder *holder);
struct object *holder_object(const struct holder *holder);

/* The head of its instances' list. All the sections of one type share a list. */
struct instance **holder_list(const struct holder *holder);
/* The sections that its type is divided into, in order. Empty for a type that has none. */
section_list holder_sections(const struct world *world, const struct holder *holder);
/* Its section must be known, if its type has them. An edit may leave instances beyond the last. */
int holder_slot_count(const struct world *world, const struct holder *holder);
bool holder_accepts(const struct holder *holder, const struct item *item);

/* Whether `slot` is among those that `range`, which may leave things out, stands for. */
bool slot_is_within(const struct slot *slot, const struct slot *range);
/* The order of a holder's list. */
bool slot_comes_before(const struct slot *a, const struct slot *b);
struct instance *slot_occupant(const struct slot *slot);
struct location slot_as_location(const struct slot *slot);

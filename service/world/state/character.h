/* What follows from a player's items and effects: tags, attributes, weight and reach. */
#pragma once

#include "world/state/state.h"

const struct character *character_of(const struct world *world, struct player *player);

/* The sum of what the player's effects add. */
double character_modifier(const struct world *world, struct player *player,
                          const struct attribute *attribute);
double character_attribute(const struct world *world, struct player *player,
                           const struct attribute *attribute);

/* The room's rules, then the player's own settings, then their effects. */
struct interactor character_interactor(const struct world *world, struct player *player);

/* Whether one of the tags is `wanted` or a dotted descendant of it. */
bool tags_match(text_list tags, const char *wanted);
/* The tags that the player's use puts on them just now. */
text_list character_use_tags(const struct player *player);

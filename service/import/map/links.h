/* A map's references between entities, as wiring. */
#pragma once

#include "import/map/classes.h"

/* Wires `entry`, an object or a zone, for one reference field. Where the meaning is not clear it
 * warns instead. */
void links_add_wiring(struct classes *classes, const struct entity *entity, const cJSON *field,
                      cJSON *entry);

/* Where items are, and where they are asked to go. */
#pragma once

#include "base/geometry.h"
#include "model/enums.h"

enum { NO_SLOT = -1, COUNT_MAX = 1000000, CHARGES_UNLIMITED = -1 };

/* As content and requests name one. What is left out comes from the player and object at hand. */
struct place {
    enum place_type type;
    int slot;
    const char *section, *object, *zone;
    bool has_pos;
    struct vec3 pos;
};

/* Exactly where one instance is. Unless it is the void it has a player or a room, which is what the
 * instance is saved and loaded with, however deep inside other instances it lies. */
struct location {
    enum place_type type;
    int slot; /* NO_SLOT on the ground and in the void. */
    const char *player;
    const char *section; /* NULL where the holder's slots have no name. */
    const char *room;
    const char *object;   /* In a container or on the ground. */
    const char *instance; /* With PLACE_ITEM, the one that it is directly inside. */
};

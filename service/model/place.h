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

/* Exactly where one instance is. */
struct location {
    enum place_type type;
    int slot;                  /* NO_SLOT on the ground and in the void. */
    const char *player;        /* Carried or stashed. */
    const char *section;       /* Carried. */
    const char *room, *object; /* In a container or on the ground. */
};

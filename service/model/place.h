/* Where items are, and where they are asked to go. */
#pragma once

#include "base/geometry.h"
#include "model/enums.h"

enum { NO_SLOT = -1, COUNT_MAX = 1000000, CHARGES_UNLIMITED = -1, COORDINATE_MAX = 1000000 };
/* How many instances one may be inside. */
enum { NESTING_DEPTH_MAX = 4 };

/* Where a `transfer` asks for items to go. What is left out may be any. */
struct destination {
    enum place_type type;
    int slot;
    const char *section, *object, *instance;
};

/* Exactly where one instance is. Unless it is the void it has a player, a room or a store, which
 * is what the instance is saved and loaded with, however deep inside other instances it lies. */
struct location {
    enum place_type type;
    int slot; /* NO_SLOT on the ground and in the void. */
    const char *player;
    const char *section; /* NULL where the holder's slots have no name. */
    const char *room;
    const char *object;   /* In a container or on the ground. */
    const char *instance; /* With PLACE_ITEM, the one that it is directly inside. */
    const char *store;    /* The address of a store or a mailbox. */
};

/* A wall, floor or roof. */
struct solid {
    struct body body;
    bool blocks_movement, blocks_sight;
};

/* Who plays, and where. They are few, so that they meet. */
#pragma once

#include "base/text.h"

/* The hog uses up all that it can. The script `console` is expensive for that player alone. */
enum { PLAYER_COUNT = 8, HOG = 5, FIRST_GUEST = 6 };

static inline const char *player_name(int index) {
    static const char *const names[PLAYER_COUNT] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    return names[index];
}

static inline int player_index(const char *name) {
    return name[0] - 'a';
}

/* An admin makes this room, of the layout `hub`. Players make the others, of `yard`. */
#define HUB "hub"

/* The address of the store whose `ropes` are for sale in every room. */
#define STOCK "stock/7"

/* The `ref` of each request by a host or an admin that is about money. */
#define ORDER_REF "order 17"

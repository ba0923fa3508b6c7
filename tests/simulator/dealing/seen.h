/* The menu and the trade that a client has been told of. Each is closed when zeroed. */
#pragma once

#include "model/event.h"
#include "simulator/model/money.h"
#include "simulator/name.h"

/* More than content.json has in a menu, or lets a player carry. */
enum { SEEN_ROWS_MAX = 32, SEEN_GOODS_MAX = 16 };

struct seen_menu {
    bool open;
    struct name object; /* "" for the player's own. */
    size_t count;
    struct seen_row {
        struct name option;
        enum reason reason;
        uint64_t digest;
    } rows[SEEN_ROWS_MAX];
};

struct seen_side {
    int player;
    size_t count;
    struct seen_goods {
        struct name id;
        int count;
        uint64_t state; /* By the model, as it was told: all its variables, and its contents. */
    } goods[SEEN_GOODS_MAX];
    /* Of each stack and all that is inside it, as the sum of units_digest(). */
    uint64_t units;
    int64_t amounts[CURRENCY_COUNT];
    bool accepted;
};

struct seen_trade {
    bool open;
    int64_t version;
    struct seen_side mine, theirs;
};

static inline uint64_t units_digest(const char *instance, int count) {
    return hash_text(0, instance) * (uint64_t)count;
}

void seen_menu_hear(struct seen_menu *menu, const struct event *event);
/* Fails if what is offered is not as the model has it, or has changed under one version. */
void seen_trade_hear(struct seen_trade *trade, const struct event *event, bool secrets);
/* Fails if what is offered has changed since. Only between changes. */
void seen_trade_check(const struct seen_trade *trade);
bool seen_sides_equal(const struct seen_side *a, const struct seen_side *b);

/* The parts that conditions and actions are made of, compiled: values, quantities, places and
 * filters of items. They nest in one another, as a count of what a place holds is a value. */
#pragma once

#include "model/place.h"
#include "model/vars.h"

struct condition;
typedef LIST(const struct condition) condition_list;

/* Whom something is about: the player at hand, their target, or each player in the room. */
enum who { WHO_USER, WHO_TARGET, WHO_ROOM };

/* A number or a text: the constant, unless there is a formula. */
struct value {
    const struct formula *formula;
    struct scalar constant;
};

/* Which stacks are meant. What is left out lets all pass. */
struct item_filter {
    const struct item *item;
    const char *tag;
    const struct value *instance;
    condition_list where;
};

static inline bool item_filter_is_empty(const struct item_filter *filter) {
    return !filter->item && !filter->tag && !filter->instance && !filter->where.count;
}

/* Which shared store is meant. With no `kind`, it is the one at hand. */
struct store_ref {
    const struct store_kind *kind;
    const struct value *key; /* NULL for the mailbox of the player at hand. */
};

/* As content names one. What is left out comes from the player, object and instance at hand. */
struct place {
    enum place_type type;
    int slot;
    bool given; /* False if content left the whole of it out, which makes it `carried`. */
    const char *section, *object, *zone;
    const struct item_filter *bag; /* PLACE_ITEM: which one, or NULL for the instance at hand. */
    bool has_pos;
    struct vec3 pos;
    const char *pos_param; /* The param that stands in place of `pos`, or NULL. */
    enum who who;
    struct store_ref store; /* PLACE_STORE and PLACE_MAIL. */
};

#define OVERFLOW_TO_GROUND ((struct place){PLACE_GROUND, NO_SLOT, .given = true})

/* With QUANTITY_ITEM_VAR, these two names are built in. */
#define VAR_CHARGES "charges"
#define VAR_COUNT "count"

struct quantity {
    enum quantity_kind {
        QUANTITY_ATTRIBUTE,
        QUANTITY_OBJECT_VAR, /* The default scope. */
        QUANTITY_ROOM_VAR,
        QUANTITY_PLAYER_VAR,
        QUANTITY_ITEM_VAR,
        QUANTITY_STORE_VAR,
    } kind;
    const char *name, *object;
    const struct item_filter *carried; /* Of an item: which, or NULL for the instance at hand. */
    struct store_ref store;
};

struct formula {
    enum formula_kind {
        FORMULA_QUANTITY,
        FORMULA_RANDOM,
        FORMULA_COUNT,
        FORMULA_WORTH,
        FORMULA_CLOCK,
        FORMULA_ID,
        FORMULA_PARAM,
    } kind;
    enum who who;
    const char *param;
    struct quantity quantity;
    int64_t least, most; /* random */
    struct place in;     /* count, worth */
    struct item_filter filter;
    int64_t clock_unit_ms;
    enum id_of {
        ID_OF_PLAYER,
        ID_OF_TARGET,
        ID_OF_OBJECT,
        ID_OF_ROOM,
        ID_OF_GROUP,
        ID_OF_INSTANCE,
        ID_OF_COUNT
    } id;
    const struct value *times, *plus; /* Each may be NULL. */
};

/* As content spells each enum id_of. */
extern const char *const id_of_names[ID_OF_COUNT];

struct var_setting {
    const char *name;
    struct value value;
};
typedef LIST(const struct var_setting) var_setting_list;

/* What new units start with. The variables are laid over their item's. */
struct trait_settings {
    struct value charges;
    var_setting_list vars;
};

/* One param that a request must carry. */
struct question {
    const char *name;
    enum question_type { QUESTION_COUNT, QUESTION_TEXT, QUESTION_POS, QUESTION_INSTANCE } type;
    int64_t min, max; /* Of a count, or of the characters of a text. */
    double max_m;
};

/* What an option, a choice or an item's use asks for. Zeroed, it asks for nothing. */
struct ask {
    LIST(const struct question) questions;
    const char *json; /* As players are sent it. */
    /* The params that rows are worked out for: each count at its `min`, and null for the rest. */
    const cJSON *for_rows;
};

/* NULL when there is none. */
const struct question *ask_find(const struct ask *ask, const char *name);

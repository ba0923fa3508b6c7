/* Conditions and actions, compiled. Params are already replaced by their values, and a field that
 * was left out is NULL or has its default. A NULL `object` means the one in use. */
#pragma once

#include "base/vec.h"
#include "model/place.h"
#include "json/reader.h"

struct condition;
struct action;
typedef LIST(const struct condition) condition_list;
typedef LIST(const struct action) action_list;

struct quantity {
    enum quantity_kind {
        QUANTITY_ATTRIBUTE,
        QUANTITY_OBJECT_VAR, /* The default scope. */
        QUANTITY_ROOM_VAR,
        QUANTITY_PLAYER_VAR,
    } kind;
    const char *name, *object;
};

struct script_use {
    const struct script *script; /* NULL when there is none. */
    const cJSON *params;         /* Or NULL. */
};

enum condition_type {
    CONDITION_HAS_TAG,
    CONDITION_HAS_ITEM,
    CONDITION_COMPARE,
    CONDITION_STATE,
    CONDITION_DISTANCE,
    CONDITION_SIGHT,
    CONDITION_ANY,
    CONDITION_ALL,
    CONDITION_CLIENT,
    CONDITION_SCRIPT,
    CONDITION_TYPE_COUNT,
};

struct condition {
    enum condition_type type;
    bool negated, validate, secret;
    const char *reason_tag, *verb;

    const char *tag;         /* has_tag, has_item */
    const struct item *item; /* has_item */
    int count;
    struct quantity quantity; /* compare: every bound that is given must hold. */
    bool has_below, has_at_least, has_equals;
    double below, at_least, equals;
    const char *object; /* state, distance, sight */
    const char *state;
    double max_m;
    /* sight: above the player's feet and the object's pos; by default the eye and the anchor. */
    bool has_from_height, has_to_height;
    double from_height_m, to_height_m;
    condition_list of;
    const char *name; /* client */
    struct script_use script;
};

enum action_type {
    ACTION_SET_STATE,
    ACTION_SET_ENABLED,
    ACTION_GIVE,
    ACTION_TAKE,
    ACTION_MOVE_ITEMS,
    ACTION_SPAWN,
    ACTION_REMOVE,
    ACTION_PLACE,
    ACTION_ADJUST,
    ACTION_APPLY_EFFECT,
    ACTION_REMOVE_EFFECT,
    ACTION_CUE,
    ACTION_TELEPORT,
    ACTION_AFTER,
    ACTION_CANCEL_TIMER,
    ACTION_SCRIPT,
    ACTION_TYPE_COUNT,
};

struct action {
    enum action_type type;
    condition_list when;
    enum who { WHO_USER, WHO_TARGET, WHO_ROOM } who;

    const char *object; /* set_state, set_enabled, remove, place, cue */
    const char *state;
    bool enabled;

    const struct item *item; /* give, take, move_items */
    const char *tag;         /* take, move_items */
    const char *instance;    /* take, move_items */
    int count;               /* give, take: by default 1. move_items: by default 0, for all. */
    int charges;             /* give: by default the item's. */
    struct place from, to;   /* By default both are `carried`. */
    bool has_overflow;
    struct place overflow; /* give, move_items */

    /* spawn, after: `placed` or `actions` as JSON, checked. It is saved as text, and compiled
     * against the content of the day when it is needed. */
    const char *json;

    bool has_pos, has_yaw; /* place, teleport */
    struct vec3 pos;
    double yaw_deg;
    const char *spawn, *layout; /* teleport */

    struct quantity quantity; /* adjust */
    bool relative, strict;    /* `by` is relative; `to` is not. */
    double amount;

    const struct effect *effect;

    const char *name; /* cue */
    const char *data; /* JSON, or NULL. */
    bool to_room;     /* By default a cue goes to the player. */

    int64_t ms;           /* after */
    bool only_for_target; /* after: but for cues, all that it will do is for the target. */
    const char *timer;    /* after, cancel_timer */
    struct script_use script;
};

/* Events to actions. An object has its interactable's entries, then its own. */
struct wire {
    const char *event; /* As authored: option:pry, state:open, enter, min, join. */
    action_list actions;
};
typedef LIST(const struct wire) wiring;

/* As content spells them. */
const char *condition_type_name(enum condition_type type);
const char *action_type_name(enum action_type type);

/* Conditions and actions, compiled. Params are already replaced by their values, and a field that
 * was left out is NULL or has its default. A NULL `object` means the one in use.
 *
 * To add one, describe it in schema/content.schema.json, give it a row in CONDITION_TYPES or
 * ACTION_TYPES and its struct a member for each new field, and say in world/ what it does. A row is
 * the constant, the name, and how to read each field: content/compile/fields.h lists the ways.
 * A unit test fails unless the rows have the schema's types, in its order, and all of its fields.
 */
#pragma once

#include "base/vec.h"
#include "model/place.h"
#include "model/vars.h"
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

struct script_ref {
    const struct script *script; /* NULL when there is none. */
    const cJSON *params;         /* Or NULL. */
};

#define CONDITION_TYPES(X)                                                                         \
    X(CONDITION_HAS_TAG, "has_tag", PLAIN(tag))                                                    \
    X(CONDITION_HAS_ITEM, "has_item", CHECK(check_item_or_tag),                                    \
      NAMED_OR_ARCHIVED(item, COLLECTION_ITEMS), PLAIN(tag), PLAIN(count))                         \
    X(CONDITION_COMPARE, "compare", CUSTOM(read_quantity, "attribute var scope object"),           \
      OPTIONAL(below, has_below), OPTIONAL(at_least, has_at_least), OPTIONAL(equals, has_equals),  \
      CHECK(check_some_bound))                                                                     \
    X(CONDITION_STATE, "state", OBJECT_WITH_STATE(object), PLAIN(state))                           \
    X(CONDITION_DISTANCE, "distance", OBJECT(object), PLAIN(max_m))                                \
    X(CONDITION_SIGHT, "sight", OBJECT(object), OPTIONAL(from_height_m, has_from_height),          \
      OPTIONAL(to_height_m, has_to_height))                                                        \
    X(CONDITION_ANY, "any", CUSTOM(read_group, "of"))                                              \
    X(CONDITION_ALL, "all", CUSTOM(read_group, "of"))                                              \
    X(CONDITION_CLIENT, "client", PLAIN(name))                                                     \
    X(CONDITION_SCRIPT, "script", CUSTOM(read_script, "script params"))

enum condition_type { CONDITION_TYPES(AS_CONSTANT) CONDITION_TYPE_COUNT };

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
    struct script_ref script;
};

#define ACTION_TYPES(X)                                                                            \
    X(ACTION_SET_STATE, "set_state", OBJECT_WITH_STATE(object), PLAIN(state))                      \
    X(ACTION_SET_ENABLED, "set_enabled", OBJECT(object), PLAIN(enabled))                           \
    X(ACTION_GIVE, "give", NAMED(item, COLLECTION_ITEMS), PLAIN(count),                            \
      CUSTOM(read_charges, "charges"), CUSTOM(read_destination, "to overflow"))                    \
    X(ACTION_TAKE, "take", NAMED_OR_ARCHIVED(item, COLLECTION_ITEMS), PLAIN(tag), PLAIN(instance), \
      PLAIN(count), CUSTOM(read_source, "from"), CHECK(check_some_item))                           \
    X(ACTION_MOVE_ITEMS, "move_items", NAMED_OR_ARCHIVED(item, COLLECTION_ITEMS), PLAIN(tag),      \
      PLAIN(instance), PLAIN(count), CUSTOM(read_source, "from"),                                  \
      CUSTOM(read_destination, "to overflow"))                                                     \
    X(ACTION_SPAWN, "spawn", CUSTOM(read_spawn, "placed"))                                         \
    X(ACTION_REMOVE, "remove", OBJECT(object))                                                     \
    X(ACTION_PLACE, "place", OBJECT(object), OPTIONAL(pos, has_pos), OPTIONAL(yaw_deg, has_yaw),   \
      CHECK(check_pos_or_yaw))                                                                     \
    X(ACTION_ADJUST, "adjust", CUSTOM(read_adjustment, "by to attribute var scope object"),        \
      PLAIN(strict))                                                                               \
    X(ACTION_APPLY_EFFECT, "apply_effect", NAMED(effect, COLLECTION_EFFECTS))                      \
    X(ACTION_REMOVE_EFFECT, "remove_effect", NAMED_OR_ARCHIVED(effect, COLLECTION_EFFECTS))        \
    X(ACTION_CUE, "cue", PLAIN(name), CUSTOM(read_cue, "data to"), OBJECT_OR_NONE(object))         \
    X(ACTION_TELEPORT, "teleport", OPTIONAL(pos, has_pos), OPTIONAL(yaw_deg, has_yaw),             \
      PLAIN(spawn), PLAIN(layout), CHECK(check_teleport))                                          \
    X(ACTION_AFTER, "after", PLAIN(ms), PLAIN(timer), CUSTOM(read_delayed, "actions"))             \
    X(ACTION_CANCEL_TIMER, "cancel_timer", PLAIN(timer))                                           \
    X(ACTION_SCRIPT, "script", CUSTOM(read_script, "script params"))

enum action_type { ACTION_TYPES(AS_CONSTANT) ACTION_TYPE_COUNT };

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
    struct script_ref script;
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

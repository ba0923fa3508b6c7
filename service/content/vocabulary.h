/* Conditions and actions, compiled. Params are already replaced by their values, and a field that
 * was left out is NULL or has its default. A NULL `object` means the one in use.
 *
 * To add one, describe it in schema/content.schema.json, give it a row in CONDITION_TYPES or
 * ACTION_TYPES and its struct a member for each new field, and say in world/ what it does. A row is
 * the constant, the name, and how to read each field: content/compile/fields.h lists the ways.
 * A unit test fails unless the rows have the schema's types, in its order, and all of its fields.
 */
#pragma once

#include "content/values.h"

struct action;
typedef LIST(const struct action) action_list;

struct script_ref {
    const struct script *script; /* NULL when there is none. */
    const cJSON *params;         /* Or NULL. */
};

#define QUANTITY_KEYS "attribute var scope object item tag instance store key"

#define CONDITION_TYPES(X)                                                                         \
    X(CONDITION_HAS_TAG, "has_tag", PLAIN(tag))                                                    \
    X(CONDITION_HAS_ITEM, "has_item", CUSTOM(read_stacks, "item tag instance where in"),           \
      PLAIN(count))                                                                                \
    X(CONDITION_COMPARE, "compare", CUSTOM(read_quantity, QUANTITY_KEYS),                          \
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
    enum who who;
    const char *reason_tag, *verb;

    const char *tag;           /* has_tag */
    struct item_filter filter; /* has_item */
    struct place in;
    struct value count;
    struct quantity quantity; /* compare: every bound that is given must hold. */
    bool has_below, has_at_least, has_equals;
    struct value below, at_least, equals;
    const char *object; /* state, distance, sight */
    const char *state;
    struct value max_m;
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
      CUSTOM(read_traits, "charges vars"), CUSTOM(read_destination, "to overflow"),                \
      CHECK(overflow_if_random))                                                                   \
    X(ACTION_TAKE, "take", CUSTOM(read_source, "item tag instance where from"), PLAIN(count),      \
      CHECK(check_some_item))                                                                      \
    X(ACTION_MOVE_ITEMS, "move_items", CUSTOM(read_source, "item tag instance where from"),        \
      OPTIONAL(count, has_count), CUSTOM(read_destination, "to overflow"), PLAIN(partial))         \
    X(ACTION_SPAWN, "spawn", CUSTOM(read_spawn, "placed"), PLAIN(must_fit))                        \
    X(ACTION_REMOVE, "remove", OBJECT(object))                                                     \
    X(ACTION_PLACE, "place", OBJECT(object), CUSTOM(read_pos, "pos"), OPTIONAL(yaw_deg, has_yaw),  \
      CHECK(check_pos_or_yaw))                                                                     \
    X(ACTION_ADJUST, "adjust", CUSTOM(read_adjustment, "by to " QUANTITY_KEYS), PLAIN(strict),     \
      PLAIN(all))                                                                                  \
    X(ACTION_APPLY_EFFECT, "apply_effect", NAMED(effect, COLLECTION_EFFECTS))                      \
    X(ACTION_REMOVE_EFFECT, "remove_effect", NAMED_OR_ARCHIVED(effect, COLLECTION_EFFECTS))        \
    X(ACTION_CUE, "cue", PLAIN(name), CUSTOM(read_cue, "data to"), OBJECT_OR_NONE(object))         \
    X(ACTION_TELEPORT, "teleport", CUSTOM(read_pos, "pos"), OPTIONAL(yaw_deg, has_yaw),            \
      PLAIN(spawn), PLAIN(layout), PLAIN(fresh), OPTIONAL(room, has_room), CHECK(check_teleport))  \
    X(ACTION_AFTER, "after", PLAIN(ms), PLAIN(timer), CUSTOM(read_timer_owner, "scope object"),    \
      PLAIN(repeat), PLAIN(catch_up), CUSTOM(read_delayed, "actions"))                             \
    X(ACTION_CANCEL_TIMER, "cancel_timer", PLAIN(timer), CUSTOM(read_timer_owner, "scope object")) \
    X(ACTION_SCRIPT, "script", CUSTOM(read_script, "script params"))                               \
    X(ACTION_ROLL, "roll", NAMED(table, COLLECTION_TABLES), PLAIN(times), PLAIN(unique),           \
      CUSTOM(read_destination, "to overflow"), CHECK(check_times))                                 \
    X(ACTION_END_USES, "end_uses", OBJECT(object))                                                 \
    X(ACTION_EMIT, "emit", PLAIN(name), CUSTOM(read_data, "data"))                                 \
    X(ACTION_SHOW_MENU, "show_menu", OBJECT_OR_NONE(object))

enum action_type { ACTION_TYPES(AS_CONSTANT) ACTION_TYPE_COUNT };

enum { ROLL_TIMES_MAX = 1000, REPEAT_MS_MIN = 10 };

struct action {
    enum action_type type;
    condition_list when;
    enum who who;
    const char *cause;
    const cJSON *source;

    const char *object; /* Of each that is about one. */
    const char *state;
    bool enabled;

    const struct item *item; /* give */
    struct trait_settings traits;
    struct item_filter filter; /* take, move_items */
    struct value count;        /* give, take, move_items */
    bool has_count, partial;   /* move_items */
    struct place from, to, overflow;

    const struct loot_table *table; /* roll */
    struct value times;
    bool unique;

    /* spawn, after: `placed` or `actions` as JSON, checked. It is saved as text, and compiled
     * against the content of the day when it is needed. */
    const char *json;
    bool must_fit; /* spawn */

    bool has_pos, has_yaw; /* place, teleport */
    struct vec3 pos;
    const char *pos_param;
    double yaw_deg;
    const char *spawn, *layout; /* teleport */
    bool fresh, has_room;
    struct value room;

    struct quantity quantity;   /* adjust */
    bool relative, strict, all; /* `by` is relative; `to` is not. */
    struct value amount;

    const struct effect *effect;

    const char *name; /* cue, emit */
    const char *data; /* JSON, or NULL. */
    bool to_room;     /* By default a cue goes to the player. */

    struct value ms; /* after */
    bool repeat;
    int catch_up;
    bool only_for_target; /* after: but for cues, all that it will do is for the target. */
    const char *timer;    /* after, cancel_timer */
    enum timer_scope {
        TIMER_SCOPE_ROOM,
        TIMER_SCOPE_OBJECT,
        TIMER_SCOPE_PLAYER,
        TIMER_SCOPE_ANY
    } scope;
    struct script_ref script;
};

/* Events to actions. An object has its interactable's entries, then its own. */
struct wire {
    const char *event; /* As authored: option:pry, state:open, enter, min, join. */
    action_list actions;
};
typedef LIST(const struct wire) wiring;

/* Slots that hold items. Players, items, objects and stores have them alike. */
struct section {
    const char *id; /* NULL for the one that `slots` is short for. */
    int slots;
    text_list accepts; /* Empty, when left out, for every type. */
    bool has_max_weight, fill, show;
    int64_t max_weight_g;
    condition_list can_put, can_take;
    wiring on;
};
typedef LIST(const struct section) section_list;

/* NULL when there is none. */
const struct section *sections_find(section_list sections, const char *id);
int sections_slot_count(section_list sections);
bool section_accepts(const struct section *section, const struct item *item);

static inline bool sections_are_named(section_list sections) {
    return sections.count && sections.at->id;
}

/* As players are sent them, without conditions or wiring. The first writes a struct section as an
 * element of an array, and the second the member `sections`, if they are named. */
void write_section(struct writer *writer, const void *element);
void write_sections(struct writer *writer, section_list sections);

/* Of all that players are sent of it. */
uint64_t section_hash(uint64_t hash, const struct section *section);

/* As content spells them. */
const char *condition_type_name(enum condition_type type);
const char *action_type_name(enum action_type type);

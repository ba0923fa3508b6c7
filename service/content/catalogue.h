/* A content pack, checked and compiled. It never changes, so any thread may read it, and every
 * pointer into it holds until catalogue_free(). Each reference in it is known to resolve, except
 * to objects, zones and spawns, which depend on the room. */
#pragma once

#include "base/arena.h"
#include "base/grid.h"
#include "base/map.h"
#include "content/interactable.h"
#include "content/rules.h"
#include "json/problems.h"

/* Definitions are compiled stage by stage. One may point at any other, but may look inside only
 * those of earlier stages. */
enum compile_stage {
    STAGE_SCRIPTS,
    STAGE_EFFECTS,
    STAGE_DATA, /* For whatever interactables and dialogues may name. */
    STAGE_TABLES,
    STAGE_DIALOGUES,
    STAGE_INTERACTABLES,
    STAGE_ITEM_USES, /* The rest of an item: its `use`, its `ground` and the like; and an effect's
                        object. */
    STAGE_LAYOUTS,
    STAGE_COUNT,
};

/* The kinds of content. A row is the constant, the key in a pack and in a URL, what one is called,
 * its compiled type, which starts with a `struct definition`, the function in content/compile/ that
 * fills that in, and its stage. A new kind needs a row, that function, and its list in
 * schema/content.schema.json. Routes, diffs, references, import, export and the admin follow. */
#define COLLECTIONS(X)                                                                             \
    X(COLLECTION_ITEMS, "items", "item", struct item, compile_item, STAGE_DATA)                    \
    X(COLLECTION_TABLES, "tables", "table", struct loot_table, compile_table, STAGE_TABLES)        \
    X(COLLECTION_EFFECTS, "effects", "effect", struct effect, compile_effect, STAGE_EFFECTS)       \
    X(COLLECTION_INTERACTABLES, "interactables", "interactable", struct interactable_definition,   \
      compile_interactable, STAGE_INTERACTABLES)                                                   \
    X(COLLECTION_DIALOGUES, "dialogues", "dialogue", struct dialogue_definition, compile_dialogue, \
      STAGE_DIALOGUES)                                                                             \
    X(COLLECTION_LAYOUTS, "layouts", "layout", struct layout, compile_layout, STAGE_LAYOUTS)       \
    X(COLLECTION_SCRIPTS, "scripts", "script", struct script, compile_script, STAGE_SCRIPTS)

enum collection { COLLECTIONS(AS_CONSTANT) COLLECTION_COUNT };
extern const char *const collection_names[COLLECTION_COUNT];
extern const char *const collection_nouns[COLLECTION_COUNT];
extern const enum compile_stage collection_stages[COLLECTION_COUNT];

/* The interactable that items are on the ground. It is built in, unless a pack has its own. */
#define PICKUP_ID "pickup"

/* What every kind of definition starts with. */
struct definition {
    const char *id;
    bool archived; /* Not to be given or placed; what exists of it goes on working. */
    const cJSON *source;
    uint64_t fingerprint; /* json_hash() of `source`. */
};

struct modifier {
    const struct attribute *attribute;
    double amount;
};

struct effect {
    struct definition definition;
    text_list tags;
    LIST(const struct modifier) add, add_max;
    bool show;
    int64_t duration_ms;                           /* 0 until removed. */
    const struct interactor_overrides *interactor; /* Or NULL. */
    const struct placed *player_object; /* What its bearer is to other players, or NULL. */
};

struct item_use {
    bool has_blocked_tags; /* Its own, in place of the interactor's. */
    text_list blocked_tags;
    condition_list usable;
    action_list actions;
    int64_t cooldown_ms;
    bool toggle, consumed;
    struct item_target {
        enum { TARGET_ANY, TARGET_PLAYER, TARGET_OBJECT } kind;
        bool required, has_reach;
        double reach_m;
    } target;
    /* What it asks for, how long it takes and what cancels it, in the form that a use runs on. */
    struct option option;
};

struct section_effect {
    const char *section;
    const struct effect *effect;
};

struct spoil {
    int64_t after_ms;        /* 0 if it keeps. */
    const struct item *into; /* NULL if it is destroyed. */
    action_list actions;
};

struct item {
    struct definition definition;
    const char *name, *type;
    int64_t weight_g;
    double value;
    int stack, charges;
    text_list tags;
    var_list vars; /* In order of name. */
    text_list show;
    section_list sections;
    LIST(const struct section_effect) section_effects;
    struct spoil spoil;
    const struct effect *held_effect, *carried_effect, *active_effect; /* Each may be NULL. */
    const struct item_use *use;                                        /* Or NULL. */
    const struct placed *ground; /* What it is when dropped: a stack of one, at the origin. */
};

struct loot_row {
    struct value weight, count;
    condition_list when;
    const struct item *item; /* At most one of these two. */
    const struct loot_table *table;
    struct trait_settings traits;
    action_list actions;
};

/* How many tables one draw may pass through. */
enum { TABLE_DEPTH_MAX = 8 };

struct loot_table {
    struct definition definition;
    LIST(const struct loot_row) rows;
    int depth; /* Of the longest chain of tables that starts with it; 0 until that is known. */
};

struct choice {
    const char *id, *text;
    condition_list visible;
    struct ask ask;
    action_list actions;
    const struct dialogue_node *next; /* NULL ends the dialogue. */
};

struct dialogue_node {
    const char *id, *text;
    LIST(const struct choice) choices;
};

struct dialogue {
    struct definition definition;
    const struct dialogue_node *start;
    LIST(const struct dialogue_node) nodes;
};

struct script {
    struct definition definition;
    const char *text;
};

struct spawn {
    const char *id;
    struct vec3 pos, look;
};

struct zone {
    const char *id;
    struct body body;
    wiring on;
};

struct layout {
    struct definition definition;
    struct rules rules;
    bool on_demand, entry;
    int64_t expire_ms;
    int max_players;
    double ground_y;
    var_list vars;
    text_list show;
    wiring on;
    LIST(const struct spawn) spawns; /* Never empty: by default one, at ground level. */
    LIST(const struct zone) zones;
    LIST(const struct solid) solids;
    LIST(const struct placed) objects;
    struct map objects_by_id;
    struct grid solid_grid, zone_grid; /* Of struct solid and struct zone. */
    uint64_t solids_fingerprint;
};

typedef LIST(const struct definition *const) definition_list;

struct catalogue {
    int64_t revision;
    const cJSON *pack; /* As authored, archived definitions included. */
    struct rules rules;
    LIST(const struct attribute) attributes; /* `speed` and `max_carry_kg` are always there. */
    const struct attribute *speed, *max_carry_kg;
    section_list sections; /* Never empty. */
    struct section stash;
    text_list show; /* The variables of their own that players are told. */
    var_list vars;  /* What a player's own start as. */
    bool draws;     /* It has a table or a random value. */
    LIST(const struct store_kind) stores;
    struct store_kind mail;
    struct interactable own_options;    /* It has nothing but `rules.options`. */
    const struct placed *player_object; /* What a player is to the others, or NULL. */
    bool has_player_objects;            /* By that, or by an effect. */
    double
        player_radius_m; /* How far the widest of them reaches from its player, seen from above. */
    double effects_near_m; /* The greatest `near_m` that an effect gives, or 0. */
    LIST(const struct encumbrance_tier) encumbrance;
    definition_list definitions[COLLECTION_COUNT]; /* Sorted by id, with the built-in `pickup`. */
    struct map by_id[COLLECTION_COUNT];
    size_t bytes; /* About how much memory it takes, beside `pack`. */
    struct compiled_memory *memory;
};

/* What compiling needs from outside. */
struct compiler_config {
    /* Whether a script's text loads; if not, writes why, with the line. NULL accepts any. */
    bool (*check_script)(const char *text, char *error, size_t error_size);
    size_t bytes_max; /* For the catalogue's `bytes`; 0 for no limit. */
};

/* Takes `pack`, whatever comes of it. NULL if it added to `problems`. */
struct catalogue *catalogue_compile(cJSON *pack, int64_t revision,
                                    const struct compiler_config *options,
                                    struct problems *problems);
void catalogue_free(struct catalogue *catalogue);

/* NULL when there is none. Archived definitions are found too. */
const struct definition *catalogue_find(const struct catalogue *catalogue,
                                        enum collection collection, const char *id);

static inline const struct item *catalogue_item(const struct catalogue *catalogue, const char *id) {
    return (const struct item *)catalogue_find(catalogue, COLLECTION_ITEMS, id);
}

static inline const struct effect *catalogue_effect(const struct catalogue *catalogue,
                                                    const char *id) {
    return (const struct effect *)catalogue_find(catalogue, COLLECTION_EFFECTS, id);
}

static inline const struct layout *catalogue_layout(const struct catalogue *catalogue,
                                                    const char *id) {
    return (const struct layout *)catalogue_find(catalogue, COLLECTION_LAYOUTS, id);
}

const struct attribute *catalogue_attribute(const struct catalogue *catalogue, const char *id);
/* Mail is one too. */
const struct store_kind *catalogue_store(const struct catalogue *catalogue, const char *id);

/* What the parts of the compiler share. Only content/ includes this.
 * The JSON has passed the schema before any part sees it, so they check only what a schema cannot:
 * that names resolve, and that fields agree. Compiled strings point into that JSON. */
#pragma once

#include "base/suggestion.h"
#include "base/text.h"
#include "content/catalogue.h"
#include "json/schema.h"
#include "json/writer.h"

#define UNUSED __attribute__((unused))
/* One of the content schema's definitions, for schema_find(). */
#define CONTENT_SCHEMA(name) "content.schema.json#/$defs/" name

/* What one message to a player may carry of content, which leaves room in a 32 KiB frame. */
enum { MESSAGE_BYTES_MAX = 24 * 1024 };
/* Among more names than this, a misspelt one gets no suggestion: each costs a search of all. */
enum { SUGGESTIONS_SEARCHED_MAX = 2000 };

/* What a catalogue or a snippet owns. Empty when zeroed. */
struct compiled_memory {
    struct arena arena;
    VEC(cJSON *) trees;
    struct map specializations; /* By interactable and params. */
};

/* A tree that is being compiled. A fault names a value in it, and gets its path from a search. */
struct json_origin {
    const cJSON *root;
    const char *name;
    int index; /* Within the list `name`, or -1. */
};

/* A name that means something only in a room. */
struct room_reference {
    enum reference_kind {
        REFERENCE_OBJECT,
        REFERENCE_STATE,
        REFERENCE_CONTAINER,
        REFERENCE_ZONE,
        REFERENCE_SPAWN
    } kind;
    const cJSON *name;           /* NULL for the object in use. */
    const cJSON *parent;         /* The condition, action or place that holds the name. */
    const struct layout *layout; /* Where it must be, if not in the room at hand. */
    struct json_origin origin;
    const struct room_reference *next;
};

/* An interactable with one set of params filled in, and what its objects start from. */
struct specialization {
    struct interactable interactable;
    const cJSON *json;
    const char *props;
    var_list vars;
    wiring on;
    const struct room_reference *references;
    const struct problem *fault;     /* Its first, if it is unfit to place. */
    const struct layout *checked_in; /* The last that its references were checked in. */
};

struct interactable_definition {
    struct definition definition;
    int index;
    struct specialization *with_defaults;
};

struct dialogue_definition {
    struct dialogue dialogue;
    const struct room_reference *references;
};

/* What the request that sets a part off is known to bring to it. */
struct request_scope {
    struct ask ask;
    bool has_store; /* A store is at hand. */
    bool unknown;   /* Any request may set it off, so it is checked as it runs. */
};

/* What holds for the part that is being compiled. */
struct scope {
    struct json_origin origin;
    struct problems *problems;
    /* For what is archived or already standing, which must go on working as best it can: it may
     * name what is archived, and a part with a fault is dropped rather than reported. */
    bool tolerant;
    size_t faults;
    const struct interactable *self; /* The object in use, if that is known. */
    bool no_self;                    /* It is known that there is none. */
    const struct item *item;         /* That of the instance at hand, if that is known. */
    bool may_draw; /* Within an action, whose outcome no prompt or refusal shows. */
    int value_depth;
    struct request_scope request;
    const struct room_reference *references;
};

struct pending_spawn {
    const cJSON *placed;
    struct json_origin origin;
    struct request_scope request;
};

struct compiler {
    const struct catalogue *catalogue;
    struct compiled_memory *memory;
    struct arena *arena;
    struct scope scope;
    VEC(struct pending_spawn) spawns;   /* Checked last, since a thing may spawn its like. */
    size_t values_copied, bytes_copied; /* To fill in params. */
    VEC(const cJSON *) from_params;     /* The strings that took the place of a "$name". */
    struct compiler_config options;
    bool draws;              /* It has met a random value. */
    bool has_player_objects; /* It has met an interactable for players to be. */
    double player_radius_m;
};

/* Fills `list` with what `compile` makes of each element of `array`, if `keep` holds after it. */
#define COMPILE_IF(compiler, list, array, compile, keep)                                           \
    do {                                                                                           \
        const cJSON *array_ = (array);                                                             \
        size_t count_ = 0;                                                                         \
        __typeof__(compile(compiler, array_)) *at_ =                                               \
            arena_alloc((compiler)->arena, sizeof *at_ * (size_t)cJSON_GetArraySize(array_));      \
        JSON_EACH(element_, array_) {                                                              \
            UNUSED size_t faults_ = (compiler)->scope.faults;                                      \
            at_[count_] = compile(compiler, element_);                                             \
            if (keep) count_++;                                                                    \
        }                                                                                          \
        (list).at = at_;                                                                           \
        (list).count = count_;                                                                     \
    } while (0)
#define COMPILE_ALL(compiler, list, array, compile) COMPILE_IF(compiler, list, array, compile, true)
/* For elements that stand alone, so that a tolerant scope can drop one and keep the rest. */
#define COMPILE_VALID(compiler, list, array, compile)                                              \
    COMPILE_IF(compiler, list, array, compile, !compiler_drop_faults(compiler, faults_))

/* Makes `list` the elements of `first`, and then those of `second`. */
#define JOIN_LISTS(compiler, list, first, second)                                                  \
    do {                                                                                           \
        size_t size_ = sizeof *(list).at, first_ = (first).count, second_ = (second).count;        \
        char *at_ = arena_alloc((compiler)->arena, size_ * (first_ + second_));                    \
        if (first_) memcpy(at_, (first).at, size_ *first_);                                        \
        if (second_) memcpy(at_ + size_ * first_, (second).at, size_ * second_);                   \
        (list).at = (void *)at_;                                                                   \
        (list).count = first_ + second_;                                                           \
    } while (0)

/* compiler.c */
void compiled_memory_free(struct compiled_memory *memory);
cJSON *compiler_own(struct compiler *compiler, cJSON *tree);
/* An object with props, params, variables or wiring of its own holds a copy of its interactable's,
 * so a small pack can compile into a large catalogue. Nothing more is copied once it is full. */
size_t compiler_bytes(const struct compiler *compiler);
bool compiler_is_full(const struct compiler *compiler);
/* Counts a copy of the value, and if `deep` of all within it. */
void compiler_count_copy(struct compiler *compiler, const cJSON *value, bool deep);
/* Starts a scope that reports to the same problems. */
void compiler_enter(struct compiler *compiler, struct json_origin origin, bool tolerant);
PRINTF_LIKE(3)
void compiler_fault(struct compiler *compiler, const cJSON *at, const char *format, ...);
/* In a tolerant scope, takes back the faults since there were `before`; true if there were any. */
bool compiler_drop_faults(struct compiler *compiler, size_t before);
/* The path of the value `at`, such as items[3].use. */
const char *origin_path(struct arena *arena, struct json_origin origin, const cJSON *at);

enum archived { ARCHIVED_REFUSED, ARCHIVED_ALLOWED };
/* The definition that `name` names. NULL if `name` is, or after a fault. */
const void *compiler_find(struct compiler *compiler, enum collection collection, const cJSON *name,
                          enum archived archived);
const struct attribute *compiler_find_attribute(struct compiler *compiler, const char *id,
                                                const cJSON *at);
/* Faults unless `name` is among `names`, which are those of `owner`'s `noun`s. */
bool compiler_check_listed(struct compiler *compiler, const cJSON *name, text_list names,
                           const char *noun, const char *owner);
/* Faults for each element whose id an earlier one has. */
void compiler_check_unique(struct compiler *compiler, const cJSON *array);
/* Faults unless `json` has exactly one of the two fields. */
void compiler_check_either(struct compiler *compiler, const cJSON *json, const char *one,
                           const char *other);

text_list compile_texts(struct compiler *compiler, const cJSON *array);
/* Compact text, or NULL for NULL. */
const char *compile_json(struct compiler *compiler, const cJSON *value);
/* The same for free JSON that players are sent, which must fit in a frame. */
const char *compile_client_json(struct compiler *compiler, const cJSON *value);
bool compiler_check_client_json(struct compiler *compiler, const cJSON *value);
/* The position of the member's text among `names`. */
int compile_word(const cJSON *json, const char *key, const char *const *names, size_t count,
                 int otherwise);
#define COMPILE_WORD(json, key, names, otherwise)                                                  \
    compile_word(json, key, names, COUNT_OF(names), otherwise)
/* SHAPE_NONE for NULL. */
struct shape compile_shape(const cJSON *json);
struct frame compile_frame(const cJSON *json);
/* The `default` of a property of a CONTENT_SCHEMA(). */
const cJSON *compile_default(const char *schema, const char *property);

/* The function that each row of COLLECTIONS names. The definition's id and source are set. */
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot be parenthesised.
#define AS_PROTOTYPE(constant, name, noun, type, compile, stage)                                   \
    void compile(struct compiler *, type *);
// NOLINTEND(bugprone-macro-parentheses)
COLLECTIONS(AS_PROTOTYPE)

/* values.c */
enum who compile_who(const cJSON *json);
/* NULL for NULL. */
const struct value *compile_optional_value(struct compiler *compiler, const cJSON *json);
struct value compile_value(struct compiler *compiler, const cJSON *json);
struct quantity compile_quantity(struct compiler *compiler, const cJSON *json);
/* From the members `item`, `tag`, `instance` and `where`. */
struct item_filter compile_filter(struct compiler *compiler, const cJSON *json);
/* For NULL it is `carried`. */
struct place compile_place(struct compiler *compiler, const cJSON *json);
/* The same, for where items are looked for. */
struct place compile_source(struct compiler *compiler, const cJSON *json);

/* ask.c */
/* From the member `ask`. It becomes that of the scope. */
struct ask compile_ask(struct compiler *compiler, const cJSON *json);
/* The param that `name` names, for where a position belongs or else for a value. */
const char *compile_param(struct compiler *compiler, const cJSON *name, bool as_pos);
/* The param that the member `pos` names, or NULL if that is not one. */
const char *compile_pos_param(struct compiler *compiler, const cJSON *json);

/* stores.c */
/* Without the conditions and wiring of their sections, which the second adds. */
void compile_stores(struct compiler *compiler, struct catalogue *catalogue, const cJSON *rules);
void compile_store_behaviour(struct compiler *compiler, struct catalogue *catalogue,
                             const cJSON *rules);
/* From the members `store` and `key`. */
struct store_ref compile_store_ref(struct compiler *compiler, const cJSON *json);

/* vars.c */
/* `base` with the members of `json` laid over it, in order of name. */
var_list compile_vars(struct compiler *compiler, var_list base, const cJSON *json);
/* Faults unless the item declares the variable. */
void compiler_check_item_var(struct compiler *compiler, const struct item *item, const char *name,
                             const cJSON *at);
/* Of new units, from the member `count`. */
struct value compile_count(struct compiler *compiler, const cJSON *json);
/* From the members `charges` and `vars`. `item` may be NULL, after a fault. */
struct trait_settings compile_traits(struct compiler *compiler, const struct item *item,
                                     const cJSON *json);
/* Shares the `vars` of a placed object out between it and the stack that it is, if any. */
void compile_placed_vars(struct compiler *compiler, struct placed *placed, const cJSON *json);

/* sections.c */
/* From the member `sections` or `slots`, and without their conditions and wiring. */
section_list compile_sections(struct compiler *compiler, const cJSON *json);
/* Adds those. It is apart, since they may look inside other definitions. */
void compile_section_behaviour(struct compiler *compiler, section_list sections, const cJSON *json);
/* The section called `id`, or a fault and NULL. */
const struct section *compiler_find_section(struct compiler *compiler, section_list sections,
                                            const char *id, const cJSON *at);

/* conditions.c */
condition_list compile_conditions(struct compiler *compiler, const cJSON *array);
struct script_ref compile_script_ref(struct compiler *compiler, const cJSON *json);

/* actions.c */
action_list compile_actions(struct compiler *compiler, const cJSON *array);
wiring compile_wiring(struct compiler *compiler, const cJSON *on);

/* rules.c */
void compile_game_rules(struct compiler *compiler, struct catalogue *catalogue);
/* Of attributes and sections, and what players are and can do. It is apart, since it may name any
 * definition. */
void compile_rules_wiring(struct compiler *compiler, struct catalogue *catalogue);
struct rules compile_layout_rules(struct compiler *compiler, const cJSON *json);
const struct interactor_overrides *compile_overrides(struct compiler *compiler, const cJSON *json);

/* items.c */
/* Apart from compile_item(), since it looks inside interactables. */
void compile_item_behaviour(struct compiler *compiler, struct item *item);
void compile_effect_behaviour(struct compiler *compiler, struct effect *effect);

/* options.c */
/* From the member `cancel_on`. */
unsigned compile_interrupts(const cJSON *json);
option_list compile_options(struct compiler *compiler, const cJSON *array);
/* Those of `array`, in their places among `base`. */
option_list compile_more_options(struct compiler *compiler, option_list base, const cJSON *array);

/* params.c */
bool params_is_mention(const cJSON *value);
/* The interactable's source with each "$name" replaced, or NULL after a fault. */
const cJSON *params_fill_in(struct compiler *compiler, const cJSON *source, const cJSON *params);

/* interactable.c */
/* With the params `inherited`, which were checked elsewhere, and then `own` laid over its defaults.
 * Either may be NULL. After a fault, it has its defaults. */
const struct specialization *compiler_specialize(struct compiler *compiler,
                                                 const struct interactable_definition *definition,
                                                 const cJSON *inherited, const cJSON *own);
/* `base`, then the entries of `on`, which are about the object in use. */
wiring compile_object_wiring(struct compiler *compiler, wiring base, const cJSON *on);

/* layouts/contents.c */
/* What the holder of those sections starts with. `depth` is how many instances that is inside,
 * itself included. */
contents_list compile_contents(struct compiler *compiler, section_list sections, const char *holder,
                               const cJSON *array, int depth);
/* From the member `contents`, for a stack whose item and count are known. */
void compile_bag_contents(struct compiler *compiler, struct stack *bag, const cJSON *json,
                          int depth);

/* layouts/placed.c */
/* Its `interactable` is NULL if there is nothing to make it from. */
struct placed compile_placed(struct compiler *compiler, const cJSON *json);
struct placed compile_ground(struct compiler *compiler, const struct item *item);
/* What a player is, as the interactable that `name` names. NULL if `name` is, or after a fault. */
const struct placed *compile_player_object(struct compiler *compiler, const cJSON *name);

/* Checks each pending spawn, and returns what they make, for VEC_FREE(). Their references are left
 * in the scope. */
typedef VEC(struct placed) placed_vec;
placed_vec compile_spawned(struct compiler *compiler);

/* layouts/room_references.c */
/* Notes that the member `key` of `parent` names something in a room, and returns that name. */
const char *room_reference_add(struct compiler *compiler, enum reference_kind kind,
                               const cJSON *parent, const char *key);
void room_reference_add_spawn(struct compiler *compiler, const cJSON *parent,
                              const struct layout *layout);
/* Takes on the references of a dialogue that the object in use opens. */
void room_references_inherit(struct compiler *compiler, const struct room_reference *references);

/* References to resolve once every layout is compiled: in `layout` or, if that is NULL, in any. */
struct reference_group {
    const struct room_reference *references;
    const struct layout *layout;
    struct json_origin origin; /* The layout's. */
};
typedef VEC(struct reference_group) reference_groups;
/* What is `spawned` may be in any room. */
void room_references_check(struct compiler *compiler, reference_groups groups, placed_vec spawned);

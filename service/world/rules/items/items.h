/* The rules about items: finding them, what fits where, and all that can happen to an instance. */
#pragma once

#include "world/rules/rules.h"

/* ---- instances.c ---- */
/* Units stack only if their keys are equal. */
struct stack_key {
    const struct item *item;
    struct traits traits;
};

/* For new units of the item. It refuses if a value cannot be worked out, and leaves the default. */
bool stack_key_make(const struct context *context, const struct item *item,
                    const struct trait_settings *settings, struct stack_key *key);
bool stack_key_matches(const struct instance *instance, const struct stack_key *key);

struct instance *instance_create(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to);
/* The same, in place of the destroyed instance `original`. */
struct instance *instance_remake(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to, const char *original);
/* What is inside it goes along. */
void instance_move(const struct context *context, struct instance *instance, struct slot to);
/* `count` is less than the whole. The part has `key`, whose traits may differ from the rest's. */
struct instance *instance_split(const struct context *context, struct instance *instance, int count,
                                const struct stack_key *key, struct slot to);
void instance_merge(const struct context *context, struct instance *instance, int count,
                    struct instance *into);
/* What is inside it is destroyed too. */
void instance_destroy(const struct context *context, struct instance *instance, int count);
void instance_set_traits(const struct context *context, struct instance *instance,
                         struct traits traits);

/* All that a player, an object or a store holds. */
void instances_destroy_all(const struct context *context, struct entity *owner);

/* ---- search.c ---- */
typedef VEC(struct instance *) instance_vec;

enum search_purpose {
    SEARCH_TO_READ, /* Every stack that matches, however deep. */
    SEARCH_TO_MOVE, /* Not those inside one that matches, which go with it. */
    SEARCH_TO_TAKE, /* The same, and it passes over a bag that is not empty, unless named by its id.
                     */
};

/* Appends to `found`, which the caller frees. It refuses if the place is not here. */
bool stacks_find(const struct context *context, const struct place *in,
                 const struct item_filter *filter, enum search_purpose purpose,
                 instance_vec *found);
/* How many units or, for `worth`, the sum of their values. */
bool stacks_total(const struct context *context, const struct place *in,
                  const struct item_filter *filter, bool worth, double *total);
/* Whether a count of them could tell a player what is in a closed container, or in a variable. */
bool stacks_may_be_secret(const struct place *in, const struct item_filter *filter);
/* Among all that the player and the object at hand hold, or NULL. */
struct instance *stacks_find_by_id(const struct context *context, const char *id);

/* A struct place, with its names looked up. The slot may leave out its section and index. On the
 * ground it has no owner, since each stack becomes a new object at `pos`. */
struct resolved_place {
    struct slot slot;
    struct vec3 pos;
};

/* It refuses if the place names something that is not here. */
bool place_resolve(const struct context *context, const struct place *place,
                   struct resolved_place *to);

/* ---- stores.c ---- */
/* It refuses and returns NULL if there is none, or it is not in memory. */
struct shared_store *store_resolve(const struct context *context, const struct store_ref *ref);
/* Whose share of the mailbox what arrives takes up. NULL for its owner, a host or an admin. */
const char *mail_sender(const struct context *context, const struct holder *mailbox);
/* Whether they may fill one more of its slots. */
bool mail_has_share(const struct context *context, const struct holder *mailbox, int slots);

/* ---- admission.c ---- */
/* Units on their way somewhere. */
struct units {
    struct instance *instance; /* NULL for units that are yet to be made. */
    struct stack_key key;
    int count;               /* How many are left to place. */
    struct instance *placed; /* The stack that the last of them to be placed are in, or NULL. */
};

static inline struct units units_of(struct instance *instance, int count) {
    return (struct units){instance, {instance->now.item, instance->now.traits}, count};
}

/* Units that are about to leave, and so take up no room: two full inventories can trade. */
struct departures {
    LIST(struct units) units; /* Each counts down as it goes. */
};

/* Whether all of the stack is to go, or a bag that it is in. */
bool admission_is_departing(const struct context *context, const struct instance *instance);

/* How many of the units may enter `section`, which is the holder's or NULL, whatever slots it has
 * free. For fewer than all, it says why in the context's refusal. `leaving` goes the other way in a
 * swap, or is NULL. */
int admission_count(const struct context *context, const struct holder *holder,
                    const struct section *section, const struct units *units,
                    struct instance *leaving);
/* Whether `can_take` lets a player move them out of each section that they would leave on their way
 * to `to`, which is NULL for the ground. It refuses if not. */
bool admission_lets_out(const struct context *context, const struct units *units,
                        const struct holder *to);
bool admission_refuse_no_room(const struct context *context, const struct item *item, int count);
/* Puts off `taken` and `put` wiring for units that went from one section to another. Either holder
 * may be the void or the ground. */
void admission_note_move(const struct context *context, const struct holder *from,
                         const struct holder *to, struct instance *instance, int count);

/* ---- placement.c ---- */
/* Places as many as fit, and counts the units down. */
void placement_put(const struct context *context, struct units *units,
                   const struct resolved_place *to);
/* The first free slot of the holder, or of a bag that is carried there, that takes all the units as
 * one stack. False if there is none. */
bool placement_find_free(const struct context *context, const struct units *units,
                         struct holder holder, struct slot *slot);
/* Lays one stack down as an object, or refuses and returns NULL. */
struct object *placement_drop(const struct context *context, struct units *units, struct vec3 pos);
/* Refuses, for units that are left over. */
bool placement_refuse(const struct context *context, const struct units *units,
                      const struct resolved_place *to);
/* Gives one unit other traits. Unless it is alone, it leaves its stack for the nearest place that
 * has room. Returns the stack that it is then in, or refuses and returns NULL. */
struct instance *placement_alter_unit(const struct context *context, struct instance *instance,
                                      struct traits traits);
/* Destroys units, and puts off their section's `taken` wiring. */
void placement_destroy(const struct context *context, struct instance *instance, int count);

/* Whether a refusal says only that items did not fit where they were sent. */
static inline bool reason_is_misfit(enum reason reason) {
    return reason == REASON_NO_ROOM || reason == REASON_WRONG_SECTION ||
           reason == REASON_CONDITION_FAILED || reason == REASON_TOO_DEEP;
}

/* ---- item_actions.c ---- */
bool action_give(struct context *context, const struct action *action);
bool action_take(struct context *context, const struct action *action);
bool action_move_items(struct context *context, const struct action *action);

/* ---- item_vars.c ---- */
/* The instances that a quantity with the scope `item` may mean, in order. The caller frees them. */
bool item_var_candidates(const struct context *context, const struct quantity *quantity,
                         instance_vec *found);
struct scalar item_var_read(const struct context *context, const struct instance *instance,
                            const char *name);
/* Whether a player may be told its numbers. */
bool item_var_is_shown(const struct instance *instance, const char *name);
bool item_var_adjust(struct context *context, const struct action *action, struct scalar amount);

/* ---- spoilage.c ---- */
/* Does all that its deadline, and then those of what it turns into, have come due for. */
void spoilage_run(struct world *world, struct instance *instance);
/* Starts or stops its clock, if an edit has made its item spoil or keep. */
void spoilage_reconcile(struct world *world, struct instance *instance);

#include "simulator/model/holdings.h"

#include "base/map.h"
#include "base/text.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/run.h"

/* How many others an instance may be inside. */
enum { DEPTH_MAX = 4 };

struct holder {
    struct key key;
    stack_list stacks;
};

struct stack {
    struct instance_record record;
    struct holder *holder, *inside;
    void *vars;
};

static struct map stacks, holders;

static struct key holder_key(enum place_type type, const char *owner, const char *object) {
    return KEY(place_type_names[type], owner, object);
}

static struct holder *holder_named(struct key key) {
    struct holder *holder = map_get(&holders, key.text);
    if (holder) return holder;
    holder = mem_alloc(sizeof *holder);
    holder->key = key;
    map_put(&holders, holder->key.text, holder);
    return holder;
}

static struct holder *holder_at(const struct location *at) {
    if (at->type == PLACE_ITEM) return holder_named(holder_key(at->type, at->instance, NULL));
    return holder_named(holder_key(at->type,
                                   at->store    ? at->store
                                   : at->player ? at->player
                                                : at->room,
                                   at->object));
}

#define TEXTS_OF(record)                                                                           \
    {                                                                                              \
        &(record).id, &(record).item, &(record).location.player, &(record).location.section,       \
            &(record).location.room, &(record).location.object, &(record).location.instance,       \
            &(record).location.store                                                               \
    }

static void stack_free(struct stack *stack) {
    const char **texts[] = TEXTS_OF(stack->record);
    for (size_t i = 0; i < COUNT_OF(texts); i++) free((void *)*texts[i]);
    free(stack->vars);
    free(stack);
}

void holdings_enter(const struct instance_record *instance, bool exists) {
    struct stack *stack = map_remove(&stacks, instance->id);
    if (stack) {
        VEC_DISCARD(stack->holder->stacks, &stack->record);
        stack_free(stack);
    }
    if (!exists) return;
    stack = mem_alloc(sizeof *stack);
    *stack = (struct stack){*instance, holder_at(&instance->location),
                            holder_named(holder_key(PLACE_ITEM, instance->id, NULL)),
                            mem_alloc(vars_size(instance->traits.vars) + 1)};
    const char **texts[] = TEXTS_OF(stack->record);
    for (size_t i = 0; i < COUNT_OF(texts); i++) *texts[i] = mem_text(*texts[i]);
    stack->record.traits.vars = vars_copy_to(stack->vars, instance->traits.vars);
    map_put(&stacks, stack->record.id, stack);
    VEC_PUSH(stack->holder->stacks, &stack->record);
}

void holdings_clear(void) {
    MAP_EACH(struct stack, stack, &stacks) stack_free(stack);
    MAP_EACH(struct holder, holder, &holders) {
        VEC_FREE(holder->stacks);
        free(holder);
    }
    map_free(&stacks);
    map_free(&holders);
}

const struct instance_record *holdings_find(const char *id) {
    const struct stack *stack = map_get(&stacks, id);
    return stack ? &stack->record : NULL;
}

const stack_list *holdings_in(enum place_type type, const char *owner, const char *object) {
    static const stack_list none;
    const struct holder *holder = map_get(&holders, holder_key(type, owner, object).text);
    return holder ? &holder->stacks : &none;
}

const stack_list *holdings_inside(const struct instance_record *bag) {
    return &CONTAINER_OF(bag, const struct stack, record)->inside->stacks;
}

const stack_list *holdings_beside(const struct instance_record *instance) {
    return &CONTAINER_OF(instance, const struct stack, record)->holder->stacks;
}

const struct instance_record *holdings_bag_of(const struct instance_record *instance) {
    return instance->location.type == PLACE_ITEM ? holdings_find(instance->location.instance)
                                                 : NULL;
}

static void check_inside(const struct instance_record *bag, int depth) {
    const stack_list *contents = holdings_inside(bag);
    if (!contents->count) return;
    REQUIRE(depth < DEPTH_MAX, NESTED_SOUNDLY, "What is in %s is too deep.", bag->id);
    REQUIRE(bag->count == 1, NESTED_SOUNDLY, "%d of %s share their contents.", bag->count, bag->id);
    if (depth + 1 == DEPTH_MAX) coverage_count(CASE_NESTED_FULLY);
    EACH(const struct instance_record *const, it, *contents) {
        const struct location *at = &(*it)->location;
        REQUIRE(text_equal(at->player, bag->location.player) &&
                    text_equal(at->room, bag->location.room) &&
                    text_equal(at->store, bag->location.store),
                ONE_PLACE, "%s is in %s, and is saved with another player, room or store.",
                (*it)->id, bag->id);
        check_inside(*it, depth + 1);
    }
}

void holdings_check(const char *id) {
    const struct instance_record *outer = holdings_find(id);
    if (!outer) {
        REQUIRE(!holdings_in(PLACE_ITEM, id, NULL)->count, ONE_PLACE,
                "%s has gone, with an instance in it.", id);
        return;
    }
    for (int depth = 0; outer->location.type == PLACE_ITEM; depth++) {
        REQUIRE(depth < DEPTH_MAX, NESTED_SOUNDLY, "%s is inside itself, or too deep.", id);
        outer = holdings_bag_of(outer);
        REQUIRE(outer, ONE_PLACE, "%s is inside what is not there.", id);
    }
    check_inside(outer, 0);
}

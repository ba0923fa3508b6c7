/* Drawing from tables. random.c says where the draws come from, and why none can be refused. */
#include "world/rules/items/items.h"

struct drawn_row {
    const struct loot_table *table;
    size_t index;
};

struct roll {
    struct action action;        /* With its overflow filled in. */
    VEC(struct drawn_row) drawn; /* With `unique`. */
};

/* A row whose weight or conditions cannot be worked out has none. */
static double weight_of(const struct context *context, const struct loot_row *row) {
    double weight;
    bool drawable = conditions_pass(context, row->when, &(struct evaluation){0}) &&
                    value_number(context, &row->weight, &weight);
    return drawable ? fmax(weight, 0) : 0;
}

/* NULL if no row has any weight. */
static const struct loot_row *pick_row(const struct context *context, struct roll *roll,
                                       const struct loot_table *table) {
    VEC(double) weights = {0};
    EACH(const struct loot_row, row, table->rows) VEC_PUSH(weights, weight_of(context, row));
    EACH(const struct drawn_row, drawn, roll->drawn)
        if (drawn->table == table && drawn->index < weights.count) weights.at[drawn->index] = 0;
    double total = 0, end = 0;
    EACH(const double, weight, weights) total += *weight;
    double point = total > 0 ? random_fraction(context) * total : 0;
    size_t index = 0;
    while (index < weights.count && point >= (end += weights.at[index])) index++;
    VEC_FREE(weights);
    if (index == table->rows.count) return NULL;
    if (roll->action.unique) VEC_PUSH(roll->drawn, (struct drawn_row){table, index});
    return &table->rows.at[index];
}

static bool draw(const struct context *outer, struct roll *roll, const struct loot_table *table,
                 int times);

/* As a `give`, so that its items overflow and fire wiring as any others do. */
static bool give_row(const struct context *context, const struct roll *roll,
                     const struct loot_row *row) {
    struct action give = {.type = ACTION_GIVE,
                          .item = row->item,
                          .traits = row->traits,
                          .count = row->count,
                          .to = roll->action.to,
                          .overflow = roll->action.overflow};
    return actions_apply(context, (action_list){&give, 1});
}

static bool apply_row(const struct context *context, struct roll *roll,
                      const struct loot_row *row) {
    int times;
    if (row->item && !give_row(context, roll, row)) return false;
    if (row->table && value_count(context, &row->count, &times) &&
        !draw(context, roll, row->table, MIN(times, ROLL_TIMES_MAX)))
        return false;
    return actions_apply(context, row->actions);
}

/* A row applies whole or not at all. One that cannot is a blank, and its draw is still used up. */
static bool apply_or_leave_out(const struct context *context, struct roll *roll,
                               const struct loot_row *row) {
    struct savepoint savepoint = journal_savepoint(context->world);
    if (apply_row(context, roll, row)) return true;
    if (context->mode != APPLY_FOR_DRAW) return false;
    journal_roll_back(context->world, savepoint);
    context_fault(context, "A row drawn from '%s' was left out: %s", context->table->definition.id,
                  context->refusal->message);
    return true;
}

static bool draw(const struct context *outer, struct roll *roll, const struct loot_table *table,
                 int times) {
    struct context context = *outer;
    context.depth++;
    if (!actions_within_depth(&context)) return false;
    for (int i = 0; i < times; i++) {
        const struct loot_row *row = pick_row(&context, roll, table);
        if (!row) break;
        if (!actions_count_step(&context) || !apply_or_leave_out(&context, roll, row)) return false;
    }
    return true;
}

/* All that a refusal may depend on. */
static bool can_deliver(const struct context *context, const struct action *action) {
    struct resolved_place place;
    if (!place_resolve(context, &action->to, &place)) return false;
    /* As for a `give`, an overflow that is not there matters only if something overflows. */
    return action->overflow.type != PLACE_GROUND || !context->room ||
           quota_allows_adding(context, QUOTA_OBJECTS);
}

bool action_roll(struct context *outer, const struct action *action) {
    struct roll roll = {*action};
    if (!action->overflow.given)
        roll.action.overflow =
            (struct place){outer->room ? PLACE_GROUND : PLACE_STASH, NO_SLOT, true};
    int64_t times;
    if (!value_whole(outer, &action->times, "The number of draws", 0, ROLL_TIMES_MAX, &times))
        return false;
    if (!times) return true;
    if (!can_deliver(outer, &roll.action)) return false;

    struct context context = *outer;
    if (!context.table) context.table = action->table;
    if (!random_may_draw(&context)) return true;
    if (random_loot_is_in_the_way(&context)) roll.action.to = OVERFLOW_TO_GROUND;
    if (context.room) context.mode = APPLY_FOR_DRAW; /* Even within a death's wiring. */
    bool ok = draw(&context, &roll, action->table, (int)times);
    VEC_FREE(roll.drawn);
    return ok;
}

/* Drawing from tables. random.c says where the draws come from, and why none can be refused. */
#include "world/rules/items/items.h"

struct roll {
    struct action action;               /* With its overflow filled in. */
    VEC(const struct loot_row *) drawn; /* With `unique`. */
};

static bool was_drawn(const struct roll *roll, const struct loot_row *row) {
    EACH(const struct loot_row *const, drawn, roll->drawn)
        if (*drawn == row) return true;
    return false;
}

/* A row whose weight or conditions cannot be worked out has none. */
static double weight_of(const struct context *context, const struct roll *roll,
                        const struct loot_row *row) {
    double weight;
    bool drawable = !was_drawn(roll, row) &&
                    conditions_pass(context, row->when, &(struct evaluation){0}) &&
                    value_number(context, &row->weight, &weight);
    return drawable ? fmax(weight, 0) : 0;
}

/* NULL if no row has any weight. */
static const struct loot_row *pick_row(const struct context *context, const struct roll *roll,
                                       const struct loot_table *table) {
    VEC(double) ends = {0};
    double total = 0;
    EACH(const struct loot_row, row, table->rows) {
        total += weight_of(context, roll, row);
        VEC_PUSH(ends, total);
    }
    const struct loot_row *picked = NULL;
    double point = total > 0 ? random_fraction(context) * total : 0;
    for (size_t i = 0; i < ends.count && !picked; i++)
        if (point < ends.at[i]) picked = &table->rows.at[i];
    VEC_FREE(ends);
    return picked;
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
    if (roll->action.unique) VEC_PUSH(roll->drawn, row);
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
    if (context->mode != APPLY_WITHIN_DRAW) return false;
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
    if (!random_may_draw(outer)) return true;

    struct context context = *outer;
    if (!context.table) context.table = action->table;
    if (context.room) context.mode = APPLY_WITHIN_DRAW; /* Even within a death's wiring. */
    bool ok = draw(&context, &roll, action->table, (int)times);
    VEC_FREE(roll.drawn);
    return ok;
}

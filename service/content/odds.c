/* The tables are read once into a graph. A row that draws once from another table only passes its
 * share on, so such rows are followed from the top, and each table is visited once. A row that
 * draws several times needs the other table's own odds, which are worked out once and kept. */
#include "content/odds.h"

#include "base/text.h"
#include "content/amount.h"

#include <math.h>

enum {
    DRAWS_MAX = 1000,
    NESTED_MAX = 8, /* The top table counts. */
    /* What things cost, in steps of about a nanosecond. The last also bounds the memory kept. */
    STEPS_FOR_ROW = 4,
    STEPS_FOR_SEARCH = 100,
    STEPS_FOR_KEEPING = 100,
};

struct yield {
    double chance, expected;
};

/* An item, and its running totals in the row and in the table that are being added up. */
struct tally {
    const char *item;
    struct yield in_row, in_table;
};
typedef VEC(struct tally *) tally_vec;

/* Something that a row gives: some of an item, or else draws from a table. */
struct part {
    struct tally *tally;
    struct yield yield;
    struct node *table;
    struct amount draws;
};

struct row {
    double share;
    LIST(struct part) parts;
};

struct known {
    struct tally *tally;
    struct yield yield;
};

struct node {
    const char *id;
    LIST(struct row) rows;
    bool reading, solved;
    int nested; /* How many levels of tables are below it. */
    LIST(struct known) odds;
    const struct node *listed_for; /* The table whose solving last came through it. */
    double reached;                /* The chance that a draw from that one does. */
};
typedef VEC(struct node *) node_vec;

struct solver {
    const struct catalogue *catalogue;
    const cJSON *top;
    struct problems *problems;
    bool exact, failed;
    int64_t steps;
    struct map nodes, tallies;
    VEC(const char *) trail; /* The tables that are being read, from the top. */
    const cJSON *entry;      /* The name, in the top table, that leads to the second of them. */
    tally_vec in_row, in_table;
    struct arena arena;
};

/* ---- Reading ---- */

/* Only the first is told, at the place in the top table that leads to it. */
static void fault(struct solver *solver, const char *message) {
    if (solver->failed) return;
    solver->failed = true;
    struct buffer path = {0};
    if (solver->entry) path_add_route(&path, solver->top, solver->entry);
    problems_add(solver->problems, buffer_text(&path), "%s", message);
    buffer_free(&path);
}

static void fault_along_trail(struct solver *solver, const char *message, const char *last) {
    const char *trail = "";
    EACH(const char *, id, solver->trail)
        trail = arena_format(&solver->arena, "%s%s → ", trail, *id);
    fault(solver, arena_format(&solver->arena, "%s: %s%s.", message, trail, last));
}

static struct node *read_table(struct solver *solver, const cJSON *json);

/* NULL after a fault. */
static struct node *nested_table(struct solver *solver, const cJSON *name) {
    const char *id = name->valuestring;
    size_t depth = solver->trail.count;
    if (depth == 1) solver->entry = name;
    struct node *node = map_get(&solver->nodes, id);
    const struct definition *saved = catalogue_find(solver->catalogue, COLLECTION_TABLES, id);
    if (node && node->reading)
        fault_along_trail(solver, "A table cannot lead back to itself", id);
    else if (!node && !saved)
        fault(solver, arena_format(&solver->arena, "There is no table \"%s\".", id));
    else if (depth + (size_t)(node ? node->nested : 0) >= NESTED_MAX)
        fault_along_trail(
            solver, arena_format(&solver->arena, "Tables nest at most %d deep", NESTED_MAX), id);
    else if (!node)
        node = read_table(solver, saved->source);
    return solver->failed ? NULL : node;
}

static struct amount read_amount(struct solver *solver, const cJSON *json, const char *key) {
    return amount_read(solver->catalogue, json_get(json, key), 1, &solver->exact);
}

static struct tally *tally_of(struct solver *solver, const char *item) {
    struct tally *tally = map_get(&solver->tallies, item);
    if (tally) return tally;
    tally = ARENA_NEW(&solver->arena, struct tally, 1);
    tally->item = item;
    map_put(&solver->tallies, item, tally);
    return tally;
}

/* `json` is a row, a `give` or a `roll`. */
static void read_part(struct solver *solver, struct node *node, struct row *row, const cJSON *json,
                      const char *count_key) {
    const char *item = json_text(json, "item", NULL);
    const cJSON *name = json_get(json, "table");
    if (!item && !name) return;
    struct amount count = read_amount(solver, json, count_key);
    if (item && name) {
        if (solver->trail.count == 1) solver->entry = name;
        fault(solver, "A row gives an item or a table, not both.");
    } else if (item) {
        row->parts.at[row->parts.count++] =
            (struct part){.tally = tally_of(solver, item),
                          .yield = {amount_chance(count, 1), amount_mean_count(count)}};
    } else {
        struct node *table = nested_table(solver, name);
        if (!table) return;
        node->nested = MAX(node->nested, table->nested + 1);
        row->parts.at[row->parts.count++] = (struct part){.table = table, .draws = count};
    }
}

static bool may_make_items(const cJSON *actions) {
    static const char *const makers[] = {"give", "roll", "spawn", "script"};
    JSON_EACH(action, actions)
        if (text_index(makers, COUNT_OF(makers), json_text(action, "type", "")) >= 0 ||
            may_make_items(json_get(action, "actions")))
            return true;
    return false;
}

static void read_row(struct solver *solver, struct node *node, struct row *row, const cJSON *json) {
    const cJSON *actions = json_get(json, "actions");
    if (cJSON_IsObject(json_get(json, "weight")) || json_first(json_get(json, "when")) ||
        may_make_items(actions))
        solver->exact = false;
    row->share = fmax(0, amount_mean(read_amount(solver, json, "weight")));
    row->parts.at = ARENA_NEW(&solver->arena, struct part, 1 + (size_t)cJSON_GetArraySize(actions));
    read_part(solver, node, row, json, "count");
    JSON_EACH(action, actions) {
        const char *type = json_text(action, "type", NULL);
        if (text_equal(type, "give")) read_part(solver, node, row, action, "count");
        if (text_equal(type, "roll")) read_part(solver, node, row, action, "times");
    }
}

static struct node *read_table(struct solver *solver, const cJSON *json) {
    const cJSON *rows = json_get(json, "rows");
    struct node *node = ARENA_NEW(&solver->arena, struct node, 1);
    node->id = json_text(json, "id", "");
    node->rows.at = ARENA_NEW(&solver->arena, struct row, (size_t)cJSON_GetArraySize(rows));
    map_put(&solver->nodes, node->id, node);

    node->reading = true;
    VEC_PUSH(solver->trail, node->id);
    double total = 0;
    JSON_EACH(row, rows) {
        if (solver->failed) break;
        struct row *read = &node->rows.at[node->rows.count];
        *read = (struct row){0};
        read_row(solver, node, read, row);
        total += read->share;
        if (read->share > 0 && read->parts.count) node->rows.count++;
    }
    solver->trail.count--;
    node->reading = false;
    EACH(struct row, row, node->rows) row->share /= total;
    return node;
}

/* ---- Solving ---- */

static bool spend(struct solver *solver, size_t steps) {
    solver->steps += (int64_t)steps;
    if (solver->steps <= ODDS_STEPS_MAX) return true;
    solver->entry = NULL;
    fault(solver, "These odds would take too long to work out: too many rows draw several times "
                  "from tables of many items.");
    return false;
}

/* The table that the row draws from exactly once, if that is all that it does. */
static struct node *passed_to(const struct row *row) {
    const struct part *part = row->parts.at;
    bool once = row->parts.count == 1 && part->table && part->draws.low == part->draws.high &&
                amount_highest_count(part->draws) == 1;
    return once ? part->table : NULL;
}

/* Lists the tables that single draws lead to, each after all that it leads to itself. */
static void list_passed(struct solver *solver, const struct node *top, struct node *node,
                        node_vec *order) {
    if (node->listed_for == top || !spend(solver, STEPS_FOR_ROW * (node->rows.count + 1))) return;
    node->listed_for = top;
    EACH(const struct row, row, node->rows)
        if (passed_to(row)) list_passed(solver, top, passed_to(row), order);
    VEC_PUSH(*order, node);
}

/* The parts of a row are independent of one another. */
static void add_to_row(struct solver *solver, struct tally *tally, struct yield yield) {
    if (!(yield.chance > 0)) return;
    if (tally->in_row.chance == 0) VEC_PUSH(solver->in_row, tally);
    tally->in_row.chance += yield.chance * (1 - tally->in_row.chance);
    tally->in_row.expected += yield.expected;
}

/* An item first comes at a draw if that draw is made, and all before it missed. Summing these keeps
 * the digits of a tiny chance, which 1 - (1 - p)^n would lose. */
static void add_draws(struct solver *solver, const struct part *part) {
    size_t most = MIN((size_t)amount_highest_count(part->draws), DRAWS_MAX);
    size_t items = part->table->odds.count;
    if (!spend(solver, most * (items + STEPS_FOR_SEARCH) + items * STEPS_FOR_ROW)) return;
    double made[DRAWS_MAX], draws = 0;
    for (size_t i = 0; i < most; i++) draws += made[i] = amount_chance(part->draws, (int)i + 1);
    EACH(const struct known, known, part->table->odds) {
        double miss = 1 - known->yield.chance, tries = 0;
        for (size_t i = most; i-- > 0;) tries = tries * miss + made[i];
        add_to_row(solver, known->tally,
                   (struct yield){known->yield.chance * tries, known->yield.expected * draws});
    }
}

/* The rows of a table exclude one another. */
static void add_row(struct solver *solver, const struct row *row, double share) {
    spend(solver, STEPS_FOR_ROW * row->parts.count);
    EACH(const struct part, part, row->parts) {
        if (part->table)
            add_draws(solver, part);
        else
            add_to_row(solver, part->tally, part->yield);
    }
    EACH(struct tally *, it, solver->in_row) {
        struct tally *tally = *it;
        double chance = share * tally->in_row.chance;
        if (chance > 0) {
            if (tally->in_table.chance == 0) VEC_PUSH(solver->in_table, tally);
            tally->in_table.chance += chance;
            tally->in_table.expected += share * tally->in_row.expected;
        }
        tally->in_row = (struct yield){0};
    }
    solver->in_row.count = 0;
}

static void add_up(struct solver *solver, struct node *top, node_vec order) {
    EACH(struct node *, it, order) (*it)->reached = *it == top;
    for (size_t i = order.count; i-- > 0 && !solver->failed;) {
        const struct node *node = order.at[i];
        EACH(const struct row, row, node->rows) {
            if (passed_to(row))
                passed_to(row)->reached += node->reached * row->share;
            else
                add_row(solver, row, node->reached * row->share);
        }
    }
    spend(solver, STEPS_FOR_KEEPING * solver->in_table.count);
    top->odds.at = ARENA_NEW(&solver->arena, struct known, solver->in_table.count);
    EACH(struct tally *, it, solver->in_table) {
        struct yield yield = {fmin((*it)->in_table.chance, 1), (*it)->in_table.expected};
        top->odds.at[top->odds.count++] = (struct known){*it, yield};
        (*it)->in_table = (struct yield){0};
    }
    solver->in_table.count = 0;
}

static void solve(struct solver *solver, struct node *top) {
    if (top->solved || solver->failed) return;
    top->solved = true;
    node_vec order = {0};
    list_passed(solver, top, top, &order);
    /* These come first, since the tallies serve one table at a time. */
    EACH(struct node *, it, order)
        EACH(const struct row, row, (*it)->rows)
            EACH(const struct part, part, row->parts)
                if (part->table && !passed_to(row)) solve(solver, part->table);
    add_up(solver, top, order);
    VEC_FREE(order);
}

static int compare_items(const void *a, const void *b) {
    return strcmp(((const struct item_odds *)a)->item, ((const struct item_odds *)b)->item);
}

bool odds_of_table(const struct catalogue *catalogue, const cJSON *table, struct odds *odds,
                   struct problems *problems) {
    struct solver solver = {catalogue, table, problems, .exact = true};
    struct node *top = read_table(&solver, table);
    solve(&solver, top);
    *odds = (struct odds){.exact = solver.exact};
    if (!solver.failed) {
        EACH(const struct known, known, top->odds)
            VEC_PUSH(odds->items, (struct item_odds){known->tally->item, known->yield.chance,
                                                     known->yield.expected});
        LIST_SORT(odds->items, compare_items);
    }
    map_free(&solver.nodes);
    map_free(&solver.tallies);
    VEC_FREE(solver.trail);
    VEC_FREE(solver.in_row);
    VEC_FREE(solver.in_table);
    arena_free(&solver.arena);
    return !solver.failed;
}

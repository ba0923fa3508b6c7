/* Working out values: the numbers and texts that content reads from the game. */
#include "world/rules/items/items.h"

bool value_refuse_text(const struct context *context, const char *name) {
    if (!name)
        return context_refuse(context, REASON_BAD_VALUE,
                              "An id is a text, and a number belongs there.");
    context_refuse(context, REASON_BAD_VALUE, "'%s' would be used both as a text and as a number.",
                   name);
    refusal_add_text(context->refusal, "var", name);
    return false;
}

static const char *name_read_by(const struct value *value) {
    const struct formula *formula = value->formula;
    return !formula ? NULL : formula->param ? formula->param : formula->quantity.name;
}

/* With none to pick, it is 0, like any variable that has not been set. */
static bool read_item_var(const struct context *context, const struct quantity *quantity,
                          struct scalar *result) {
    instance_vec found = {0};
    bool ok = item_var_candidates(context, quantity, &found);
    if (found.count) *result = item_var_read(context, found.at[0], quantity->name);
    VEC_FREE(found);
    return ok;
}

static bool read_quantity(const struct context *context, const struct quantity *quantity,
                          struct scalar *result) {
    if (quantity->kind == QUANTITY_ITEM_VAR) return read_item_var(context, quantity, result);
    struct quantity_ref ref;
    if (!quantity_require(context, quantity, &ref)) return false;
    *result = (struct scalar){ref.value, ref.text};
    return true;
}

/* NULL if there is none at hand. Where no player is aimed at, the target is the object. */
static const char *id_at_hand(const struct context *context, enum id_of of) {
    const char *object = context->object ? context->object->id : NULL;
    const struct instance *instance = context_instance(context);
    switch (of) {
    case ID_OF_PLAYER: return context->player ? context->player->id : NULL;
    case ID_OF_TARGET: return context->target ? context->target->id : object;
    case ID_OF_OBJECT: return object;
    case ID_OF_ROOM: return context->room ? context->room->id : NULL;
    case ID_OF_GROUP: return context->room ? read_group_name(context) : NULL;
    default: return instance ? instance->id : NULL;
    }
}

static bool read_source(const struct context *context, const struct formula *formula,
                        struct scalar *result) {
    *result = (struct scalar){0};
    switch (formula->kind) {
    case FORMULA_QUANTITY: return read_quantity(context, &formula->quantity, result);
    case FORMULA_RANDOM:
        result->number = (double)random_between(context, formula->least, formula->most);
        break;
    case FORMULA_COUNT:
    case FORMULA_WORTH:
        return stacks_total(context, &formula->in, &formula->filter, formula->kind == FORMULA_WORTH,
                            &result->number);
    case FORMULA_CLOCK: result->number = (double)read_clock(context, formula->clock_unit_ms); break;
    case FORMULA_PARAM: return param_read(context, formula->param, result);
    case FORMULA_ID:
        result->text = id_at_hand(context, formula->id);
        return result->text ||
               context_refuse(context, REASON_NO_OBJECT, "No %s is at hand to have an id.",
                              id_of_names[formula->id]);
    }
    return true;
}

static bool read_targets_source(const struct context *context, const struct formula *formula,
                                struct scalar *result) {
    struct context theirs = context_about(context, context->target);
    return context->target
               ? read_source(&theirs, formula, result)
               : context_refuse(context, REASON_UNKNOWN_PLAYER, "No player is the target.");
}

bool value_compute(const struct context *context, const struct value *value,
                   struct scalar *result) {
    const struct formula *formula = value->formula;
    *result = formula ? (struct scalar){0} : value->constant;
    if (!formula) return true;
    if (!(formula->who == WHO_TARGET ? read_targets_source : read_source)(context, formula, result))
        return false;
    if (result->text)
        return (!formula->times && !formula->plus) ||
               value_refuse_text(context, name_read_by(value));
    double times = 1, plus = 0;
    if ((formula->times && !value_number(context, formula->times, &times)) ||
        (formula->plus && !value_number(context, formula->plus, &plus)))
        return false;
    /* A double could round what is just past the limit back to it. */
    long double exact = (long double)result->number * times + plus;
    result->number = value_rounded((double)exact);
    return fabsl(exact) <= MONEY_MAX ||
           context_refuse(context, REASON_BAD_VALUE, "A value came to more than 2^53.");
}

bool value_may_be_secret(const struct value *value) {
    const struct formula *formula = value ? value->formula : NULL;
    if (!formula) return false;
    bool counts = formula->kind == FORMULA_COUNT || formula->kind == FORMULA_WORTH;
    return formula->who == WHO_TARGET ||
           (formula->kind == FORMULA_QUANTITY && formula->quantity.kind != QUANTITY_ATTRIBUTE) ||
           (counts && stacks_may_be_secret(&formula->in, &formula->filter)) ||
           value_may_be_secret(formula->times) || value_may_be_secret(formula->plus);
}

static bool source_is_plain(const struct context *context, const struct formula *formula) {
    struct quantity_ref ref;
    switch (formula->kind) {
    case FORMULA_QUANTITY:
        return formula->quantity.kind != QUANTITY_ITEM_VAR &&
               quantity_find(context, &formula->quantity, &ref) && ref.shown;
    case FORMULA_COUNT:
    case FORMULA_WORTH: return !stacks_may_be_secret(&formula->in, &formula->filter);
    default: return formula->kind != FORMULA_RANDOM;
    }
}

bool value_is_plain(const struct context *context, const struct value *value) {
    const struct formula *formula = value ? value->formula : NULL;
    return !formula ||
           (formula->who == WHO_USER && source_is_plain(context, formula) &&
            value_is_plain(context, formula->times) && value_is_plain(context, formula->plus));
}

bool value_number(const struct context *context, const struct value *value, double *number) {
    struct scalar result;
    if (!value_compute(context, value, &result)) return false;
    *number = result.number;
    return !result.text || value_refuse_text(context, name_read_by(value));
}

bool value_text(const struct context *context, const struct value *value, const char **text) {
    struct scalar result;
    if (!value_compute(context, value, &result)) return false;
    *text = result.text;
    return result.text ||
           context_refuse(context, REASON_BAD_VALUE, "There is a number where a text belongs.");
}

bool value_key(const struct context *context, const struct value *value, const char **key) {
    struct scalar result;
    if (!value_compute(context, value, &result)) return false;
    /* A variable that was never set is 0, and must be as empty as one that is "". */
    *key = result.text     ? result.text
           : result.number ? arena_format(&context->world->scratch, "%.16g", result.number)
                           : "";
    return true;
}

bool value_whole(const struct context *context, const struct value *value, const char *what,
                 double least, double most, int64_t *whole) {
    double number;
    if (!value_number(context, value, &number)) return false;
    number = floor(number);
    *whole = (int64_t)number;
    if (number >= least && number <= most) return true;
    context_refuse(context, REASON_BAD_VALUE, "%s must be from %.0f to %.0f.", what, least, most);
    if (context->trusted)
        refusal_add_number(context->refusal, "value", number); /* It may be secret. */
    refusal_add_number(context->refusal, "limit", number < least ? least : most);
    return false;
}

bool value_count(const struct context *context, const struct value *value, int *count) {
    int64_t whole = 0;
    bool ok = value_whole(context, value, "A count", 0, COUNT_MAX, &whole);
    *count = ok ? (int)whole : 0;
    return ok;
}

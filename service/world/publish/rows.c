/* The row that one option shows, in a view or in a menu. */
#include "base/hash.h"
#include "world/publish/publish.h"

bool row_make(struct press *press, enum reason reason, struct prompt_row *row) {
    const struct option *option = press->option;
    const struct object *object = press->context.object;
    const struct evaluation *evaluation = &press->evaluation;
    bool by_condition = reason == REASON_CONDITION_FAILED;
    size_t number;
    if (reason == REASON_CONTENT_ERROR || (by_condition && !evaluation->reason_tag) ||
        !option_choose_variant(&press->context, option, &number))
        return false;

    const struct variant *variant = option_variant(option, number);
    *row = (struct prompt_row){
        .option = option->id,
        .verb = by_condition && evaluation->verb ? evaluation->verb : variant->verb,
        .name = option->name ? option->name
                : object     ? object_name(object)
                             : variant->verb,
        .icon = option->icon || !object ? option->icon : object->now.placed->icon,
        .input = option->input,
        .duration_ms = variant->duration_ms,
        .hold = (variant->duration_ms || option->channel) &&
                option->cancel_on & 1u << INTERRUPT_RELEASE,
        .reason = reason,
        .reason_tag = by_condition ? evaluation->reason_tag : NULL,
        .client.count = evaluation->client_count,
        .client_visible = (uint8_t)evaluation->client_visible_count,
        .ask = option->ask.json,
    };
    if (row->client.count)
        row->client.at = arena_copy(&press->context.world->scratch, evaluation->client,
                                    row->client.count * sizeof *evaluation->client);
    return true;
}

uint64_t row_hash(uint64_t hash, const struct prompt_row *row) {
    hash = hash_text(hash_text(hash_text(hash, row->option), row->verb), row->name);
    hash = hash_text(hash_text(hash, row->icon), row->reason_tag);
    if (row->ask) hash = hash_text(hash, row->ask);
    EACH(const char *const, name, row->client) hash = hash_text(hash, *name);
    if (row->client.count) hash = hash_integer(hash, row->client_visible);
    return hash_integer(hash, (uint64_t)row->duration_ms << 16 | row->reason << 8 |
                                  row->input << 1 | row->hold);
}

static bool is_players_own(const struct place *place) {
    bool own_mail = place->type == PLACE_MAIL && !place->store.key;
    return place->who == WHO_USER && (holder_type_is_players(place->type) || own_mail);
}

/* What an action does to the player's belongings: `sign` times `amount` of the portion. */
struct plain_change {
    struct portion portion;
    const struct value *amount;
    int sign;
};

static struct portion portion_of(const struct item_filter *filter) {
    if (filter->instance) return (struct portion){0};
    return filter->item ? (struct portion){"item", filter->item->definition.id}
                        : (struct portion){"tag", filter->tag};
}

static struct plain_change change_of(const struct action *action) {
    switch (action->type) {
    case ACTION_GIVE:
        return (struct plain_change){
            {"item", action->item->definition.id}, &action->count, is_players_own(&action->to)};
    case ACTION_TAKE:
        return (struct plain_change){portion_of(&action->filter), &action->count,
                                     -is_players_own(&action->from)};
    case ACTION_MOVE_ITEMS:
        return (struct plain_change){
            portion_of(&action->filter), &action->count,
            action->has_count ? is_players_own(&action->to) - is_players_own(&action->from) : 0};
    case ACTION_ADJUST:
        return (struct plain_change){{"attribute", action->quantity.name},
                                     &action->amount,
                                     action->relative &&
                                         action->quantity.kind == QUANTITY_ATTRIBUTE};
    default: return (struct plain_change){0};
    }
}

static void add_portion(portion_list *list, struct portion portion) {
    EACH(struct portion, listed, *list) {
        if (!text_equal(listed->kind, portion.kind) || !text_equal(listed->name, portion.name))
            continue;
        listed->count += portion.count;
        return;
    }
    list->at[list->count++] = portion;
}

static bool is_whole(const struct context *context, const struct action *action) {
    return action->type != ACTION_ADJUST ||
           catalogue_attribute(context->world->catalogue, action->quantity.name)->ledger;
}

struct asked_amount {
    const struct value *value;
    double *amount;
};

static bool find_amount(const struct context *context, const void *argument) {
    const struct asked_amount *asked = argument;
    return value_is_plain(context, asked->value) &&
           value_number(context, asked->value, asked->amount);
}

/* It is a rehearsal, since a key or a filter within the value may draw. */
static bool plain_amount(const struct context *context, struct asked_amount asked) {
    return random_rehearse(context, find_amount, &asked) && !context->world->journal.drew;
}

void row_add_portions(const struct context *context, action_list actions, struct menu_row *row) {
    row->takes.at = SCRATCH(context->world, struct portion, actions.count);
    row->gives.at = SCRATCH(context->world, struct portion, actions.count);
    EACH(const struct action, action, actions) {
        struct plain_change change = change_of(action);
        double amount;
        if (action->when.count || action->who != WHO_USER || !change.sign || !change.portion.name ||
            !plain_amount(context, (struct asked_amount){change.amount, &amount}))
            continue;
        amount = change.sign * (is_whole(context, action) ? floor(amount) : amount);
        change.portion.count = fabs(amount);
        if (amount) add_portion(amount < 0 ? &row->takes : &row->gives, change.portion);
    }
}

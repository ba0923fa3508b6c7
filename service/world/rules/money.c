/* Currencies: attributes with `ledger`. A balance is a fact of its own kind, which only this file
 * sets and never without a record, so the audit can check it without knowing the content.
 * Amounts are worked out as integers, since a double cannot hold every sum of two balances. */
#include "world/rules/rules.h"

static int64_t saved_balance(const struct player *player, const char *currency) {
    return (int64_t)fact_value(player->facts, FACT_BALANCE, currency, 0);
}

static void set_balance(const struct context *context, const char *currency, int64_t balance) {
    struct world *world = context->world;
    struct player *player = context->player;
    int64_t amount = balance - saved_balance(player, currency);
    fact_set(world, &player->entity, FACT_BALANCE, currency, (double)balance);
    if (!amount) return;
    struct money_record record = {
        .player = player->id,
        .attribute = currency,
        .amount = amount,
        .balance = balance,
        .actor = context->actor,
        .room = context->room ? context->room->id : NULL,
        .cause = context_cause(context),
        .object = use_object_id(context->use),
        .option = context->use ? context->use->now.option->id : NULL,
        .ref = context->ref,
        .at_ms = world->now_ms,
    };
    VEC_PUSH(world->journal.history, (struct record){.kind = RECORD_MONEY, .money = record});
}

/* Opening and closing are the content's doing, whatever request they come about in. */
static struct context context_for_books(const struct context *context, const char *cause) {
    struct context books =
        context_for_player(context->world, context->player, cause, context->refusal);
    books.actor = NULL;
    return books;
}

/* Any fraction stays behind in the attribute, for the day when it stops being a currency. */
static void open_balance(const struct context *context, const struct attribute *currency) {
    struct player *player = context->player;
    if (fact_find(player->facts, FACT_BALANCE, currency->id)) return;
    double had = fact_value(player->facts, FACT_ATTRIBUTE, currency->id, currency->start);
    struct context books = context_for_books(context, "opening");
    set_balance(&books, currency->id, (int64_t)floor(had));
    if (had == floor(had))
        fact_unset(context->world, &player->entity, FACT_ATTRIBUTE, currency->id);
    else
        fact_set(context->world, &player->entity, FACT_ATTRIBUTE, currency->id,
                 value_rounded(had - floor(had)));
    fact_unset(context->world, &player->entity, FACT_UNSETTLED, currency->id);
}

static void close_balance(const struct context *context, const struct attribute *attribute) {
    struct player *player = context->player;
    if (!fact_find(player->facts, FACT_BALANCE, attribute->id)) return;
    double fraction = fact_value(player->facts, FACT_ATTRIBUTE, attribute->id, 0);
    fact_set(context->world, &player->entity, FACT_ATTRIBUTE, attribute->id,
             (double)saved_balance(player, attribute->id) + fraction);
    struct context books = context_for_books(context, "closing");
    set_balance(&books, attribute->id, 0);
    fact_unset(context->world, &player->entity, FACT_BALANCE, attribute->id);
}

/* The balance of an attribute that the content has lost is left alone, in case it comes back. */
void money_reconcile(const struct context *context) {
    EACH(const struct attribute, attribute, context->world->catalogue->attributes)
        (attribute->ledger ? open_balance : close_balance)(context, attribute);
}

void money_forfeit_all(const struct context *context) {
    for (const struct fact *fact = context->player->facts; fact; fact = fact->next)
        if (fact->kind == FACT_BALANCE) set_balance(context, fact->name, 0);
}

bool money_adjust(const struct context *context, const struct attribute *currency, bool relative,
                  int64_t amount) {
    int64_t from = saved_balance(context->player, currency->id),
            to = relative ? from + amount : amount;
    int64_t min = (int64_t)currency->min, max = (int64_t)fmin(currency->max, MONEY_MAX);
    if (to == from) return true;
    if (to > from && context->price_skipped)
        return context_refuse(context, REASON_NOT_ENOUGH, "A price before it was not paid.");
    /* An edit may have left it beyond a limit, from where it can still move back. */
    if (to < from ? to < min : to > max)
        return quantity_refuse_limit(context, currency->id, (double)from, (double)to,
                                     (double)(to < from ? min : max));
    set_balance(context, currency->id, to);
    return to > from || attribute_lowered(context, currency, to == min);
}

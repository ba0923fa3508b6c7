/* Whether what an option opens can be opened: another player's pockets, a store or a trade. */
#include "world/play/play.h"

bool opening_may_disturb(const struct context *context, int64_t cost_ms) {
    return debt_allows(context->world, context->player->invitations_paid_ms, cost_ms,
                       INVITATIONS_AT_ONCE * INVITATION_COST_MS) ||
           context_refuse(
               context, REASON_RATE_LIMITED,
               "You have sent too much to players who did not answer. Wait a few seconds.");
}

/* An invitation that a player has not answered does not keep them from trading with another. */
static bool may_trade(const struct context *context) {
    const struct player *other = context->target;
    const struct use *own = trade_of(context->player), *theirs = trade_of(other);
    if (own && own->player != context->player && own->trade->answered)
        return context_refuse(context, REASON_BUSY, "You are already trading with %s.",
                              own->player->name);
    if (!other->online) return context_refuse(context, REASON_DISABLED, "%s is away.", other->name);
    if (theirs && theirs->player != context->player)
        return context_refuse(context, REASON_OCCUPIED, "%s is already in a trade.", other->name);
    return context->for_row || opening_may_disturb(context, INVITATION_COST_MS);
}

bool opening_is_possible(const struct context *context, const struct option *option,
                         struct shared_store **store) {
    const struct place *container = &option->container;
    *store = NULL;
    if (container->store.kind) return (*store = store_resolve(context, &container->store));
    if (container->type == PLACE_CONTAINER && !context->object)
        return context_no_object(context, NULL);
    if (!option->trade && container->type != PLACE_CARRIED) return true;
    if (!context->object || !context->object->bearer)
        return context_fault(context,
                             "Only an object that is a player has a trade or a target to open.");
    return !option->trade || may_trade(context);
}

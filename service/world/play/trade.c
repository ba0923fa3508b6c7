/* A trade between two players, which is an open use of one's object by the other.
 *
 * Nothing is held back: an offer only names stacks, which stay their player's until the change that
 * moves them all. So however a trade ends, there is nothing to return. What makes it safe is the
 * version, which rises whenever anything that is offered differs from what was accepted.
 *
 * A trade is not in the journal. Each function here changes it only once nothing more can fail. */
#include "base/hash.h"
#include "world/play/play.h"

static void next_version(struct use *use) {
    struct player *opener = trade_player(use, 0), *other = trade_player(use, 1);
    /* Above any that either has seen, so that no `accept` in flight fits a later trade. */
    use->trade->version = opener->trade_version = other->trade_version =
        MAX(opener->trade_version, other->trade_version) + 1;
    use->trade->offers[0].accepted = use->trade->offers[1].accepted = false;
}

static uint64_t hash_stack(uint64_t hash, const struct instance *instance) {
    return hash_integer(hash, record_hash(&(struct record){RECORD_INSTANCE,
                                                           .instance = export_instance(instance)}));
}

static uint64_t hash_offer(uint64_t hash, const struct offer *offer, struct player *player) {
    EACH(const struct offered, offered, offer->items) {
        const struct instance *stack =
            instance_find(&(struct holder){&player->entity, PLACE_CARRIED}, offered->instance);
        struct holder inside = holder_inside(stack);
        hash = hash_stack(hash_integer(hash + 1, (uint64_t)offered->count), stack);
        EACH_NESTED(inner, &inside) hash = hash_stack(hash, inner);
    }
    EACH(const struct named_number, amount, offer->amounts)
        hash = hash_number(hash_text(hash, amount->name), amount->value);
    return hash_text(hash, player->id);
}

/* Seeded, or a player might find two states of an offer that pass for one. */
static uint64_t trim_and_hash(struct world *world, struct use *use) {
    uint64_t hash = world->seed;
    for (int side = 0; side < 2; side++) {
        offer_trim(world, &use->trade->offers[side], trade_player(use, side));
        hash = hash_offer(hash, &use->trade->offers[side], trade_player(use, side));
    }
    return hash;
}

/* Each thing that the other player is told costs the opener by its size, until they answer. */
static bool pay_for_telling(const struct context *context, struct use *use,
                            const struct offer *offer) {
    struct trade *trade = use->trade;
    if (trade->answered) return true;
    if (trade->version && !opening_may_disturb(context, UNANSWERED_NEWS_COST_MS)) return false;
    int64_t cost_ms = trade->version ? UNANSWERED_NEWS_COST_MS : INVITATION_COST_MS;
    cost_ms += offer_stack_count(context->world, offer, use->player) * UNANSWERED_STACK_COST_MS;
    debt_add(context->world, &use->player->invitations_paid_ms, cost_ms);
    trade->debt_ms += cost_ms;
    return true;
}

bool trade_review(struct world *world, struct use *use) {
    uint64_t hash = trim_and_hash(world, use);
    if (hash == use->trade->hash) return true;
    struct refusal refusal;
    struct context opener = context_for_use(world, use, &refusal);
    bool paid = pay_for_telling(&opener, use, use->trade->offers);
    use->trade->hash = hash;
    next_version(use);
    return paid;
}

/* The opener's checks are those of their use, and the other has only their interactor's. */
static bool may_act(const struct context *given, struct use *use, int side) {
    struct context context = context_about(given, trade_player(use, side));
    if (!side) return use_takes_requests(&context);
    return !use->checks_blocked_tags ||
           press_lacks_tags(&context,
                            character_interactor(context.world, context.player).blocked_tags);
}

/* It refuses and returns NULL if the player has none that takes requests. */
static struct use *find_trade(const struct context *context, int *side) {
    struct use *use = trade_of(context->player);
    if (!use) {
        context_refuse(context, REASON_NO_OPTION, "You have no trade open.");
        return NULL;
    }
    *side = use->player != context->player;
    return may_act(context, use, *side) ? use : NULL;
}

/* Both sides are told by the update of the use. */
static void note_request(struct world *world, struct use *use, int side) {
    struct trade *trade = use->trade;
    if (side && !trade->answered) {
        use->player->invitations_paid_ms -= trade->debt_ms;
        invalidate_view(world, trade_player(use, side));
    }
    trade->answered |= side;
    use->request_ms = world->now_ms;
    invalidate_view_position(world, use->player);
}

bool trade_offer(const struct context *context, const struct command *command) {
    int side;
    struct use *use = find_trade(context, &side);
    if (!use) return false;
    struct trade *trade = use->trade;
    struct context offering = *context;
    offering.target = trade_player(use, !side);
    struct offer offer = {0};
    if (!offer_read(&offering, command, &offer) || context->world->journal.missed ||
        (!side && !pay_for_telling(context, use, &offer))) {
        offer_free(&offer);
        return false;
    }
    offer_free(&trade->offers[side]);
    trade->offers[side] = offer;
    trade->hash = trim_and_hash(context->world, use);
    next_version(use);
    note_request(context->world, use, side);
    return true;
}

static bool name_player(const struct context *context, const struct player *player) {
    refusal_add_text(context->refusal, "player", player->id);
    return false;
}

/* What each pays and is paid is netted, so a full purse can still make change. */
static bool move_money(const struct context *context, const struct use *use) {
    EACH(const struct attribute, currency, context->world->catalogue->attributes) {
        int64_t to_other = 0;
        for (int side = 0; side < 2; side++)
            EACH(const struct named_number, amount, use->trade->offers[side].amounts)
                if (text_equal(amount->name, currency->id))
                    to_other += (int64_t)(side ? -amount->value : amount->value);
        for (int side = 0; to_other && side < 2; side++) {
            struct context theirs = context_about(context, trade_player(use, side));
            if (money_adjust(&theirs, currency, true, side ? to_other : -to_other)) continue;
            /* The refusal would tell the one what the other has. */
            if (context->refusal->reason == REASON_NO_ROOM)
                context_refuse(context, REASON_NO_ROOM, "%s cannot hold that much %s.",
                               theirs.player->name, currency->id);
            return name_player(context, theirs.player);
        }
    }
    return true;
}

static bool list_departures(const struct context *context, const struct use *use,
                            struct departures *departures) {
    const struct offer *offers = use->trade->offers;
    departures->units.at =
        SCRATCH(context->world, struct units, offers[0].items.count + offers[1].items.count);
    for (int side = 0; side < 2; side++) {
        struct context theirs = context_about(context, trade_player(use, side));
        EACH(const struct offered, offered, offers[side].items) {
            struct units units =
                units_of(item_use_find(&theirs, offered->instance), offered->count);
            if (!admission_lets_out(&theirs, &units, NULL))
                return name_player(context, theirs.player);
            departures->units.at[departures->units.count++] = units;
        }
    }
    return true;
}

static bool move_items(const struct context *given, const struct use *use) {
    struct departures departures = {0};
    if (!list_departures(given, use, &departures)) return false;
    for (size_t i = 0; i < departures.units.count; i++) {
        struct units *units = &departures.units.at[i];
        struct context context =
            context_about(given, trade_player(use, i < use->trade->offers[0].items.count));
        context.departures = &departures;
        struct resolved_place to = {{{&context.player->entity, PLACE_CARRIED}, NO_SLOT}};
        placement_put(&context, units, &to);
        if (!units->count) continue;
        context_refuse(&context, REASON_NO_ROOM, "%s has no room for %d × %s.",
                       context.player->name, units->count, units->key.item->name);
        return name_player(&context, context.player);
    }
    return true;
}

/* Items go first and their sections' wiring last, so that no wiring changes which of them go. */
static bool exchange(const struct context *context, const void *use) {
    return move_items(context, use) && move_money(context, use) && wiring_fire_pending(context, 0);
}

static bool carry_out(const struct context *given, struct use *use, int side) {
    struct world *world = given->world;
    struct context context = *given;
    context.target = trade_player(use, !side);
    context.cause = "trade";
    if (!use_may_stay_open(world, use, context.budget, context.refusal)) return false;
    if (!may_act(&context, use, !side))
        return context_refuse(&context, REASON_BLOCKED_TAG, "%s cannot trade now.",
                              context.target->name);
    for (int hearer = 0; hearer < 2; hearer++) {
        struct trade_info *last = SCRATCH(world, struct trade_info, 1);
        *last = describe_trade(world, use, hearer);
        last->finished = last->completed = last->mine.accepted = last->theirs.accepted = true;
        emit_on_commit_to_player(world, trade_player(use, hearer),
                                 (struct event){.type = EVENT_TRADE, .trade = last});
    }
    if (!random_guard(&context, exchange, use)) return false;
    EDIT(world, use, next) next->traded = true;
    use_finish(world, use, NULL);
    note_request(world, use, side);
    return true;
}

bool trade_accept(const struct context *context, int64_t version) {
    int side;
    struct use *use = find_trade(context, &side);
    if (!use) return false;
    struct trade *trade = use->trade;
    trade_review(context->world, use);
    if (version != trade->version) {
        context_refuse(context, REASON_STALE, "The trade has changed. Its version is %lld.",
                       (long long)trade->version);
        refusal_add_number(context->refusal, "version", (double)trade->version);
        return false;
    }
    if (trade->offers[!side].accepted) return carry_out(context, use, side);
    if (!side && !trade->offers[side].accepted && !pay_for_telling(context, use, trade->offers))
        return false;
    trade->offers[side].accepted = true;
    note_request(context->world, use, side);
    return true;
}

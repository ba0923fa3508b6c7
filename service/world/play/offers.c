/* One player's side of a trade: reading it from their request, and keeping it to what they have. */
#include "world/play/play.h"

enum { OFFERED_STACKS_MAX = 64, OFFERED_CURRENCIES_MAX = 8 };

static struct instance *carried_by(struct player *player, const char *id) {
    return instance_find(&(struct holder){&player->entity, PLACE_CARRIED}, id);
}

/* What is in a bag goes with it, and no unit may go twice. */
static bool overlaps(const struct offer *offer, struct player *player,
                     const struct instance *instance) {
    EACH(const struct offered, offered, offer->items) {
        const struct instance *other = carried_by(player, offered->instance);
        if (other == instance || holder_is_inside(&instance->now.slot.holder, other) ||
            holder_is_inside(&other->now.slot.holder, instance))
            return true;
    }
    return false;
}

static bool read_item(const struct context *context, const cJSON *json, struct offer *offer) {
    const char *id = json_text(json, "instance", NULL);
    const cJSON *count = json_get(json, "count");
    if (!id || (count && (!json_is_integer(count) || count->valuedouble < 1)))
        return context_refuse(
            context, REASON_BAD_REQUEST,
            "Each of \"items\" must have \"instance\", and may have a \"count\" from 1.");
    struct instance *instance = item_use_find(context, id);
    if (!instance) return false;
    if (count && count->valuedouble > instance->now.count)
        return context_refuse(context, REASON_NOT_ENOUGH, "That stack has %d, not %.0f.",
                              instance->now.count, count->valuedouble);
    if (overlaps(offer, context->player, instance))
        return context_refuse(context, REASON_BAD_REQUEST,
                              "%s is offered twice, alone or in a bag.", instance->now.item->name);

    struct units units = units_of(instance, count ? count->valueint : instance->now.count);
    struct offered offered = {.count = units.count};
    text_copy(offered.instance, sizeof offered.instance, instance->id);
    VEC_PUSH(offer->items, offered);
    return admission_lets_out(context, &units, NULL);
}

/* A balance may go below 0, but nobody trades on credit. */
static double spendable(struct world *world, struct player *player, const char *name) {
    const struct attribute *currency = catalogue_attribute(world->catalogue, name);
    if (!currency || !currency->tradable) return 0;
    return fmax(0, character_attribute(world, player, currency) - fmax(0, currency->min));
}

static bool read_amount(const struct context *context, const cJSON *json, struct offer *offer) {
    struct world *world = context->world;
    const struct attribute *currency = catalogue_attribute(world->catalogue, json->string);
    if (!currency || !currency->tradable || !json_is_integer(json) || json->valuedouble < 0)
        return context_refuse(
            context, REASON_BAD_REQUEST,
            "Each of \"amounts\" must be a whole number from 0, of a currency that may be traded.");
    double most = spendable(world, context->player, currency->id);
    if (json->valuedouble > most)
        return context_refuse(context, REASON_NOT_ENOUGH, "You can offer %.0f %s, not %.0f.", most,
                              currency->id, json->valuedouble);
    if (json->valuedouble > 0)
        VEC_PUSH(offer->amounts,
                 (struct named_number){definitions_intern(world, currency->id), json->valuedouble});
    return true;
}

bool offer_read(const struct context *context, const struct command *command, struct offer *offer) {
    if (cJSON_GetArraySize(command->items) > OFFERED_STACKS_MAX ||
        cJSON_GetArraySize(command->amounts) > OFFERED_CURRENCIES_MAX)
        return context_refuse(context, REASON_BAD_REQUEST,
                              "An offer has at most %d stacks and %d currencies.",
                              OFFERED_STACKS_MAX, OFFERED_CURRENCIES_MAX);
    JSON_EACH(item, command->items)
        if (!read_item(context, item, offer)) return false;
    JSON_EACH(amount, command->amounts)
        if (!read_amount(context, amount, offer)) return false;
    return true;
}

void offer_trim(struct world *world, struct offer *offer, struct player *player) {
    size_t count = offer->items.count;
    struct instance **stacks = SCRATCH(world, struct instance *, count);
    for (size_t i = 0; i < count; i++) stacks[i] = carried_by(player, offer->items.at[i].instance);
    offer->items.count = 0;
    for (size_t i = 0; i < count; i++) {
        bool in_offered_bag = false;
        for (size_t j = 0; stacks[i] && j < count; j++)
            in_offered_bag |= holder_is_inside(&stacks[i]->now.slot.holder, stacks[j]);
        if (!stacks[i] || in_offered_bag) continue;
        struct offered *kept = &offer->items.at[offer->items.count++];
        *kept = offer->items.at[i];
        kept->count = MIN(kept->count, stacks[i]->now.count);
    }

    count = 0;
    EACH(struct named_number, amount, offer->amounts) {
        amount->value = fmin(amount->value, spendable(world, player, amount->name));
        if (amount->value > 0) offer->amounts.at[count++] = *amount;
    }
    offer->amounts.count = count;
}

int64_t offer_stack_count(const struct world *world, const struct offer *offer,
                          struct player *player) {
    int64_t count = 0;
    EACH(const struct offered, offered, offer->items)
        count += 1 + instance_load(world, carried_by(player, offered->instance)).stacks;
    return count;
}

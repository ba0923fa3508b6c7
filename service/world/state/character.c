/* What follows from a player's items and effects: tags, attributes, weight and reach. */
#include "world/state/state.h"

static void add_effect(struct character *character, const struct effect *effect, double stacks) {
    if (!effect) return;
    character->modified |= effect->add.count || effect->add_max.count;
    struct stacked_effect *stacked = NULL;
    EACH(struct stacked_effect, known, character->effects)
        if (known->effect == effect) stacked = known;
    if (!stacked) {
        VEC_PUSH(character->effects, (struct stacked_effect){effect, 0});
        stacked = &character->effects.at[character->effects.count - 1];
    }
    stacked->stacks = (int)fmin(stacked->stacks + stacks, COUNT_MAX);
}

bool instance_is_held(const struct world *world, const struct instance *instance) {
    const struct slot *slot = &instance->now.slot;
    return slot->holder.type == PLACE_CARRIED &&
           slot->index == holder_player(&slot->holder)->now.selected &&
           text_equal(slot->holder.section, world->catalogue->sections.at->id);
}

static void add_item(const struct world *world, struct player *player,
                     const struct instance *instance) {
    struct character *character = &player->character;
    const struct item *item = instance->now.item;
    character->weight_g += item->weight_g * instance->now.count;
    add_effect(character, item->carried_effect, instance->now.count);
    if (instance->now.traits.activated)
        add_effect(character, item->active_effect, instance->now.count);
    const struct slot *slot = &instance->now.slot;
    if (slot->holder.type != PLACE_CARRIED) return;
    if (instance_is_held(world, instance)) add_effect(character, item->held_effect, 1);
    EACH(const struct section_effect, worn, item->section_effects)
        if (text_equal(worn->section, slot->holder.section)) add_effect(character, worn->effect, 1);
}

/* The limit is taken before any tier applies, so that a tier cannot change its own cause. */
static void add_encumbrance(const struct world *world, struct player *player) {
    struct character *character = &player->character;
    if (!character->weight_g) return;
    double limit_g =
        fmax(1, round(character_attribute(world, player, world->catalogue->max_carry_kg) * 1000));
    EACH(const struct encumbrance_tier, tier, world->catalogue->encumbrance) {
        double excess = (double)character->weight_g * 100 - tier->above_pct * limit_g;
        if (excess > 0)
            add_effect(character, tier->effect,
                       tier->every_pct > 0 ? ceil(excess / (tier->every_pct * limit_g)) : 1);
    }
}

void character_refresh(const struct world *world, struct player *player) {
    struct character *character = &player->character;
    character->fresh = true;
    character->modified = false;
    character->effects.count = 0;
    character->weight_g = 0;
    for (const struct fact *fact = player->facts; fact; fact = fact->next)
        if (fact->kind == FACT_EFFECT)
            add_effect(character, catalogue_effect(world->catalogue, fact->name), 1);
    struct holder carried = {&player->entity, PLACE_CARRIED};
    EACH_NESTED(instance, &carried) add_item(world, player, instance);
    add_encumbrance(world, player);
    character->speed = character_attribute(world, player, world->catalogue->speed);
}

double character_modifier(const struct world *world, struct player *player,
                          const struct attribute *attribute) {
    const struct character *character = character_of(world, player);
    double sum = 0;
    EACH(const struct stacked_effect, stacked, character->effects)
        EACH(const struct modifier, modifier, stacked->effect->add)
            if (modifier->attribute == attribute) sum += modifier->amount * stacked->stacks;
    return sum;
}

double character_max(const struct world *world, struct player *player,
                     const struct attribute *attribute) {
    double max = attribute->max;
    const struct character *character = character_of(world, player);
    EACH(const struct stacked_effect, stacked, character->effects)
        EACH(const struct modifier, modifier, stacked->effect->add_max)
            if (modifier->attribute == attribute)
                max = value_rounded(max + modifier->amount * stacked->stacks);
    return MAX(max, attribute->min);
}

double character_attribute(const struct world *world, struct player *player,
                           const struct attribute *attribute) {
    double base = fact_value(player->facts, FACT_ATTRIBUTE, attribute->id, attribute->start);
    if (attribute->ledger)
        return fact_value(player->facts, FACT_BALANCE, attribute->id, floor(base));
    if (!character_of(world, player)->modified)
        return clamp(value_rounded(base), attribute->min, attribute->max);
    return clamp(value_rounded(base + character_modifier(world, player, attribute)), attribute->min,
                 character_max(world, player, attribute));
}

struct interactor character_interactor(const struct world *world, struct player *player) {
    const struct rules *rules =
        player->now.room ? room_rules(player->now.room) : &world->catalogue->rules;
    struct interactor interactor = rules->interactor;
    if (player->has_detection) interactor.detection = player->detection;
    if (player->has_tracking) interactor.tracking = player->tracking;
    const struct character *character = character_of(world, player);
    EACH(const struct stacked_effect, stacked, character->effects)
        if (stacked->effect->interactor)
            interactor_override(&interactor, stacked->effect->interactor);
    return interactor;
}

const struct placed *character_player_object(const struct world *world, struct player *player) {
    if (!world->catalogue->has_player_objects || !player->now.room) return NULL;
    const struct placed *placed = world->catalogue->player_object;
    const struct character *character = character_of(world, player);
    EACH(const struct stacked_effect, stacked, character->effects)
        if (stacked->effect->player_object) placed = stacked->effect->player_object;
    return placed;
}

bool tags_match(text_list tags, const char *wanted) {
    size_t size = strlen(wanted);
    EACH(const char *const, tag, tags)
        if (strncmp(*tag, wanted, size) == 0 && ((*tag)[size] == '\0' || (*tag)[size] == '.'))
            return true;
    return false;
}

text_list character_use_tags(const struct player *player) {
    const struct use *use = player->use;
    bool acting = use && use->now.acting_ms && use->now.phase != PHASE_OPEN;
    return acting ? use->now.option->restricts : (text_list){0};
}

/* What is sent of one player. Each event is worked out whole, and sent only if its hash is new. */
#include "base/hash.h"
#include "world/publish/publish.h"

/* Whether it is to be sent. If only its secret variables are new, it is for hosts alone. */
static bool is_news(struct event *event, struct sent hashes, struct sent *sent) {
    event->secret = hashes.shown == sent->shown;
    if (event->secret && hashes.secret == sent->secret) return false;
    *sent = hashes;
    return true;
}

static void add_vars(struct sent *hashes, struct vars_info vars) {
    if (!vars.all.count) return;
    hashes->shown = vars_hash(hashes->shown, (var_list){vars.all.at, vars.shown_count});
    hashes->secret = vars_hash(hashes->secret, (var_list){vars.all.at + vars.shown_count,
                                                          vars.all.count - vars.shown_count});
}

static struct sent hash_instance(const struct world *world, const struct instance_info *info) {
    const struct instance_record *instance = &info->record;
    const struct location *at = &instance->location;
    struct traits built_in = instance->traits;
    built_in.vars = (var_list){0};
    uint64_t hash = hash_text(hash_text(world->seed, instance->id), at->section);
    hash = hash_integer(hash + (uint64_t)instance->spoils_ms,
                        (uint64_t)instance->count << 32 | (uint32_t)at->slot);
    struct sent hashes = {
        traits_hash(at->instance ? hash_text(hash, at->instance) : hash, built_in)};
    add_vars(&hashes, (struct vars_info){instance->traits.vars, info->shown_count});
    return hashes;
}

/* The hashes of an event that lists instances: of it all, and of each of those. */
struct hashed {
    struct sent all;
    LIST(struct sent) each;
};

static struct hashed hash_instances(struct world *world, uint64_t hash, instance_list instances) {
    struct hashed hashed = {{hash_integer(hash, instances.count)},
                            {SCRATCH(world, struct sent, instances.count)}};
    EACH(const struct instance_info, info, instances) {
        struct sent one = hashed.each.at[hashed.each.count++] = hash_instance(world, info);
        hashed.all.shown = hash_integer(hashed.all.shown, one.shown);
        if (one.secret) hashed.all.secret = hash_integer(hashed.all.secret, one.secret);
    }
    return hashed;
}

static uint64_t hash_numbers(uint64_t hash, number_list numbers) {
    EACH(const struct named_number, number, numbers)
        hash = hash_number(hash_text(hash, number->name), number->value);
    return hash_integer(hash, numbers.count);
}

/* This and the character are the player's wherever they are, so they carry no room. */
static void emit_inventory(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_INVENTORY,
                          .player = player->id,
                          .inventory = describe_inventory(world, player)};
    uint64_t hash =
        hash_number(hash_integer(0, (uint64_t)event.inventory.selected), event.inventory.weight_kg);
    struct hashed hashed = hash_instances(world, hash, event.inventory.instances);
    if (!is_news(&event, hashed.all, &player->sent_inventory)) return;
    /* A connection that has no list yet does not get one from an event that is secret. */
    if (!event.secret || player->sent_carried.count)
        event.repeats =
            repeats_find(world, &player->sent_carried, hashed.each.at, hashed.each.count);
    emit_now(world, AUDIENCE_PLAYER, NULL, player, &event);
}

static void emit_character(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_CHARACTER,
                          .player = player->id,
                          .character = describe_character(world, player)};
    const struct character_info *character = &event.character;
    struct sent hashes = {hash_numbers(
        hash_numbers(hash_numbers(0, character->attributes), character->effects), character->max)};
    EACH(const char *const, tag, character->tags) hashes.shown = hash_text(hashes.shown, *tag);
    add_vars(&hashes, character->vars);
    if (is_news(&event, hashes, &player->sent_character))
        emit_now(world, AUDIENCE_PLAYER, NULL, player, &event);
}

static void emit_appearance(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_APPEARANCE,
                          .room = player->now.room->id,
                          .appearance = describe_appearance(world, player)};
    const struct appearance_info *appearance = &event.appearance;
    struct sent hashes = {APPEARANCE_OF_NOTHING};
    if (!appearance_is_empty(appearance))
        hashes =
            hash_instances(world, hash_numbers((uint64_t)appearance->selected, appearance->effects),
                           appearance->instances)
                .all;
    if (is_news(&event, hashes, &player->sent_appearance))
        interest_emit(world, player->now.room, player, &event);
}

void player_events_emit_own(struct world *world, struct player *player) {
    emit_inventory(world, player);
    emit_character(world, player);
    if (player->now.room) emit_appearance(world, player);
}

static struct hashed describe_opened(struct world *world, const struct use *use,
                                     struct event *event) {
    struct holder holder = holder_opened_by(use);
    *event = (struct event){.type = EVENT_CONTAINER,
                            .container = {use_object_id(use), describe_container(world, &holder)}};
    const struct container_info *info = &event->container.info;
    uint64_t hash = vars_hash(0, info->senders);
    for (size_t i = 0; i < info->section_count; i++) hash = section_hash(hash, &info->sections[i]);
    struct hashed hashed = hash_instances(world, hash, info->instances);
    add_vars(&hashed.all, info->vars);
    return hashed;
}

static struct hashed describe_dialogue(struct world *world, struct use *use, struct event *event) {
    const struct dialogue_node *node = use->now.node;
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    context.for_row = true;
    *event = (struct event){.type = EVENT_DIALOGUE,
                            .dialogue = {use_object_id(use), node->id, node->text}};
    event->dialogue.choices.at = SCRATCH(world, struct choice_info, node->choices.count);

    uint64_t hash = hash_text(0, node->id);
    EACH(const struct choice, choice, node->choices) {
        context.params = choice->ask.for_rows;
        if (!conditions_pass(&context, choice->visible, &(struct evaluation){0})) continue;
        event->dialogue.choices.at[event->dialogue.choices.count++] =
            (struct choice_info){choice->id, choice->text, choice->ask.json};
        hash = hash_text(hash, choice->id);
    }
    return (struct hashed){{hash}};
}

static bool is_held_back(struct world *world, struct use *use, struct player *player) {
    bool held = pacing_holds_back(world, player);
    use->news_held |= held;
    return held;
}

/* Any change to what is offered is a new version. */
static void emit_trade(struct world *world, struct use *use) {
    struct trade *trade = use->trade;
    struct sent hashes = {(uint64_t)trade->version << 2 | trade->offers[0].accepted << 1 |
                          trade->offers[1].accepted};
    for (int side = 0; side < 2; side++) {
        struct event event = {.type = EVENT_TRADE};
        struct player *player = trade_player(use, side);
        if (hashes.shown == trade->sent[side].shown || is_held_back(world, use, player)) continue;
        trade->sent[side] = hashes;
        struct trade_info info = describe_trade(world, use, side);
        event.trade = &info;
        pacing_count(world, player, info.mine.items.count + info.theirs.items.count);
        emit_now_to_player(world, player, event);
    }
}

void player_events_emit_open(struct world *world, struct use *use) {
    use->news_held = false;
    if (use->trade) {
        emit_trade(world, use);
        return;
    }
    bool paced = use->now.store || use->now.option->container.type == PLACE_CARRIED;
    if (paced && use->sent_open.shown && is_held_back(world, use, use->player)) return;
    struct event event;
    struct hashed hashed =
        use->now.node ? describe_dialogue(world, use, &event) : describe_opened(world, use, &event);
    if (world->journal.missed || !is_news(&event, hashed.all, &use->sent_open)) return;
    if (event.type == EVENT_CONTAINER)
        event.repeats = repeats_find(world, &use->sent_contents, hashed.each.at, hashed.each.count);
    if (paced) pacing_count(world, use->player, event.container.info.instances.count);
    emit_now_to_player(world, use->player, event);
}

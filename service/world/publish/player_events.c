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

/* These are the player's wherever they are, so they carry no room. */
static void emit_own(struct world *world, struct player *player, struct event *event,
                     struct sent hashes, struct sent *sent) {
    event->player = player->id;
    if (is_news(event, hashes, sent)) emit_now(world, AUDIENCE_PLAYER, NULL, player, event);
}

static void add_vars(struct sent *hashes, struct vars_info vars) {
    if (!vars.all.count) return;
    hashes->shown = vars_hash(hashes->shown, (var_list){vars.all.at, vars.shown_count});
    hashes->secret = vars_hash(hashes->secret, (var_list){vars.all.at + vars.shown_count,
                                                          vars.all.count - vars.shown_count});
}

static struct sent hash_instances(uint64_t hash, instance_list instances) {
    struct sent hashes = {hash_integer(hash, instances.count)};
    EACH(const struct instance_info, info, instances) {
        const struct instance_record *instance = &info->record;
        const struct location *at = &instance->location;
        struct traits built_in = instance->traits;
        built_in.vars = (var_list){0};
        hash = hash_text(hash_text(hashes.shown, instance->id), at->section);
        hash = hash_integer(hash + (uint64_t)instance->spoils_ms,
                            (uint64_t)instance->count << 32 | (uint32_t)at->slot);
        hashes.shown = traits_hash(at->instance ? hash_text(hash, at->instance) : hash, built_in);
        add_vars(&hashes, (struct vars_info){instance->traits.vars, info->shown_count});
    }
    return hashes;
}

static uint64_t hash_numbers(uint64_t hash, number_list numbers) {
    EACH(const struct named_number, number, numbers)
        hash = hash_number(hash_text(hash, number->name), number->value);
    return hash_integer(hash, numbers.count);
}

static void emit_inventory(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_INVENTORY, .inventory = describe_inventory(world, player)};
    uint64_t hash =
        hash_number(hash_integer(0, (uint64_t)event.inventory.selected), event.inventory.weight_kg);
    emit_own(world, player, &event, hash_instances(hash, event.inventory.instances),
             &player->sent_inventory);
}

static void emit_character(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_CHARACTER, .character = describe_character(world, player)};
    const struct character_info *character = &event.character;
    struct sent hashes = {hash_numbers(
        hash_numbers(hash_numbers(0, character->attributes), character->effects), character->max)};
    EACH(const char *const, tag, character->tags) hashes.shown = hash_text(hashes.shown, *tag);
    add_vars(&hashes, character->vars);
    emit_own(world, player, &event, hashes, &player->sent_character);
}

static void emit_appearance(struct world *world, struct player *player) {
    struct event event = {.type = EVENT_APPEARANCE,
                          .room = player->now.room->id,
                          .appearance = describe_appearance(world, player)};
    const struct appearance_info *appearance = &event.appearance;
    struct sent hashes = {APPEARANCE_OF_NOTHING};
    if (!appearance_is_empty(appearance))
        hashes = hash_instances(hash_numbers((uint64_t)appearance->selected, appearance->effects),
                                appearance->instances);
    if (is_news(&event, hashes, &player->sent_appearance))
        emit_now(world, AUDIENCE_ROOM, player->now.room, player, &event);
}

void player_events_emit_own(struct world *world, struct player *player) {
    emit_inventory(world, player);
    emit_character(world, player);
    if (player->now.room) emit_appearance(world, player);
}

static struct sent describe_opened(struct world *world, const struct use *use,
                                   struct event *event) {
    struct holder holder = holder_opened_by(use);
    *event = (struct event){.type = EVENT_CONTAINER,
                            .container = {use_object_id(use), describe_container(world, &holder)}};
    const struct container_info *info = &event->container.info;
    uint64_t hash = vars_hash(0, info->senders);
    for (size_t i = 0; i < info->section_count; i++) hash = section_hash(hash, &info->sections[i]);
    struct sent hashes = hash_instances(hash, info->instances);
    add_vars(&hashes, info->vars);
    return hashes;
}

static struct sent describe_dialogue(struct world *world, struct use *use, struct event *event) {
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
    return (struct sent){hash};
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
    struct sent hashes =
        use->now.node ? describe_dialogue(world, use, &event) : describe_opened(world, use, &event);
    if (world->journal.missed || !is_news(&event, hashes, &use->sent_open)) return;
    if (paced) pacing_count(world, use->player, event.container.info.instances.count);
    emit_now_to_player(world, use->player, event);
}

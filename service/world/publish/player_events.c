/* What one player alone is sent. Each is worked out whole, and sent only if its hash is new. */
#include "base/hash.h"
#include "world/publish/publish.h"

/* These are the player's wherever they are, so they carry no room. */
static void emit_if_changed(struct world *world, struct player *player, struct event event,
                            uint64_t hash, uint64_t *sent) {
    if (hash == *sent) return;
    *sent = hash;
    event.player = player->id;
    emit_now(world, AUDIENCE_PLAYER, NULL, player, &event);
}

static uint64_t hash_instances(uint64_t hash, instance_list instances) {
    EACH(const struct instance_record, instance, instances) {
        hash = hash_text(hash_text(hash, instance->id), instance->location.section);
        hash =
            hash_integer(hash, (uint64_t)instance->count << 32 | (uint32_t)instance->location.slot);
        hash = traits_hash(hash, instance->traits);
    }
    return hash_integer(hash, instances.count);
}

static uint64_t hash_numbers(uint64_t hash, number_list numbers) {
    EACH(const struct named_number, number, numbers)
        hash = hash_number(hash_text(hash, number->name), number->value);
    return hash_integer(hash, numbers.count);
}

static void emit_inventory(struct world *world, struct player *player) {
    struct inventory_info inventory = describe_inventory(world, player);
    uint64_t hash = hash_number(hash_integer(0, (uint64_t)inventory.selected), inventory.weight_kg);
    emit_if_changed(world, player, (struct event){.type = EVENT_INVENTORY, .inventory = inventory},
                    hash_instances(hash, inventory.instances), &player->sent_inventory);
}

static void emit_character(struct world *world, struct player *player) {
    struct character_info character = describe_character(world, player);
    uint64_t hash = hash_numbers(hash_numbers(0, character.attributes), character.effects);
    EACH(const char *const, tag, character.tags) hash = hash_text(hash, *tag);
    emit_if_changed(world, player, (struct event){.type = EVENT_CHARACTER, .character = character},
                    hash, &player->sent_character);
}

void player_events_emit_own(struct world *world, struct player *player) {
    emit_inventory(world, player);
    emit_character(world, player);
}

static uint64_t describe_container(struct world *world, const struct use *use,
                                   struct event *event) {
    struct holder holder = holder_opened_by(use);
    *event = (struct event){.type = EVENT_CONTAINER,
                            .container = {use->object->id, holder.type,
                                          holder_slot_count(world, &holder),
                                          describe_instances(world, *holder_list(&holder))}};
    return hash_instances((uint64_t)event->container.slots, event->container.instances);
}

static uint64_t describe_dialogue(struct world *world, struct use *use, struct event *event) {
    const struct dialogue_node *node = use->now.node;
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    *event =
        (struct event){.type = EVENT_DIALOGUE, .dialogue = {use->object->id, node->id, node->text}};
    event->dialogue.choices.at = SCRATCH(world, struct choice_info, node->choices.count);

    uint64_t hash = hash_text(0, node->id);
    EACH(const struct choice, choice, node->choices) {
        if (!conditions_pass(&context, choice->visible, &(struct evaluation){0})) continue;
        event->dialogue.choices.at[event->dialogue.choices.count++] =
            (struct choice_info){choice->id, choice->text};
        hash = hash_text(hash, choice->id);
    }
    return hash;
}

void player_events_emit_open(struct world *world, struct use *use) {
    struct event event;
    uint64_t hash = use->now.node ? describe_dialogue(world, use, &event)
                                  : describe_container(world, use, &event);
    if (hash == use->sent_open) return;
    use->sent_open = hash;
    emit_now_to_player(world, use->player, event);
}

#include "world/tell.h"

#include "base/hash.h"
#include "world/describe.h"
#include "world/tick.h"

void tell(struct world *world, enum audience audience, struct room *room, struct player *player,
          struct event *event) {
    if (!event->serial) event->serial = ++world->serial;
    if (audience == AUDIENCE_ROOM) tick_request(world, room);
    world->listener->tell(world->listener, audience, room ? room->owner : NULL,
                          player ? player->owner : NULL, event);
}

void tell_room(struct world *world, struct room *room, struct event event) {
    event.room = room->id;
    tell(world, AUDIENCE_ROOM, room, NULL, &event);
}

void tell_player(struct world *world, struct player *player, struct event event) {
    event.room = player->room ? player->room->id : NULL;
    event.player = player->id;
    tell(world, AUDIENCE_PLAYER, player->room, player, &event);
}

void notify_room(struct world *world, struct room *room, struct player *about, struct event event) {
    event.room = room->id;
    VEC_PUSH(world->journal.notices, (struct notice){AUDIENCE_ROOM, room, about, event});
}

void notify_player(struct world *world, struct player *player, struct event event) {
    event.room = player->room ? player->room->id : NULL;
    event.player = player->id;
    VEC_PUSH(world->journal.notices, (struct notice){AUDIENCE_PLAYER, player->room, player, event});
}

void notify_correction(struct world *world, struct player *player) {
    notify_player(
        world, player,
        (struct event){.type = EVENT_CORRECTION, .correction = {player->pos, player->epoch}});
}

/* These are the player's wherever they are, so they carry no room. */
static void tell_if_news(struct world *world, struct player *player, struct event event,
                         uint64_t hash, uint64_t *told) {
    if (hash == *told) return;
    *told = hash;
    event.player = player->id;
    tell(world, AUDIENCE_PLAYER, NULL, player, &event);
}

static uint64_t hash_instances(uint64_t hash, instance_list instances) {
    EACH(const struct instance_record, instance, instances) {
        hash = hash_text(hash_text(hash, instance->id), instance->location.section);
        hash = hash_integer(hash,
                            (uint64_t)instance->count << 32 | (uint32_t)instance->traits.charges);
        hash =
            hash_integer(hash, (uint64_t)instance->location.slot << 1 | instance->traits.activated);
    }
    return hash_integer(hash, instances.count);
}

static uint64_t hash_numbers(uint64_t hash, number_list numbers) {
    EACH(const struct named_number, number, numbers)
        hash = hash_number(hash_text(hash, number->name), number->value);
    return hash_integer(hash, numbers.count);
}

void tell_inventory(struct world *world, struct player *player) {
    struct inventory_info inventory = describe_inventory(world, player);
    uint64_t hash = hash_number(hash_integer(0, (uint64_t)inventory.selected), inventory.weight_kg);
    tell_if_news(world, player, (struct event){.type = EVENT_INVENTORY, .inventory = inventory},
                 hash_instances(hash, inventory.instances), &player->told_inventory);
}

void tell_character(struct world *world, struct player *player) {
    struct character_info character = describe_character(world, player);
    uint64_t hash = hash_numbers(hash_numbers(0, character.attributes), character.effects);
    EACH(const char *const, tag, character.tags) hash = hash_text(hash, *tag);
    tell_if_news(world, player, (struct event){.type = EVENT_CHARACTER, .character = character},
                 hash, &player->told_character);
}

void tell_container(struct world *world, struct use *use) {
    bool stash = use->option->container == PLACE_STASH;
    struct event event = {.type = EVENT_CONTAINER,
                          .container = {
                              .object = use->object->id,
                              .type = use->option->container,
                              .slots = stash ? world->catalogue->stash_slots
                                             : use->object->placed->interactable->slots,
                              .instances = describe_instances(world, stash ? use->player->stash
                                                                           : use->object->contents),
                          }};
    uint64_t hash = hash_instances((uint64_t)event.container.slots, event.container.instances);
    if (hash == use->told_open) return;
    use->told_open = hash;
    tell_player(world, use->player, event);
}

struct event setting_event(const struct room *room, enum event_type type) {
    const struct layout *layout = room->layout;
    struct event event = {.type = type, .room = room->id};
    if (type == EVENT_SOLIDS) {
        event.solids.at = layout->solids.at;
        event.solids.count = layout->solids.count;
    } else {
        event.setting.layout = layout->definition.id;
        event.setting.rules = layout->rules.json;
    }
    return event;
}

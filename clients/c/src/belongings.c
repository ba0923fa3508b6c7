/* Reading what players have: their stacks, and their attributes. */
#include "client.h"

const struct latch_value *latch_find_value(const struct latch_value *values, size_t count,
                                           const char *name) {
    for (size_t i = 0; i < count; i++)
        if (same_text(values[i].name, name)) return &values[i];
    return NULL;
}

/* A bag's section may have the same name as the player's first, so the place's type counts. */
static const struct latch_instance *in_hand(const struct latch_rules *rules,
                                            const struct latch_instance *instances, size_t count,
                                            int64_t selected) {
    for (size_t i = 0; rules->sections_count && i < count; i++) {
        const struct latch_place *place = &instances[i].place;
        if (same_text(place->type, "carried") && same_text(place->section, rules->sections[0].id) &&
            place->slot == selected)
            return &instances[i];
    }
    return NULL;
}

const struct latch_instance *latch_held(const struct latch_player *player) {
    const struct latch_inventory_message *inventory = player->inventory;
    if (!player->room || !inventory->has_selected) return NULL;
    return in_hand(player->room->rules, inventory->instances, inventory->instances_count,
                   inventory->selected);
}

const struct latch_instance *latch_held_by(const struct latch_room *room, const char *player) {
    const struct latch_occupant *occupant = latch_find_occupant(room, player);
    const struct latch_appearance_message *shown = occupant ? occupant->appearance : NULL;
    if (!shown || !shown->has_selected) return NULL;
    return in_hand(room->rules, shown->instances, shown->instances_count, shown->selected);
}

const struct latch_instance *latch_next_in_bag(const struct latch_instance *instances, size_t count,
                                               const char *bag,
                                               const struct latch_instance *previous) {
    for (size_t i = previous ? (size_t)(previous - instances) + 1 : 0; i < count; i++) {
        const struct latch_place *place = &instances[i].place;
        if (same_text(same_text(place->type, "item") ? place->instance : NULL, bag))
            return &instances[i];
    }
    return NULL;
}

double latch_balance(const struct latch_player *player, const char *currency) {
    const struct latch_character_message *character = player->character;
    const struct latch_value *balance =
        latch_find_value(character->attributes, character->attributes_count, currency);
    return balance ? balance->number : 0;
}

double latch_max_of(const struct latch_player *player, const char *attribute, double otherwise) {
    const struct latch_value *moved =
        latch_find_value(player->character->max, player->character->max_count, attribute);
    if (moved) return moved->number;
    const struct latch_rules *rules = player->room ? player->room->rules : NULL;
    for (size_t i = 0; rules && i < rules->attributes_count; i++)
        if (rules->attributes[i].has_max && same_text(rules->attributes[i].name, attribute))
            return rules->attributes[i].max;
    return otherwise;
}

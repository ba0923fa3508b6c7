/* Named values on players, objects, rooms and stores: variables, attributes, effects, cooldowns. */
#include "world/state/state.h"

const struct fact *fact_find(const struct fact *facts, enum fact_kind kind, const char *name) {
    while (facts && !(facts->kind == kind && text_equal(facts->name, name))) facts = facts->next;
    return facts;
}

double fact_value(const struct fact *facts, enum fact_kind kind, const char *name,
                  double otherwise) {
    const struct fact *fact = fact_find(facts, kind, name);
    return fact ? fact->now.value : otherwise;
}

void fact_set(struct world *world, struct entity *owner, enum fact_kind kind, const char *name,
              double value) {
    fact_set_scalar(world, owner, kind, name, (struct scalar){value});
}

void fact_set_scalar(struct world *world, struct entity *owner, enum fact_kind kind,
                     const char *name, struct scalar value) {
    struct fact *fact = (struct fact *)fact_find(*facts_of(owner), kind, name);
    if (!fact) {
        fact = entity_new(ENTITY_FACT, name);
        fact->owner = owner;
        fact->kind = kind;
    }
    EDIT(world, fact, next) *next = (struct fact_state){true, value.number, value.text};
}

void fact_unset(struct world *world, struct entity *owner, enum fact_kind kind, const char *name) {
    struct fact *fact = (struct fact *)fact_find(*facts_of(owner), kind, name);
    if (fact) journal_set_exists(world, &fact->entity, false);
}

void facts_clear(struct world *world, struct entity *owner, bool keep_rolls) {
    for (struct fact *fact = *facts_of(owner), *next; fact; fact = next) {
        next = fact->next;
        if (!keep_rolls || fact->kind != FACT_DRAWS)
            journal_set_exists(world, &fact->entity, false);
    }
}

enum { SLOT_NAME_SIZE = 12 };

const char *fact_sender(const struct slot *slot) {
    char name[SLOT_NAME_SIZE];
    text_format(name, sizeof name, "%d", slot->index);
    const struct fact *fact = fact_find(*facts_of(slot->holder.owner), FACT_SENDER, name);
    return fact ? fact->now.text : NULL;
}

void fact_set_sender(struct world *world, const struct slot *slot, const char *sender) {
    char name[SLOT_NAME_SIZE];
    text_format(name, sizeof name, "%d", slot->index);
    if (sender)
        fact_set_scalar(world, slot->holder.owner, FACT_SENDER, name,
                        (struct scalar){.text = sender});
    else
        fact_unset(world, slot->holder.owner, FACT_SENDER, name);
}

#define BAN_NAME "ban"

/* Its alarm may not have been reached yet, if it ended while the player was not loaded. */
struct ban fact_ban(const struct world *world, const struct player *player) {
    const struct fact *fact = fact_find(player->facts, FACT_BAN, BAN_NAME);
    if (!fact || fact_end_ms(fact) <= world->now_ms) return (struct ban){0};
    return (struct ban){fact->now.text, (int64_t)fact->now.value};
}

void fact_set_ban(struct world *world, struct player *player, struct ban ban) {
    if (ban.reason)
        fact_set_scalar(world, &player->entity, FACT_BAN, BAN_NAME,
                        (struct scalar){(double)ban.until_ms, ban.reason});
    else
        fact_unset(world, &player->entity, FACT_BAN, BAN_NAME);
}

int64_t cooldown_left_ms(const struct world *world, const struct fact *facts, const char *name) {
    return MAX(0, (int64_t)fact_value(facts, FACT_COOLDOWN, name, 0) - world->now_ms);
}

void cooldown_start(struct world *world, struct entity *owner, const char *name, int64_t ms) {
    if (ms > 0) fact_set(world, owner, FACT_COOLDOWN, name, (double)(world->now_ms + ms));
}

int64_t fact_end_ms(const struct fact *fact) {
    bool ends =
        (fact->kind == FACT_EFFECT || fact->kind == FACT_COOLDOWN || fact->kind == FACT_BAN) &&
        fact->now.value > 0;
    return ends && fact->now.exists ? (int64_t)fact->now.value : NEVER_MS;
}

void fact_schedule(struct world *world, struct fact *fact) {
    alarm_set(world, &fact->alarm, ALARM_FACT, fact_end_ms(fact));
}

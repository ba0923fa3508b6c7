/* Where scripts' random numbers come from. A seed depends only on a secret of whoever set the
 * script off, on the script, and on how many of its draws they have committed. So no choice of
 * target, stack, object or room, and no refusal, prompt or restart, gives a player another roll. */
#include "base/hash.h"
#include "world/rules/rules.h"

/* A fact of the kind FACT_DRAWS is named for its script, and no script can have this id. */
static const char SECRET[] = "/secret";

static struct entity *drawer_of(const struct context *context) {
    return context->initiator ? &context->initiator->entity : &context->room->entity;
}

/* Of 52 bits, which a fact holds exactly. */
static double secret_of(const struct world *world, const struct player *player) {
    return fact_value(player->facts, FACT_DRAWS, SECRET,
                      (double)(hash_text(hash_text(world->seed, SECRET), player->id) >> 12));
}

static double draws_of(struct entity *drawer, const struct script *script) {
    return fact_value(*facts_of(drawer), FACT_DRAWS, script->definition.id, 0);
}

uint64_t random_seed(const struct context *context, const struct script *script) {
    uint64_t secret = context->initiator ? (uint64_t)secret_of(context->world, context->initiator)
                                         : context->room->seed;
    uint64_t seed =
        hash_number(hash_text(secret, script->definition.id), draws_of(drawer_of(context), script));
    return context->turn ? hash_integer(seed, context->turn) : seed;
}

void random_save_secret(struct world *world, struct player *player) {
    if (!fact_find(player->facts, FACT_DRAWS, SECRET))
        fact_set(world, &player->entity, FACT_DRAWS, SECRET, secret_of(world, player));
}

static void count_draw(struct world *world, struct entity *drawer, const struct script *script) {
    if (drawer->kind == ENTITY_PLAYER) random_save_secret(world, (struct player *)drawer);
    fact_set(world, drawer, FACT_DRAWS, script->definition.id, draws_of(drawer, script) + 1);
}

void random_use_draw(const struct context *context, const struct script *script) {
    count_draw(context->world, drawer_of(context), script);
}

void random_note_draw(const struct context *context, const struct script *script) {
    struct journal *journal = &context->world->journal;
    if (!context->consumes_draws) return;
    EACH(struct draw, draw, journal->draws)
        if (draw->drawer == drawer_of(context) && draw->script == script) return;
    VEC_PUSH(journal->draws, (struct draw){drawer_of(context), script});
}

void random_commit(struct world *world) {
    EACH(struct draw, draw, world->journal.draws) count_draw(world, draw->drawer, draw->script);
    world->journal.draws.count = 0;
}

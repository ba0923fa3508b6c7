/* Where random numbers come from: those of rolls, of random values and of scripts. Each depends
 * only on a secret of whoever set it off, on the table or script, and on how many of its draws they
 * have committed. So no choice of target, stack, object or room, and no refusal, prompt or restart,
 * gives a player another roll. */
#include "base/hash.h"
#include "base/keyed_hash.h"
#include "world/rules/rules.h"

/* A fact of the kind FACT_DRAWS is named for its script, and no script can have these ids. */
static const char SECRET[] = "/secret", KEY[] = "/key", VALUE_DRAWS[] = "/random",
                  TABLE_DRAWS[] = "/table/";

static struct entity *drawer_of(const struct context *context) {
    if (context->initiator) return &context->initiator->entity;
    return context->room ? &context->room->entity : &context->store->entity;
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
                      : context->room    ? context->room->seed
                                         : hash_text(context->world->seed, context->store->address);
    uint64_t seed =
        hash_number(hash_text(secret, script->definition.id), draws_of(drawer_of(context), script));
    return context->turn ? hash_integer(seed, context->turn) : seed;
}

static void save_script_secret(struct world *world, struct player *player) {
    if (!fact_find(player->facts, FACT_DRAWS, SECRET))
        fact_set(world, &player->entity, FACT_DRAWS, SECRET, secret_of(world, player));
}

static void count_draw(struct world *world, struct entity *drawer, const struct script *script) {
    if (drawer->kind == ENTITY_PLAYER) save_script_secret(world, (struct player *)drawer);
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

/* The secret of rolls and random values. A room's id may be used again, but not its seed. */
static const char *saved_key(struct world *world, struct entity *drawer) {
    const struct fact *saved = fact_find(*facts_of(drawer), FACT_DRAWS, KEY);
    if (saved) return saved->now.text;
    const struct room *room = drawer->kind == ENTITY_ROOM ? (struct room *)drawer : NULL;
    const char *id = room                           ? room->id
                     : drawer->kind == ENTITY_STORE ? ((struct shared_store *)drawer)->address
                                                    : ((struct player *)drawer)->id;
    unsigned long long seed = room ? room->seed : world->seed, halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] =
            keyed_hash(world->draw_key, arena_format(&world->scratch, "%d/%llx/%s", i, seed, id));
    const char *key = arena_format(&world->scratch, "%016llx%016llx", halves[0], halves[1]);
    fact_set_scalar(world, drawer, FACT_DRAWS, KEY, (struct scalar){.text = key});
    return key;
}

void random_save_secrets(struct world *world, struct entity *drawer) {
    if (drawer->kind == ENTITY_PLAYER && world->catalogue->definitions[COLLECTION_SCRIPTS].count)
        save_script_secret(world, (struct player *)drawer);
    if (world->catalogue->draws) saved_key(world, drawer);
}

/* Each table has its own count, so that cheap rolls cannot be spent to skip a poor draw of another.
 */
static uint64_t draw_bits(const struct context *context) {
    struct world *world = context->world;
    struct entity *drawer = drawer_of(context);
    char name[sizeof TABLE_DRAWS + ID_SIZE], message[sizeof name + 24];
    text_format(name, sizeof name, "%s%s", context->table ? TABLE_DRAWS : VALUE_DRAWS,
                context->table ? context->table->definition.id : "");
    double count = fact_value(*facts_of(drawer), FACT_DRAWS, name, 0);
    fact_set(world, drawer, FACT_DRAWS, name, count + 1);
    text_format(message, sizeof message, "%s/%lld", name, (long long)count);
    return keyed_hash(saved_key(world, drawer), message);
}

bool random_may_draw(const struct context *context) {
    struct journal *journal = &context->world->journal;
    journal->drew = true;
    /* A blank uses up its draw, or the player would meet the same one for ever. */
    if (journal->draw_mode == DRAW_BLANK) draw_bits(context);
    return journal->draw_mode != DRAW_LOWEST && journal->draw_mode != DRAW_HIGHEST &&
           journal->draw_mode != DRAW_BLANK;
}

bool random_loot_is_in_the_way(const struct context *context) {
    return context->world->journal.draw_mode == DRAW_TO_GROUND;
}

double random_fraction(const struct context *context) {
    return ldexp((double)(draw_bits(context) >> 11), -53);
}

/* A range has fewer than 2^41 numbers, so the remainder's bias is under one in eight million. */
int64_t random_between(const struct context *context, int64_t least, int64_t most) {
    if (!random_may_draw(context))
        return context->world->journal.draw_mode == DRAW_HIGHEST ? most : least;
    return least + (int64_t)(draw_bits(context) % (uint64_t)(most - least + 1));
}

/* Whether the work must be undone, and done again in the next mode. */
static bool needs_another_pass(const struct context *context, bool ok, bool for_real) {
    const struct journal *journal = &context->world->journal;
    if (journal->missed && !journal->cannot_wait) return false;
    switch (journal->draw_mode) {
    case DRAW_LOWEST: return ok && journal->drew;
    case DRAW_HIGHEST: return ok && for_real;
    case DRAW_BLANK: return false;
    /* With no room there is no ground, and no player to learn from a refusal. */
    default: return !ok && context->room;
    }
}

/* Work is first done with no draws: a roll does nothing, and a random value is its lowest. If it
 * meets neither, as most does not, that was the real thing. Otherwise it is undone and rehearsed
 * again with each random value at its highest. Only those two rehearsals can refuse it.
 *
 * Then it is done for real. That can still fail, as when loot takes the slot that a later action
 * needs, so it is tried again with the loot on the ground. Failing that, the draws are blanks, and
 * it ends as the first rehearsal did. Whichever pass stands is whole, so every price is paid. */
static bool run_guarded(const struct context *context, guarded_work *work, const void *argument,
                        bool for_real) {
    struct journal *journal = &context->world->journal;
    if (journal->draw_mode) return work(context, argument);
    struct savepoint savepoint = journal_savepoint(context->world);
    struct action_counts counts = context->counts ? *context->counts : (struct action_counts){0};
    journal->drew = false;
    journal->draw_mode = DRAW_LOWEST;
    bool ok = work(context, argument);
    while (needs_another_pass(context, ok, for_real)) {
        journal_roll_back(context->world, savepoint);
        if (context->counts) *context->counts = counts;
        struct context again = *context;
        if (++journal->draw_mode == DRAW_BLANK)
            context_fault(context, "What was drawn could not apply, so it counts as a blank: %s",
                          context->refusal->message);
        else if (journal->draw_mode >= DRAW_FOR_REAL && context->room &&
                 !apply_mode_specs[context->mode].survives_full_room)
            again.mode = APPLY_FOR_DRAW;
        ok = work(&again, argument);
    }
    journal->draw_mode = DRAW_UNGUARDED;
    return ok;
}

bool random_guard(const struct context *context, guarded_work *work, const void *argument) {
    return run_guarded(context, work, argument, true);
}

bool random_rehearse(const struct context *context, guarded_work *work, const void *argument) {
    return run_guarded(context, work, argument, false);
}

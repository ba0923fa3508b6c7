#include "world/chance.h"

#include "base/hash.h"
#include "world/facts.h"
#include "world/index.h"

/* A fact of the kind FACT_ROLLS is named for its script, and no script can have this id. */
static const char SECRET[] = "/secret";

static struct entity *roller_of(const struct scene *scene) {
    return scene->initiator ? &scene->initiator->entity : &scene->room->entity;
}

/* Of 52 bits, which a fact holds exactly. */
static double secret_of(const struct world *world, const struct player *player) {
    return fact_value(player->facts, FACT_ROLLS, SECRET,
                      (double)(hash_text(hash_text(world->seed, SECRET), player->id) >> 12));
}

static double draws_of(struct entity *roller, const struct script *script) {
    return fact_value(*facts_of(roller), FACT_ROLLS, script->definition.id, 0);
}

uint64_t chance_seed(const struct scene *scene, const struct script *script) {
    uint64_t secret =
        scene->initiator ? (uint64_t)secret_of(scene->world, scene->initiator) : scene->room->seed;
    uint64_t seed =
        hash_number(hash_text(secret, script->definition.id), draws_of(roller_of(scene), script));
    return scene->turn ? hash_integer(seed, scene->turn) : seed;
}

void chance_keep_secret(struct world *world, struct player *player) {
    if (!fact_among(player->facts, FACT_ROLLS, SECRET))
        fact_set(world, &player->entity, FACT_ROLLS, SECRET, secret_of(world, player));
}

static void count_draw(struct world *world, struct entity *roller, const struct script *script) {
    if (roller->kind == ENTITY_PLAYER) chance_keep_secret(world, (struct player *)roller);
    fact_set(world, roller, FACT_ROLLS, script->definition.id, draws_of(roller, script) + 1);
}

void chance_use_draw(const struct scene *scene, const struct script *script) {
    count_draw(scene->world, roller_of(scene), script);
}

void chance_note_draw(const struct scene *scene, const struct script *script) {
    struct journal *journal = &scene->world->journal;
    if (!scene->deciding) return;
    EACH(struct draw, draw, journal->draws)
        if (draw->roller == roller_of(scene) && draw->script == script) return;
    VEC_PUSH(journal->draws, (struct draw){roller_of(scene), script});
}

void chance_commit(struct world *world) {
    EACH(struct draw, draw, world->journal.draws) count_draw(world, draw->roller, draw->script);
    world->journal.draws.count = 0;
}

/* Tests the invariants that state.h lists. It visits everything, so it is for tests. */
#include "base/hash.h"
#include "world/state/state.h"

struct checker {
    struct world *world;
    const char *broken;
};

#define REQUIRE(number, subject, condition) require(checker, number, subject, #condition, condition)

static void require(struct checker *checker, int number, const char *subject, const char *text,
                    bool holds) {
    if (!holds && !checker->broken)
        checker->broken = arena_format(
            &checker->world->scratch, "Invariant %d is broken for '%s': %s", number, subject, text);
}

static bool is_set(const struct alarm *alarm) {
    return alarm->deadline.position || alarm->waits;
}

static bool load_is_current(const struct world *world, struct instance *instance) {
    struct load kept = instance_load(world, instance);
    instance->load_revision = 0;
    struct load fresh = instance_load(world, instance);
    return kept.weight_g == fresh.weight_g && kept.stacks == fresh.stacks &&
           kept.depth == fresh.depth;
}

static void check_holder(struct checker *checker, const struct holder *holder, int depth) {
    struct world *world = checker->world;
    section_list sections = holder_sections(world, holder);
    for (struct instance *instance = *holder_list(holder); instance; instance = instance->next) {
        const struct instance_state *now = &instance->now;
        const struct section *section = sections_find(sections, now->slot.holder.section);
        const char *id = instance->id;
        REQUIRE(2, id, now->exists && now->count > 0);
        REQUIRE(2, id, slot_is_within(&now->slot, &(struct slot){*holder, NO_SLOT}));
        REQUIRE(2, id, !instance->next || instance_comes_before(instance, instance->next));
        REQUIRE(2, id,
                instance->section_rank == (section ? section - sections.at : (int)sections.count));
        REQUIRE(2, id, depth <= NESTING_DEPTH_MAX && (!instance->contents || now->count == 1));
        REQUIRE(9, id, is_set(&instance->alarm) == (now->spoils_ms != 0));
        REQUIRE(11, id,
                items_equal(now->item, catalogue_item(world->catalogue, now->item->definition.id)));
        REQUIRE(11, id, !now->spoils_ms == !now->item->spoil.after_ms);
        REQUIRE(2, id, load_is_current(world, instance));
        struct holder inside = holder_inside(instance);
        check_holder(checker, &inside, depth + 1);
    }
}

static void check_belongings(struct checker *checker, struct entity *owner) {
    for (struct holder holder = {owner}; holder_next(&holder);) check_holder(checker, &holder, 0);
    for (const struct fact *fact = *facts_of(owner); fact; fact = fact->next) {
        REQUIRE(8, fact->name, fact->now.exists && fact->owner == owner);
        REQUIRE(8, fact->name, !fact->next || strcmp(fact->name, fact->next->name) <= 0);
        REQUIRE(9, fact->name, is_set(&fact->alarm) || fact_end_ms(fact) == NEVER_MS);
    }
}

static size_t count_in(struct player *const *players, size_t count, const struct player *player) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) found += players[i] == player;
    return found;
}

static uint64_t hash_character(const struct character *character) {
    uint64_t hash = hash_number((uint64_t)character->weight_g, character->speed);
    EACH(const struct stacked_effect, stacked, character->effects)
        hash =
            hash_integer(hash_integer(hash, (uintptr_t)stacked->effect), (uint64_t)stacked->stacks);
    return hash;
}

static void check_interest(struct checker *checker, const struct player *player) {
    const struct interest *interest = player->interest;
    REQUIRE(15, player->id, !interest == !(player->now.room && room_has_range(player->now.room)));
    if (!interest) return;
    player_vec at_home = interest->home->players;
    REQUIRE(15, player->id, count_in(at_home.at, at_home.count, player) == 1);
    EACH(const struct viewed_cell, viewed, interest->viewed) {
        player_vec viewers = viewed->cell->viewers;
        REQUIRE(15, player->id, count_in(viewers.at, viewers.count, player) == 1);
    }
}

static void check_player(struct checker *checker, struct player *player) {
    const struct room *room = player->now.room;
    const struct use *use = player->use;
    const char *id = player->id;
    check_belongings(checker, &player->entity);
    check_interest(checker, player);
    REQUIRE(1, id, !player->inventory_stale && !player->use_stale && !player->entering);
    if (room) {
        const struct world *world = checker->world;
        size_t travelling = player->now.travel.layout != NULL;
        REQUIRE(4, id, count_in(room->players.at, room->players.count, player) == 1);
        REQUIRE(4, id,
                count_in(world->travellers.at, world->travellers.count, player) == travelling);
    } else {
        REQUIRE(4, id,
                !player->online && !use && !player->menu && !player->object &&
                    (!player->now.travel.layout || player->now.travel.room));
    }
    for (const struct timer *timer = player->timers; timer; timer = timer->next)
        REQUIRE(9, timer_name(timer), is_set(&timer->alarm) || !player->online);
    if (use) {
        const struct use *listed = use->object ? use->object->uses : use;
        while (listed && listed != use) listed = listed->next;
        REQUIRE(5, id, use->now.exists && use->player == player && listed);
        REQUIRE(5, id, use->room == room && (!use->object || use->object->room == room));
    }
    size_t trades = use && use->now.phase == PHASE_OPEN && use->trade;
    for (use = player->object ? player->object->uses : NULL; use; use = use->next)
        trades += use->now.phase == PHASE_OPEN && use->trade;
    REQUIRE(5, id, trades <= 1);
    if (!player->character.fresh) return;
    uint64_t cached = hash_character(&player->character);
    player->character.fresh = false;
    REQUIRE(10, id, cached == hash_character(character_of(checker->world, player)));
}

static bool grid_has(struct world *world, const struct grid *grid, const struct object *object) {
    grid_search(grid, body_bounds(&object->now.body), &world->found);
    bool found = false;
    while (world->found.count) found |= world->found.at[--world->found.count] == object;
    return found;
}

static void check_object(struct checker *checker, struct object *object) {
    struct world *world = checker->world;
    const struct room *room = object->room;
    const struct placed *placed = object->now.placed;
    const char *id = object->id;
    bool here = object_is_here(&object->now);
    check_belongings(checker, &object->entity);
    REQUIRE(1, id, !object_is_stale(object));
    const struct cell *cell = object->cell;
    REQUIRE(15, id, !cell == !(room->cells && here && !object->bearer));
    if (cell) {
        REQUIRE(15, id, cell->objects.at[object->place_in_cell] == object);
        REQUIRE(15, id,
                cell == cell_find(room->cells, cell_key_of(room->cells, id, &object->now.body)));
    }
    REQUIRE(3, id, !object->ground == !(here && placed->stack.item));
    REQUIRE(3, id, here || (!object->contents && !object->timers && !object->uses));
    for (const struct use *use = object->uses; use; use = use->next)
        REQUIRE(5, id, use->object == object && use->player->use == use);
    REQUIRE(6, id,
            grid_has(world, &room->blocker_grid, object) ==
                (here && placed->interactable->blocks.count));
    const struct player *bearer = object->bearer;
    if (bearer) {
        REQUIRE(6, id, bearer->object == object && bearer->now.room == room && !object->contents);
        REQUIRE(6, id, room->player_objects.at[object->among_players.index].x == bearer->now.pos.x);
        REQUIRE(6, id, vec3_equal(object->now.body.frame.pos, bearer->now.pos));
        REQUIRE(11, id, bearer->waits || placed == character_player_object(world, object->bearer));
    }
    if (object->origin != ORIGIN_LAYOUT) return;
    REQUIRE(6, id, grid_has(world, &room->layout_grid, object) == here);
    REQUIRE(11, id, placed == definitions_layout_object(world, room->layout, id));
}

static void check_room(struct checker *checker, struct room *room) {
    struct world *world = checker->world;
    int added[QUOTA_COUNT] = {0};
    check_belongings(checker, &room->entity);
    REQUIRE(11, room->id,
            room->layout == catalogue_layout(world->catalogue, room->layout->definition.id));
    EACH(struct player *, player, room->players) REQUIRE(4, room->id, (*player)->now.room == room);
    MAP_EACH(struct object, object, &room->objects) {
        check_object(checker, object);
        added[QUOTA_OBJECTS] += object->origin != ORIGIN_LAYOUT && !object->bearer;
    }
    MAP_EACH(const struct timer, timer, &room->timers) {
        REQUIRE(9, timer_name(timer), is_set(&timer->alarm) || !timer_types[timer->kind].comes_due);
        added[QUOTA_TIMERS] += timer->kind == TIMER_ACTIONS;
    }
    for (int quota = 0; quota < QUOTA_COUNT; quota++)
        REQUIRE(7, room->id, added[quota] == room->added[quota]);

    bvh_search(&room->spawned_tree, RECT_EVERYWHERE, &world->found);
    bvh_search(&room->dropped_tree, RECT_EVERYWHERE, &world->found);
    REQUIRE(6, room->id, world->found.count == (size_t)added[QUOTA_OBJECTS]);
    world->found.count = 0;
}

const char *world_check(struct world *world) {
    struct checker *checker = &(struct checker){world};
    const struct journal *journal = &world->journal;
    REQUIRE(1, "journal", !journal->entries.count && !journal->history.count);
    REQUIRE(1, "journal", !journal->events.count && !journal->draws.count && !journal->menus.count);
    REQUIRE(1, "journal",
            !journal->wirings.count && !journal->landings.count && !journal->draw_mode &&
                !world->stale_vars);
    REQUIRE(1, "world", !world->stale_objects.count && !world->stale_inventories.count);
    REQUIRE(1, "world", !world->stale_uses.count && !world->unsettled.count && !world->found.count);
    MAP_EACH(struct player, player, &world->players) check_player(checker, player);
    MAP_EACH(struct room, room, &world->rooms)
        if (room->now.exists) check_room(checker, room);
    MAP_EACH(struct shared_store, store, &world->stores) check_belongings(checker, &store->entity);
    return checker->broken;
}

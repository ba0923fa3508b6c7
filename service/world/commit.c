#include "world/commit.h"
#include "world/publish/publish.h"

void commit_begin(struct world *world) {
    scratch_reset(world);
    world->journal.missed = world->journal.met_new_store = false;
    world->journal.cannot_wait = world->journal.gives_up = false;
    world->journal.stores_met.count = 0;
    world->requester = NULL;
    world->journal.first_id = world->ids->count;
}

void commit_begin_without_waiting(struct world *world) {
    commit_begin(world);
    world->journal.cannot_wait = true;
}

/* The ids that it took are not given back, since a refusal may have named one. */
void commit_abandon(struct world *world) {
    journal_roll_back(world, (struct savepoint){.ids = world->ids->count});
}

bool commit_must_wait(const struct world *world) {
    return world->journal.missed && !world->journal.cannot_wait;
}

static bool has_anything_to_commit(const struct world *world) {
    const struct journal *journal = &world->journal;
    return journal->entries.count || journal->history.count || journal->events.count ||
           journal->draws.count || world->stale_inventories.count || world->stale_objects.count ||
           world->stale_vars || journal->menus.count || journal->wirings.count;
}

/* Makes one change final: what must go with it, then its records, then its events. False if it has
 * met something that is not loaded, and so has been rolled back. */
static bool commit_journal(struct world *world) {
    if (!has_anything_to_commit(world)) return !commit_must_wait(world);
    do {
        quota_evict(world);
        uses_finish_ended(world);
        reconcile_freed_ids(world);
    } while (wiring_fire_leftovers(world));
    if (world->has_copies) waiting_check_edits(world);
    if (commit_must_wait(world)) {
        commit_abandon(world);
        return false;
    }
    unfinished_uses_note(world);
    random_commit(world);
    journal_seal(world);
    changes_save(world);
    changes_emit(world);
    journal_clear(world);
    return true;
}

bool commit_without_follow_ups(struct world *world) {
    bool committed = commit_journal(world);
    for (int generation = 0; world->journal.landings.count; generation++) {
        world->journal.cannot_wait = true;
        zones_fire_landings(world, generation);
        commit_journal(world);
    }
    world->journal.missed = world->journal.cannot_wait = world->journal.gives_up = false;
    return committed;
}

static void update_use(struct world *world, struct use *use) {
    bool was_open = use->now.phase == PHASE_OPEN;
    use_update(world, use);
    if (was_open && use->now.exists) player_events_emit_open(world, use);
}

static void commit_follow_ups(struct world *world) {
    size_t settled = 0, updated = 0;
    while (settled < world->unsettled.count || updated < world->stale_uses.count) {
        struct player *player;
        if (settled < world->unsettled.count) {
            player = world->unsettled.at[settled++];
            attributes_settle(world, player);
            player_object_update(world, player);
        } else {
            player = world->stale_uses.at[updated++];
            player->use_stale = false;
            if (player->use) update_use(world, player->use);
        }
        if (!commit_without_follow_ups(world)) waiting_add_player(world, player);
    }
    EACH(struct player *, player, world->unsettled) (*player)->late_min_count = 0;
    world->unsettled.count = world->stale_uses.count = 0;
}

bool commit_change(struct world *world) {
    if (commit_without_follow_ups(world)) {
        if (world->unsettled.count || world->stale_uses.count) commit_follow_ups(world);
        return true;
    }
    /* They would see the position of a move that is about to be taken back. */
    EACH(struct player *, player, world->stale_uses) {
        (*player)->use_stale = false;
        waiting_add_player(world, *player);
    }
    world->stale_uses.count = 0;
    return false;
}

void commit_without_events(struct world *world) {
    journal_seal(world);
    changes_save(world);
    journal_clear(world);
}

void commit_loaded(struct world *world) {
    journal_seal(world);
    journal_clear(world);
}

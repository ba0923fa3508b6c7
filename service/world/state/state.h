/* The whole of the world's memory. Only world/ includes this.
 *
 * These invariants hold between changes. check.c tests each of them, under the same numbers.
 *
 *  1. No change is open: the journal and the lists of what is stale are empty, as is the stack of
 *     searches.
 *  2. An instance has at least one unit, is on the list of the holder that its slot names, and
 *     shares that slot with no other. A list is in order of section and slot.
 *  3. An object that is here and is an item holds one instance on the ground, and no other object
 *     does. One that is not here holds nothing, and nobody uses it.
 *  4. A player is on the list of the room that they are in, and only then may they be online, use
 *     something or be on their way to another level. Their group lists them while they are on it.
 *  5. A use is its player's only one, is on its object's list, and both are in the same room.
 *  6. A room's spatial indexes hold exactly the objects that are here.
 *  7. A room's counts of what players have added agree with its objects and timers.
 *  8. An owner's facts are in order of name, and each names that owner.
 *  9. Whatever ends by itself has its alarm set.
 * 10. A character that is marked fresh is what the player's items and facts give.
 * 11. Every definition that is pointed at is the present catalogue's, or a copy that equals it.
 *
 * These hold for each change, and are asserted where it is made.
 *
 * 12. Nothing is edited after it has ended.
 * 13. The units that it adds and removes are those that its ledger entries create and destroy.
 * 14. The objects that it changes are all in one room. */
#pragma once

#include "world/state/entities.h"

/* The change that is being made: what is needed to undo it, and what it will say if it commits. */
struct journal {
    VEC(struct journal_entry {
        struct entity *entity;
        const void *before; /* An image of its `now`. */
    })
    entries;
    VEC(struct record) history; /* Ledger entries and committed uses. */
    VEC(struct pending_event {
        enum audience audience;
        struct room *room;
        struct player *player;
        struct event event;
    })
    events;
    VEC(struct draw {
        struct entity *drawer;
        const struct script *script;
    })
    draws; /* Random numbers that answered a question. See rules/random.h. */
    struct arena images;
    bool editing; /* Inside an EDIT(). */
    int action_count;
    int64_t script_steps;
};

enum { RECENT_FAULTS = 64 };

struct world {
    const struct catalogue *catalogue;
    struct script_engine *scripts;
    struct world_listener *listener;
    struct id_generator *ids;
    int64_t now_ms, tick_ms;
    int rooms_per_player;
    uint64_t seed, serial;
    struct map rooms, players, groups;
    struct heap alarms;
    struct journal journal;
    struct script_budget script_total;
    bool position_was_read; /* See rules/reads.h. */

    /* See definitions.h. */
    struct map item_copies, layout_copies, spawned, names, lost_sections;
    VEC(struct placed *) replaced_copies;

    /* What a commit has yet to send, or to look at again. See invalidate.h. */
    VEC(struct object *) stale_objects;
    VEC(struct player *) stale_inventories, stale_uses, unsettled;

    /* See scratch.h. */
    struct arena scratch;
    VEC(struct entity *) ended;
    VEC(struct snippet *) snippets;

    struct problems problems; /* With the actions of the last request. */
    pointer_vec found;        /* A stack of spatial searches. */
    struct recent_fault {
        uint64_t hash;
        int64_t at_ms;
    } recent_faults[RECENT_FAULTS];
};

/* NEVER_MS unsets it. world.c acts on it by its kind, when it is due. */
static inline void alarm_set(struct world *world, struct alarm *alarm, enum alarm_kind kind,
                             int64_t due_ms) {
    alarm->kind = kind;
    heap_set(&world->alarms, &alarm->deadline, due_ms);
}

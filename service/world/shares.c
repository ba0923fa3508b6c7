#include "world/shares.h"

#include "base/text.h"
#include "world/objects.h"

#include <assert.h>

/* A share this small is never overdrawn, however full others have made the room. */
enum { SMALL_SHARE = 100 };
/* Finding the oldest objects means sorting them all, so several go at once. */
enum { EVICTED_TOGETHER = 50 };

static const struct cap {
    int most, reserve;
    const char *name;
} caps[STOCK_COUNT] = {
    [STOCK_OBJECTS] = {ADDED_OBJECTS_MAX, ADDED_OBJECTS_MAX / 5, "dropped and spawned objects"},
    [STOCK_TIMERS] = {TIMERS_PER_ROOM_MAX, TIMERS_PER_ROOM_MAX / 5, "timers"},
};

/* Invariant: a room has one for a player exactly while a count is above 0. */
struct share {
    int counts[STOCK_COUNT];
    struct budget timer_budget;
    char player[];
};

void share_count(struct room *room, enum stock stock, const char *player, int change) {
    room->added[stock] += change;
    if (!player) return;
    struct share *share = map_get(&room->shares, player);
    if (!share) {
        size_t size = strlen(player) + 1;
        share = mem_alloc(sizeof *share + size);
        memcpy(share->player, player, size);
        map_put(&room->shares, share->player, share);
    }
    share->counts[stock] += change;
    assert(share->counts[stock] >= 0);
    if (!share->counts[STOCK_OBJECTS] && !share->counts[STOCK_TIMERS])
        free(map_remove(&room->shares, player));
}

struct budget *share_timer_budget(struct room *room, const char *player) {
    if (!player) return &room->budget;
    struct share *share = map_get(&room->shares, player);
    return share ? &share->timer_budget : NULL;
}

static int share_of(const struct room *room, enum stock stock, const char *player) {
    const struct share *share = map_get(&room->shares, player);
    return share ? share->counts[stock] : 0;
}

bool share_has_room(const struct scene *scene, enum stock stock) {
    const struct cap *cap = &caps[stock];
    int total = scene->room->added[stock];
    if (2 * total < cap->most) return true;
    int own = scene->urgency >= URGENCY_EVENT ? 0 : share_of(scene->room, stock, scene->billed);
    int limit = scene->urgency >= URGENCY_EVENT   ? 2 * cap->most
                : scene->urgency == URGENCY_TIMER ? cap->most + cap->reserve
                                                  : cap->most;
    if (own < limit - total) return true;

    if (own)
        deny(scene, REASON_LIMIT_REACHED, "You have added your share of this room's %s: %d.",
             cap->name, own);
    else if (stock == STOCK_TIMERS) /* Timers that nobody asked for are most likely a loop. */
        misfit(scene, REASON_LIMIT_REACHED, "This room already has %d %s.", total, cap->name);
    else
        deny(scene, REASON_LIMIT_REACHED, "This room already has %d %s.", total, cap->name);
    refusal_add_number(scene->refusal, "limit", cap->most);
    return false;
}

static bool overdrawn(const struct room *room, enum stock stock, const char *player) {
    int free_count = caps[stock].most + caps[stock].reserve - room->added[stock];
    return free_count < room->added[stock] &&
           share_of(room, stock, player) > MAX(free_count, SMALL_SHARE);
}

bool share_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal) {
    return !overdrawn(room, STOCK_TIMERS, player->id) ||
           refuse(refusal, REASON_LIMIT_REACHED,
                  "You have set more than your share of this room's timers. Wait for some to run.");
}

static int compare_ages(const void *left, const void *right) {
    const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
    if (a->created_ms != b->created_ms) return a->created_ms < b->created_ms ? -1 : 1;
    return strcmp(a->id, b->id);
}

static void evict(struct world *world, struct room *room, const char *player) {
    size_t count = 0;
    struct object **own = ARENA_NEW(&world->scratch, struct object *, room->objects.count);
    MAP_EACH(struct object, object, &room->objects)
        if (text_equal(object->added_by, player)) own[count++] = object;
    qsort(own, count, sizeof *own, compare_ages);

    struct scene scene = scene_of_room(world, room, "expire", NULL);
    for (size_t i = 0; i < EVICTED_TOGETHER || overdrawn(room, STOCK_OBJECTS, player); i++)
        object_erase(&scene, own[i]);
}

void shares_evict(struct world *world) {
    for (size_t i = 0, count = world->journal.entries.count; i < count; i++) {
        const struct journal_entry *entry = &world->journal.entries.at[i];
        const struct object *object = (const struct object *)entry->entity;
        bool added = entry->entity->kind == ENTITY_OBJECT && entry->entity->exists &&
                     !((const struct entity *)entry->before)->exists;
        if (added && overdrawn(object->room, STOCK_OBJECTS, object->added_by))
            evict(world, object->room, object->added_by);
    }
}

void shares_free(struct room *room) {
    MAP_EACH(struct share, share, &room->shares) free(share);
    map_free(&room->shares);
}

/* A room has a cap on its added objects and on its timers, and no one player can use either up.
 *
 * What a player sets off counts against their share, and they may add only while that is less than
 * what is still free. Timers may go on into a reserve. Wiring for what has already happened, such
 * as a death, may go on to twice the cap, and then the player pays: their oldest objects are
 * removed, or their requests are refused until some of their timers have run. */
#include "world/rules/rules.h"

/* A share this small is never overdrawn, however full others have made the room. */
enum { SMALL_SHARE = 100 };
/* Finding the oldest objects means sorting them all, so several go at once. */
enum { EVICTED_TOGETHER = 50 };

static const struct cap {
    int most;
    const char *name;
} caps[QUOTA_COUNT] = {
    [QUOTA_OBJECTS] = {ADDED_OBJECTS_MAX, "dropped and spawned objects"},
    [QUOTA_TIMERS] = {TIMERS_PER_ROOM_MAX, "timers"},
};

bool quota_allows_adding(const struct context *context, enum quota quota) {
    const struct cap *cap = &caps[quota];
    int total = context->room->added[quota];
    if (2 * total < cap->most) return true;
    const struct apply_mode_spec *rule = &apply_mode_specs[context->mode];
    int own = rule->ignores_own_quota ? 0 : usage_of(context->room, quota, context->quota_player);
    int limit = cap->most * rule->quota_pct / 100;
    if (own < limit - total) return true;

    if (own)
        context_refuse(context, REASON_LIMIT_REACHED,
                       "You have added your share of this room's %s: %d.", cap->name, own);
    else if (quota == QUOTA_TIMERS) /* Timers that nobody asked for are most likely a loop. */
        context_refuse_or_fault(context, REASON_LIMIT_REACHED, "This room already has %d %s.",
                                total, cap->name);
    else
        context_refuse(context, REASON_LIMIT_REACHED, "This room already has %d %s.", total,
                       cap->name);
    refusal_add_number(context->refusal, "limit", cap->most);
    return false;
}

bool quota_allows_building(const struct context *context) {
    const struct room *room = context->room;
    const char *player = context->quota_player;
    int64_t limit = room_rules(room)->builds_per_player, built = 0;
    if (!player || usage_of(room, QUOTA_OBJECTS, player) < limit) return true;
    MAP_EACH(const struct object, object, &room->objects)
        built += object->spawned && object->now.placed->pos_param &&
                 text_equal(object->added_by, player);
    if (built < limit) return true;
    context_refuse(context, REASON_LIMIT_REACHED,
                   "You have built %lld things in this room, which is the limit.",
                   (long long)built);
    refusal_add_number(context->refusal, "limit", (double)limit);
    context->refusal->is_exact = true;
    return false;
}

static bool overdrawn(const struct room *room, enum quota quota, const char *player) {
    int free_count = caps[quota].most * (100 + QUOTA_RESERVE_PCT) / 100 - room->added[quota];
    return free_count < room->added[quota] &&
           usage_of(room, quota, player) > MAX(free_count, SMALL_SHARE);
}

bool quota_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal) {
    return !overdrawn(room, QUOTA_TIMERS, player->id) ||
           refuse(refusal, REASON_LIMIT_REACHED,
                  "You have set more than your share of this room's timers. Wait for some to run.");
}

static int compare_ages(const void *left, const void *right) {
    const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
    if (a->now.created_ms != b->now.created_ms)
        return a->now.created_ms < b->now.created_ms ? -1 : 1;
    return strcmp(a->id, b->id);
}

static void evict(struct world *world, struct room *room, const char *player) {
    size_t count = 0;
    struct object **own = SCRATCH(world, struct object *, room->objects.count);
    MAP_EACH(struct object, object, &room->objects)
        if (text_equal(object->added_by, player)) own[count++] = object;
    qsort(own, count, sizeof *own, compare_ages);

    struct context context = context_for_room(world, room, "expire", NULL);
    for (size_t i = 0; i < EVICTED_TOGETHER || overdrawn(room, QUOTA_OBJECTS, player); i++)
        object_erase(&context, own[i]);
}

void quota_evict(struct world *world) {
    for (size_t i = 0, count = world->journal.entries.count; i < count; i++) {
        const struct journal_entry *entry = &world->journal.entries.at[i];
        const struct object *object = (const struct object *)entry->entity;
        bool added = entry->entity->kind == ENTITY_OBJECT && object->now.exists &&
                     !state_exists(entry->before);
        if (added && overdrawn(object->room, QUOTA_OBJECTS, object->added_by))
            evict(world, object->room, object->added_by);
    }
}

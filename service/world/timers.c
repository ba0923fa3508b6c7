#include "world/timers.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/change.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/objects.h"
#include "world/rooms.h"
#include "world/shares.h"
#include "world/spawned.h"

enum { KEY_SIZE = 1 + PLAYER_ID_BYTES_MAX + 1 };

static const char *key_of(char key[KEY_SIZE], int kind, const char *name) {
    key[0] = (char)('a' + kind);
    text_copy(key + 1, KEY_SIZE - 1, name);
    return key;
}

struct timer *timer_find(const struct room *room, int kind, const char *name) {
    char key[KEY_SIZE];
    return room->timers.count ? map_get(&room->timers, key_of(key, kind, name)) : NULL;
}

static bool apply_saved_actions(const struct scene *scene, const void *json) {
    struct snippet *snippet = compile_saved(scene, SNIPPET_ACTIONS, json);
    if (!snippet) return false;
    VEC_PUSH(scene->world->snippets, snippet);
    return actions_apply(scene, snippet->actions);
}

static struct player *initiator_of(const struct world *world, const struct timer *timer) {
    return member_find(world, timer->room, timer->added_by ? timer->added_by : timer->player);
}

static void run_actions(struct scene *scene, const struct timer *timer) {
    struct object *object = map_get(&scene->room->objects, timer->object);
    scene->object = object && object->placed ? object : NULL;
    scene->player = member_find(scene->world, scene->room, timer->player);
    scene->target = member_find(scene->world, scene->room, timer->target);
    scene->initiator = initiator_of(scene->world, timer);
    if (timer->added_by && scene->initiator) scene->budget->also = &scene->initiator->budget;
    scene->timer = timer;
    scene->billed = timer->added_by;
    scene->urgency = URGENCY_TIMER;
    scene->actor = timer->player;
    scene->hasty_chain = timer->hasty_chain;
    struct tally tally = {0};
    scene->tally = &tally;
    attempt(scene, "A timer", apply_saved_actions, timer->actions);
    scene->tally = NULL;

    const char *absent = timer->player && !scene->player ? timer->player
                         : scene->target                 ? NULL
                                                         : timer->target;
    if (absent && tally.skipped)
        fault(scene, "A timer skipped %d of its actions, because '%s' has left the room.",
              tally.skipped, absent);
}

static void respawn(struct scene *scene, const struct timer *timer) {
    struct object *object = map_get(&scene->room->objects, timer_name(timer));
    scene->cause = "respawn";
    if (object && object->placed && object->presence == PRESENCE_GONE)
        object_begin(scene, object, object->placed, NULL);
}

static void give_up_on_player(struct scene *scene, const struct timer *timer) {
    struct player *player = member_find(scene->world, scene->room, timer_name(timer));
    if (player) member_leave(scene->world, player, LEAVE_TIMEOUT);
}

static void expire_room(struct scene *scene, const struct timer *timer) {
    (void)timer;
    scene->cause = "expire";
    room_delete(scene);
}

static void land(struct scene *scene, const struct timer *timer) {
    object_land(scene->world, object_find(scene->room, timer_name(timer)));
}

static void decay(struct scene *scene, const struct timer *timer) {
    scene->cause = "expire";
    object_remove(scene, object_find(scene->room, timer_name(timer)), PRESENCE_GONE);
}

static void (*const when_due[])(struct scene *scene, const struct timer *timer) = {
    [TIMER_ACTIONS] = run_actions, [TIMER_RESPAWN] = respawn, [TIMER_REJOIN] = give_up_on_player,
    [TIMER_EXPIRE] = expire_room,  [TIMER_LANDING] = land,    [TIMER_DECAY] = decay,
};

static void ring(struct world *world, struct alarm *alarm) {
    struct timer *timer = CONTAINER_OF(alarm, struct timer, alarm);
    /* A copy, since a player's share goes with their last timer, and may return with the next. */
    struct budget budget = {0};
    if (timer->kind == TIMER_ACTIONS) budget = *share_timer_budget(timer->room, timer->added_by);
    int64_t wait_ms = budget_wait_ms(world, &budget);
    if (wait_ms) {
        heap_set(&world->alarms, &alarm->deadline, world->now_ms + wait_ms);
        return;
    }
    struct refusal refusal;
    struct scene scene = scene_of_room(world, timer->room, "timer", &refusal);
    scene.budget = &budget;
    journal_set_exists(world, &timer->entity, false);
    when_due[timer->kind](&scene, timer);
    struct budget *kept =
        timer->kind == TIMER_ACTIONS ? share_timer_budget(timer->room, timer->added_by) : NULL;
    if (kept) kept->paid_at_us = budget.paid_at_us;
    change_commit(world);
}

struct timer *timer_set_from(struct world *world, struct room *room,
                             const struct timer_record *record) {
    char key[KEY_SIZE];
    timer_cancel(world, room, (int)record->kind, record->name);
    struct timer *timer = entity_new(ENTITY_TIMER, key_of(key, (int)record->kind, record->name));
    timer->room = room;
    timer->kind = (int)record->kind;
    timer->due_ms = record->due_ms;
    timer->actions = mem_text(record->actions);
    timer->object = mem_text(record->object);
    timer->player = mem_text(record->player);
    timer->target = mem_text(record->target);
    timer->added_by = mem_text(record->added_by);
    timer->alarm.ring = ring;
    journal_set_exists(world, &timer->entity, true);
    return timer;
}

void timer_set(struct world *world, struct room *room, int kind, const char *name, int64_t due_ms) {
    timer_set_from(world, room,
                   &(struct timer_record){.kind = kind, .name = name, .due_ms = due_ms});
}

void timer_schedule(struct world *world, struct timer *timer) {
    bool rings = timer->entity.exists && timer->kind != TIMER_USE;
    heap_set(&world->alarms, &timer->alarm.deadline, rings ? timer->due_ms : NEVER_MS);
}

void timer_cancel(struct world *world, struct room *room, int kind, const char *name) {
    struct timer *timer = timer_find(room, kind, name);
    if (timer) journal_set_exists(world, &timer->entity, false);
}

void timers_cancel(struct world *world, struct room *room, bool all) {
    struct timer **doomed = ARENA_NEW(&world->scratch, struct timer *, room->timers.count);
    size_t count = 0;
    MAP_EACH(struct timer, timer, &room->timers) {
        if (all || (timer->kind != TIMER_REJOIN && timer->kind != TIMER_EXPIRE))
            doomed[count++] = timer;
    }
    while (count) journal_set_exists(world, &doomed[--count]->entity, false);
}

bool timer_after(struct scene *scene, const struct action *action) {
    struct world *world = scene->world;
    char minted[GENERATED_ID_SIZE];
    if (action->timer)
        timer_cancel(world, scene->room, TIMER_ACTIONS, action->timer);
    else
        id_generate(world->ids, minted);
    if (!share_has_room(scene, STOCK_TIMERS)) return false;
    struct timer_record record = {
        .kind = TIMER_ACTIONS,
        .name = action->timer ? action->timer : minted,
        .due_ms = world->now_ms + MAX(action->ms, 1),
        .actions = action->json,
        .object = scene->object ? scene->object->id : NULL,
        .player = scene->player ? scene->player->id : NULL,
        .target = scene->target ? scene->target->id : NULL,
        .added_by = scene->billed,
    };
    /* A timer passes on those who have left, so that what they miss is reported. */
    const struct timer *parent = scene->timer;
    if (parent && !record.player) record.player = parent->player;
    if (parent && !record.target && text_equal(record.player, parent->player))
        record.target = parent->target;
    struct timer *timer = timer_set_from(world, scene->room, &record);
    timer->hasty_chain = action->ms < HASTY_TIMER_MS ? scene->hasty_chain + 1 : 0;
    return timer->hasty_chain <= HASTY_TIMER_CHAIN_MAX ||
           fault(scene, "Timers under %d ms set one another %d times. Is there a loop?",
                 HASTY_TIMER_MS, HASTY_TIMER_CHAIN_MAX);
}

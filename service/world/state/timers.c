/* The timers of rooms, objects and players. Each is known by its kind and name.
 * play/due_timers.c runs them. */
#include "world/state/state.h"

enum { KEY_SIZE = 1 + MAX(PLAYER_ID_BYTES_MAX + 1, 2 * ID_SIZE) };

const struct timer_type timer_types[] = {
    [TIMER_ACTIONS] = {.saved = true, .comes_due = true},
    [TIMER_RESPAWN] = {.saved = true, .comes_due = true},
    [TIMER_REJOIN] = {.saved = true, .comes_due = true, .outlasts_reset = true},
    [TIMER_EXPIRE] = {.saved = true, .comes_due = true, .outlasts_reset = true},
    [TIMER_USE] = {.saved = true},
    [TIMER_OBJECT] = {.saved = true, .comes_due = true},
    [TIMER_PLAYER] = {.saved = true, .comes_due = true},
    [TIMER_LANDING] = {.comes_due = true},
    [TIMER_DECAY] = {.comes_due = true},
};

static const char *key_of(char key[KEY_SIZE], enum timer_kind kind, const char *name) {
    key[0] = (char)('a' + kind);
    text_copy(key + 1, KEY_SIZE - 1, name);
    return key;
}

struct timer *timer_find(const struct room *room, enum timer_kind kind, const char *name) {
    char key[KEY_SIZE];
    return room->timers.count ? map_get(&room->timers, key_of(key, kind, name)) : NULL;
}

struct timer *timer_find_owned(struct entity *owner, const char *name) {
    struct timer *timer = *timers_of(owner);
    while (timer && !text_equal(timer_name(timer), name)) timer = timer->next;
    return timer;
}

void timers_cancel_owned(struct world *world, struct entity *owner) {
    for (struct timer **first = timers_of(owner); *first;)
        journal_set_exists(world, &(*first)->entity, false);
}

struct timer *timer_set_from(struct world *world, struct entity *owner,
                             const struct timer_record *record) {
    struct room *room = owner->kind == ENTITY_ROOM     ? (struct room *)owner
                        : owner->kind == ENTITY_OBJECT ? ((struct object *)owner)->room
                                                       : NULL;
    struct timer *old =
        room ? timer_find(room, record->kind, record->name) : timer_find_owned(owner, record->name);
    if (old) journal_set_exists(world, &old->entity, false);

    char key[KEY_SIZE];
    struct timer *timer = entity_new(ENTITY_TIMER, key_of(key, record->kind, record->name));
    timer->owner = owner;
    timer->room = room;
    timer->kind = record->kind;
    timer->due_ms = record->due_ms;
    timer->repeat_ms = record->repeat_ms;
    timer->catch_up = record->catch_up;
    timer->actions = mem_text(record->actions);
    timer->object = mem_text(record->object);
    timer->player = mem_text(record->player);
    timer->target = mem_text(record->target);
    timer->instance = mem_text(record->instance);
    timer->added_by = mem_text(record->added_by);
    timer->params = mem_text(record->params);
    journal_set_exists(world, &timer->entity, true);
    return timer;
}

void timer_set(struct world *world, struct room *room, enum timer_kind kind, const char *name,
               int64_t due_ms) {
    timer_set_from(world, &room->entity,
                   &(struct timer_record){.kind = kind, .name = name, .due_ms = due_ms});
}

void timer_schedule(struct world *world, struct timer *timer) {
    bool comes_due = timer->now.exists && timer_types[timer->kind].comes_due;
    alarm_set(world, &timer->alarm, ALARM_TIMER, comes_due ? timer->due_ms : NEVER_MS);
}

void timer_cancel(struct world *world, struct room *room, enum timer_kind kind, const char *name) {
    struct timer *timer = timer_find(room, kind, name);
    if (timer) journal_set_exists(world, &timer->entity, false);
}

void timers_cancel(struct world *world, struct room *room, bool all) {
    struct timer **cancelled = SCRATCH(world, struct timer *, room->timers.count);
    size_t count = 0;
    MAP_EACH(struct timer, timer, &room->timers)
        if (all || !timer_types[timer->kind].outlasts_reset) cancelled[count++] = timer;
    while (count) journal_set_exists(world, &cancelled[--count]->entity, false);
}

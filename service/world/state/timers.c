/* A room's timers. Each is known by its kind and name. play/due_timers.c runs them. */
#include "world/state/state.h"

enum { KEY_SIZE = 1 + PLAYER_ID_BYTES_MAX + 1 };

const struct timer_type timer_types[] = {
    [TIMER_ACTIONS] = {.saved = true, .comes_due = true},
    [TIMER_RESPAWN] = {.saved = true, .comes_due = true},
    [TIMER_REJOIN] = {.saved = true, .comes_due = true, .outlasts_reset = true},
    [TIMER_EXPIRE] = {.saved = true, .comes_due = true, .outlasts_reset = true},
    [TIMER_USE] = {.saved = true},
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

struct timer *timer_set_from(struct world *world, struct room *room,
                             const struct timer_record *record) {
    char key[KEY_SIZE];
    timer_cancel(world, room, record->kind, record->name);
    struct timer *timer = entity_new(ENTITY_TIMER, key_of(key, record->kind, record->name));
    timer->room = room;
    timer->kind = record->kind;
    timer->due_ms = record->due_ms;
    timer->actions = mem_text(record->actions);
    timer->object = mem_text(record->object);
    timer->player = mem_text(record->player);
    timer->target = mem_text(record->target);
    timer->added_by = mem_text(record->added_by);
    journal_set_exists(world, &timer->entity, true);
    return timer;
}

void timer_set(struct world *world, struct room *room, enum timer_kind kind, const char *name,
               int64_t due_ms) {
    timer_set_from(world, room,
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

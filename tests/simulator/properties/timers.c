/* A player's variable `posted` counts timers of their own that were set, and `delivered` those that
 * fired. Their timer `drip` repeats until `doses` has run down. A stove's `burn` repeats too. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* From content.json and actions.json. */
enum { CATCH_UP = 3 };

static struct key key_of_timer(const struct timer_record *timer) {
    return KEY("own timer", timer->kind == TIMER_PLAYER ? timer->player : timer->room, timer->name);
}

/* Unless it has just been set afresh, it fired when due, keeps its beat, and is not far behind. */
static void check_next_turn(const struct timer_record *timer) {
    int64_t now_ms = app_now_ms(machine_app()), last_ms = books_number(key_of_timer(timer));
    if (timer->due_ms == now_ms + timer->repeat_ms) return;
    REQUIRE(last_ms && last_ms <= now_ms && timer->due_ms > last_ms &&
                (timer->due_ms - last_ms) % timer->repeat_ms == 0 &&
                timer->due_ms > now_ms - (CATCH_UP - 1) * timer->repeat_ms &&
                timer->due_ms < now_ms + timer->repeat_ms,
            TIMER_OWNED, "The timer %s was due in %lld ms, and is next due in %lld.", timer->name,
            (long long)(last_ms - now_ms), (long long)(timer->due_ms - now_ms));
    coverage_count(timer->kind == TIMER_PLAYER ? CASE_PLAYER_TIMER_REPEATED
                                               : CASE_OBJECT_TIMER_REPEATED);
    if (timer->due_ms <= now_ms) coverage_count(CASE_TIMER_CAUGHT_UP);
}

static bool is_owned_timer(const struct record *record) {
    return record->kind == RECORD_TIMER &&
           (record->timer.kind == TIMER_PLAYER || record->timer.kind == TIMER_OBJECT);
}

/* One that has gone keeps its row, for when it was due. */
static void enter_timer(const struct record *record) {
    if (!is_owned_timer(record)) return;
    const struct timer_record *timer = &record->timer;
    struct key total = timer->kind == TIMER_OBJECT ? KEY("timers of", timer->room, timer->object)
                       : timer->repeat_ms          ? KEY("drips of", timer->player)
                                                   : KEY("parcels of", timer->player);
    books_put(key_of_timer(timer), &(struct entry){0, timer->due_ms, {{total, !record->deleted}}});
}

static void follow(const struct record *record) {
    if (is_owned_timer(record) && record->timer.repeat_ms && !record->deleted)
        check_next_turn(&record->timer);
    enter_timer(record);
    /* No action cancels this one, and it is set for longer than its object lasts. */
    if (record->kind == RECORD_TIMER && record->deleted &&
        text_equal(record->timer.name, "stub/late"))
        coverage_count(CASE_TIMER_OWNER_REMOVED);
    if (model_counter_step(record, "delivered") <= 0) return;
    REQUIRE(model_room_digest(record->fact.player), TIMER_OWNED,
            "A timer of %s fired while they were in no room.", record->fact.player);
    coverage_count(CASE_PLAYER_TIMER_FIRED);
}

static void check_object(const char *room, const char *object) {
    REQUIRE(model_has_object(room, object) || !books_total(KEY("timers of", room, object)),
            TIMER_OWNED, "%s has gone from %s, and its timer has not.", object, room);
}

static void check_player(const char *id) {
    int64_t waiting = model_counter(id, "posted") - model_counter(id, "delivered");
    REQUIRE((uint64_t)waiting == books_total(KEY("parcels of", id)), TIMER_OWNED,
            "%s waits for %lld timers, and has another number.", id, (long long)waiting);
    int64_t doses = model_counter(id, "doses");
    REQUIRE(doses >= 0 && (doses > 0) == books_total(KEY("drips of", id)), TIMER_OWNED,
            "%s has %lld doses left, and the wrong timers for that.", id, (long long)doses);
}

static void check_owner(const struct record *record) {
    const struct timer_record *timer = &record->timer;
    if (record->kind == RECORD_OBJECT) check_object(record->object.room, record->object.id);
    if (record->kind == RECORD_PLAYER) check_player(record->player.id);
    if (record->kind != RECORD_TIMER) return;
    if (timer->kind == TIMER_OBJECT) check_object(timer->room, timer->object);
    if (timer->kind == TIMER_PLAYER) check_player(timer->player);
}

static void check_reading(const struct player_info *player) {
    check_player(player->pose.player);
}

const struct property timers_property = {.record = follow,
                                         .restarted = enter_timer,
                                         .settled = check_owner,
                                         .player_read = check_reading};

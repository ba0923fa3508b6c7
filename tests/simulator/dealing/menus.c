#include "simulator/dealing/menus.h"

#include "simulator/census.h"
#include "simulator/coverage.h"
#include "simulator/dealing/params.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/prompts.h"
#include "simulator/retries.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

static const char *object_of(const struct seen_menu *menu) {
    return menu->object.text[0] ? menu->object.text : NULL;
}

void menus_open(const struct actor *actor) {
    struct name object = {""};
    const struct seen_object *other = actor_sees_player(actor, (int)roll(PLAYER_COUNT));
    if (other)
        object = other->id;
    else if (chance(30))
        object = name_of("kiosk");
    actor_send(actor,
               (struct command){COMMAND_MENU, .object = object.text[0] ? object.text : NULL});
}

/* The checks that come before the params are looked at. */
static void require_bad_request(const struct command *press, enum reason reason) {
    bool earlier = reason == REASON_NOT_JOINED || reason == REASON_COUNT ||
                   (reason >= REASON_NO_OBJECT && reason <= REASON_NO_OPTION);
    REQUIRE(earlier || reason == REASON_BAD_REQUEST, ONLY_DATA, "%s with %s was answered as '%s'.",
            press->option, cJSON_PrintUnformatted(press->params),
            reason ? reason_names[reason] : "ok");
    if (!earlier) coverage_count(CASE_BAD_PARAM);
}

void menus_press(const struct actor *actor) {
    const cJSON *own = AUTHORED("rules", "options");
    struct seen_menu menu = actor->seen->menu;
    struct command press = {COMMAND_INTERACT, .player = player_name(actor->index),
                            .input = INPUT_MENU};
    if (menu.open && menu.count && chance(70)) {
        press.object = object_of(&menu);
        press.option = menu.rows[roll(menu.count)].option.text;
    } else {
        press.option = json_text(
            cJSON_GetArrayItem(own, (int)roll((size_t)cJSON_GetArraySize(own))), "id", "");
    }
    bool bad = chance(15);
    cJSON *params =
        bad ? params_spoilt(actor, press.option) : params_for(actor, press.option, false);
    press.params = params;
    if (bad)
        require_bad_request(&press, actor_ask(actor, press));
    else
        retries_perhaps_send(actor->connection, press);
    cJSON_Delete(params);
}

static void require_same_rows(const struct seen_menu *had, const struct seen_menu *fresh) {
    REQUIRE(had->count == fresh->count, TRUE_MENU, "A menu had %zu rows, and has %zu afresh.",
            had->count, fresh->count);
    for (size_t i = 0; i < had->count; i++) {
        const struct seen_row *old = &had->rows[i], *row = &fresh->rows[i];
        REQUIRE(old->digest == row->digest && text_equal(old->option.text, row->option.text),
                TRUE_MENU, "The row %s was stale. It showed '%s', and afresh %s shows '%s'.",
                old->option.text, verdict(old->reason), row->option.text, verdict(row->reason));
    }
}

/* False if the menu was closed, or anything had to wait. */
static bool check_fresh(const struct actor *actor) {
    if (!actor->seen->menu.open || actor->connection->unanswered) return false;
    /* A menu may wait for a store to load, and then for the room's tick. */
    machine_settle();
    machine_pass_ms(TICK_MS);
    uint64_t records = model_record_count();
    machine_pass_ms(TICK_MS);
    if (records != model_record_count() || !machine_is_settled()) return false;
    /* The clock is read in steps, so the row `if_due` may lag by a step and a tick. */
    int64_t overdue_ms =
        app_now_ms(machine_app()) - model_counter(player_name(actor->index), "alarm_ms");
    if (overdue_ms >= 0 && overdue_ms <= 2 * (int64_t)TICK_MS) return false;
    struct seen_menu had = actor->seen->menu;
    if (!actor->connection->open || !had.open) return false;
    enum reason reason =
        actor_ask(actor, (struct command){COMMAND_MENU, .object = object_of(&had)});
    if (reason == REASON_COUNT) return false;
    REQUIRE(!reason, TRUE_MENU, "A menu was open, and asking for it again is '%s'.",
            verdict(reason));
    require_same_rows(&had, &actor->seen->menu);
    coverage_count(CASE_MENU_FRESH);
    return true;
}

/* Returns whether the press worked. */
static bool press_row(const struct actor *actor, size_t index) {
    struct seen_menu menu = actor->seen->menu;
    const struct seen_row *row = &menu.rows[index];
    const char *option = row->option.text;
    cJSON *params = params_for(actor, option, true);
    enum reason pressed = actor_choose_row(actor, object_of(&menu), option, params);
    if (pressed == REASON_COUNT || pressed == REASON_BUSY ||
        prompts_cannot_foresee(player_name(actor->index), pressed))
        return false;
    REQUIRE(params_are_counts(option) ? pressed == row->reason : pressed || !row->reason, TRUE_MENU,
            "%s was shown as '%s', and pressed as '%s'.", option, verdict(row->reason),
            verdict(pressed));
    coverage_count(row->reason ? CASE_MENU_ROW_GREYED : CASE_MENU_ROW_USABLE);
    return !pressed;
}

/* A row that worked is tried again, since it may now be cooling down or sold out. */
void menus_cross_examine(const struct actor *actor) {
    size_t pick = roll(SIZE_MAX);
    for (int i = 0; i < 2; i++)
        if (!check_fresh(actor) || !actor->seen->menu.count ||
            !press_row(actor, pick % actor->seen->menu.count))
            return;
}

/* The lists in actions.json are named for the kiosk's states. */
static void receive_for(const struct actor *actor, const char *verb, const char *topic) {
    char name[32];
    text_format(name, sizeof name, "%s %s", verb, topic);
    actor_receive(actor, name);
}

static void change_something(const struct actor *actor, const char *topic) {
    struct actor other;
    struct vec3 step = {(double)roll(5) / 10 - 0.2, 0, (double)roll(9) / 10 - 0.4};
    bool by_another = text_equal(topic, "vacancy") || chance(35);
    if (chance(text_equal(topic, "distance") ? 60 : 5))
        actor_send(actor, (struct command){COMMAND_MOVE, .has_pos = true,
                                           .pos = vec3_add(actor_position(actor), step)});
    else if (chance(text_equal(topic, "clock") ? 50 : 5))
        machine_pass_ms((int64_t)roll(500));
    else if (by_another && actor_find_near("portal", NULL, actor->index, &other))
        receive_for(&other, "change", topic);
    else
        receive_for(actor, "change", topic);
}

static void count_changes(const struct seen_menu *before, const struct seen_menu *after) {
    for (size_t i = 0; i < MIN(before->count, after->count); i++) {
        if (before->rows[i].digest == after->rows[i].digest) continue;
        coverage_count(CASE_MENU_CHANGED);
        census_add("Menu rows that changed", before->rows[i].option.text);
    }
}

/* In each of its states the kiosk's rows read one kind of thing. Were they all in one menu, a row
 * that reads the clock would hide every dependency that the server had failed to note. */
void probe_menu(const struct actor *actor) {
    const cJSON *topics = AUTHORED("interactables", "kiosk", "states");
    size_t pick = chance(25) ? 0 : roll((size_t)cJSON_GetArraySize(topics));
    const char *topic = cJSON_GetArrayItem(topics, (int)pick)->valuestring;
    struct actor other;
    struct name object = name_of(pick || chance(60) ? "kiosk" : "");
    if (!actor_go_to(actor, "kiosk")) return;
    receive_for(actor, "show", topic);
    if (!object.text[0] && chance(50) &&
        actor_find_near("kiosk", actor->seen->room, actor->index, &other) &&
        actor_go_to(&other, "kiosk") && actor_sees_player(actor, other.index))
        object = actor_sees_player(actor, other.index)->id;
    actor_await(actor,
                (struct command){COMMAND_MENU, .object = object.text[0] ? object.text : NULL});
    for (int i = 0; i < 6 && actor->connection->open && actor->seen->menu.open; i++) {
        struct seen_menu before = actor->seen->menu;
        change_something(actor, topic);
        if (check_fresh(actor)) count_changes(&before, &actor->seen->menu);
    }
    for (int i = 0; i < 3 && actor->connection->open; i++) menus_cross_examine(actor);
}

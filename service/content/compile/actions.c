#include "base/suggestion.h"
#include "base/text.h"
#include "content/compile/compiler.h"

static void check_section(struct compiler *compiler, const cJSON *name) {
    struct suggestion suggestion = {.written = name->valuestring};
    EACH(const struct section, section, compiler->catalogue->sections)
        if (text_equal(section->id, name->valuestring)) return;
    EACH(const struct section, section, compiler->catalogue->sections)
        suggestion_offer(&suggestion, section->id);
    compiler_fault(compiler, name, "There is no section \"%s\".%s", name->valuestring,
                   suggestion_sentence(&suggestion));
}

static struct place compile_place(struct compiler *compiler, const cJSON *json) {
    struct place place = {.type = COMPILE_WORD(json, "type", place_type_names, PLACE_CARRIED),
                          .slot = (int)json_integer(json, "slot", NO_SLOT),
                          .section = json_text(json, "section", NULL)};
    place.has_pos = json_vec3(json, "pos", &place.pos);
    if (place.section) check_section(compiler, json_get(json, "section"));
    if (place.type == PLACE_CONTAINER)
        place.object = compiler_need(compiler, NEED_CONTAINER, json, "object");
    else if (json_get(json, "object"))
        place.object = compiler_need(compiler, NEED_OBJECT, json, "object");
    if (json_get(json, "zone")) place.zone = compiler_need(compiler, NEED_ZONE, json, "zone");
    if (place.has_pos + !!place.zone + !!place.object > 1)
        compiler_fault(compiler, json, "Give only one of \"pos\", \"zone\" and \"object\".");
    return place;
}

static void read_source(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->item =
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_ALLOWED);
    action->tag = json_text(json, "tag", NULL);
    action->instance = json_text(json, "instance", NULL);
    action->from = compile_place(compiler, json_get(json, "from"));
    if (action->from.type == PLACE_VOID)
        compiler_fault(compiler, json_get(json, "from"),
                       "Nothing comes out of the void. A \"give\" makes items.");
}

static void read_destination(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->to = compile_place(compiler, json_get(json, "to"));
    action->has_overflow = json_get(json, "overflow");
    action->overflow = compile_place(compiler, json_get(json, "overflow"));
}

static void read_pose(const cJSON *json, struct action *action) {
    action->has_pos = json_vec3(json, "pos", &action->pos);
    action->has_yaw = json_get(json, "yaw_deg");
    action->yaw_deg = json_number(json, "yaw_deg", 0);
}

static void read_set_state(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->object = compiler_need(compiler, NEED_STATE, json, "object");
    action->state = json_text(json, "state", NULL);
}

static void read_set_enabled(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->object = compiler_need(compiler, NEED_OBJECT, json, "object");
    action->enabled = json_bool(json, "enabled", true);
}

static void read_give(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->item =
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_REFUSED);
    action->count = (int)json_integer(json, "count", 1);
    action->charges = (int)json_integer(json, "charges", action->item ? action->item->charges : 0);
    read_destination(compiler, json, action);
}

static void read_take(struct compiler *compiler, const cJSON *json, struct action *action) {
    read_source(compiler, json, action);
    action->count = (int)json_integer(json, "count", 1);
    if (!json_get(json, "item") && !action->tag && !action->instance)
        compiler_fault(compiler, json, "Give \"item\", \"tag\" or \"instance\".");
}

static void read_move_items(struct compiler *compiler, const cJSON *json, struct action *action) {
    read_source(compiler, json, action);
    read_destination(compiler, json, action);
    action->count = (int)json_integer(json, "count", 0);
}

static void read_spawn(struct compiler *compiler, const cJSON *json, struct action *action) {
    const cJSON *placed = json_get(json, "placed");
    action->json = compile_json(compiler, placed);
    if (!compiler->scope.tolerant)
        VEC_PUSH(compiler->spawns, (struct pending_spawn){placed, compiler->scope.origin});
    /* Where no object is in use, the rest of the list is about this one. */
    compiler->scope.selfless = false;
}

static void read_remove(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->object = compiler_need(compiler, NEED_OBJECT, json, "object");
}

static void read_place(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->object = compiler_need(compiler, NEED_OBJECT, json, "object");
    read_pose(json, action);
    if (!action->has_pos && !action->has_yaw)
        compiler_fault(compiler, json, "Give \"pos\" or \"yaw_deg\".");
}

static void read_adjust(struct compiler *compiler, const cJSON *json, struct action *action) {
    compiler_check_either(compiler, json, "by", "to");
    action->quantity = compile_quantity(compiler, json);
    action->relative = json_get(json, "by");
    action->amount = json_number(json, action->relative ? "by" : "to", 0);
    action->strict = json_bool(json, "strict", false);
}

static void read_effect(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->effect =
        compiler_find(compiler, COLLECTION_EFFECTS, json_get(json, "effect"),
                      action->type == ACTION_APPLY_EFFECT ? ARCHIVED_REFUSED : ARCHIVED_ALLOWED);
}

static void read_cue(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->name = json_text(json, "name", NULL);
    action->data = compile_passed_on(compiler, json_get(json, "data"));
    action->to_room = text_equal(json_text(json, "to", NULL), "room");
    if (json_get(json, "object"))
        action->object = compiler_need(compiler, NEED_OBJECT, json, "object");
}

static void read_teleport(struct compiler *compiler, const cJSON *json, struct action *action) {
    read_pose(json, action);
    action->spawn = json_text(json, "spawn", NULL);
    action->layout = json_text(json, "layout", NULL);
    const struct layout *layout =
        compiler_find(compiler, COLLECTION_LAYOUTS, json_get(json, "layout"), ARCHIVED_REFUSED);
    if (action->spawn && (layout || !action->layout)) compiler_need_spawn(compiler, json, layout);
    if (!action->layout || action->spawn) compiler_check_either(compiler, json, "pos", "spawn");
}

static bool only_for_target(action_list actions) {
    bool any = false;
    EACH(const struct action, action, actions) {
        if (action->type == ACTION_CUE) continue;
        if (action->who != WHO_TARGET && !action->only_for_target) return false;
        any = true;
    }
    return any;
}

static void read_after(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->ms = json_integer(json, "ms", 0);
    action->timer = json_text(json, "timer", NULL);
    action->only_for_target = only_for_target(compile_actions(compiler, json_get(json, "actions")));
    action->json = compile_json(compiler, json_get(json, "actions"));
}

static void read_cancel_timer(__attribute__((unused)) struct compiler *compiler, const cJSON *json,
                              struct action *action) {
    action->timer = json_text(json, "timer", NULL);
}

static void read_script(struct compiler *compiler, const cJSON *json, struct action *action) {
    action->script = compile_script_use(compiler, json);
}

static const struct {
    const char *name;
    void (*read)(struct compiler *compiler, const cJSON *json, struct action *action);
} types[ACTION_TYPE_COUNT] = {
    [ACTION_SET_STATE] = {"set_state", read_set_state},
    [ACTION_SET_ENABLED] = {"set_enabled", read_set_enabled},
    [ACTION_GIVE] = {"give", read_give},
    [ACTION_TAKE] = {"take", read_take},
    [ACTION_MOVE_ITEMS] = {"move_items", read_move_items},
    [ACTION_SPAWN] = {"spawn", read_spawn},
    [ACTION_REMOVE] = {"remove", read_remove},
    [ACTION_PLACE] = {"place", read_place},
    [ACTION_ADJUST] = {"adjust", read_adjust},
    [ACTION_APPLY_EFFECT] = {"apply_effect", read_effect},
    [ACTION_REMOVE_EFFECT] = {"remove_effect", read_effect},
    [ACTION_CUE] = {"cue", read_cue},
    [ACTION_TELEPORT] = {"teleport", read_teleport},
    [ACTION_AFTER] = {"after", read_after},
    [ACTION_CANCEL_TIMER] = {"cancel_timer", read_cancel_timer},
    [ACTION_SCRIPT] = {"script", read_script},
};

const char *action_type_name(enum action_type type) {
    return types[type].name;
}

static struct action compile_action(struct compiler *compiler, const cJSON *json) {
    static const char *const who_names[] = {"user", "target", "room"};
    const struct place carried = {.type = PLACE_CARRIED, .slot = NO_SLOT};
    struct action action = {.when = compile_conditions(compiler, json_get(json, "when")),
                            .who = COMPILE_WORD(json, "who", who_names, WHO_USER),
                            .from = carried,
                            .to = carried};
    const char *name = json_text(json, "type", NULL);
    while (!text_equal(types[action.type].name, name)) action.type++;
    types[action.type].read(compiler, json, &action);
    return action;
}

action_list compile_actions(struct compiler *compiler, const cJSON *array) {
    bool selfless = compiler->scope.selfless;
    action_list actions;
    COMPILE_ALL(compiler, actions, array, compile_action);
    compiler->scope.selfless = selfless;
    return actions;
}

static struct wire compile_wire(struct compiler *compiler, const cJSON *member) {
    return (struct wire){member->string, compile_actions(compiler, member)};
}

wiring compile_wiring(struct compiler *compiler, const cJSON *on) {
    wiring wires;
    COMPILE_SOUND(compiler, wires, on, compile_wire);
    return wires;
}

/* Compiles actions and wiring. The rows of ACTION_TYPES say how each action is read. The functions
 * here are those that the rows name, for fields that are not plain or that depend on each other. */
#include "content/compile/fields.h"

static void read_source(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->filter = compile_filter(compiler, json);
    action->from = compile_source(compiler, json_get(json, "from"));
}

static void read_destination(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->to = compile_place(compiler, json_get(json, "to"));
    action->overflow = compile_place(compiler, json_get(json, "overflow"));
}

static void read_traits(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->traits = compile_traits(compiler, action->item, json);
}

static bool is_random(const struct value *value) {
    const struct formula *formula = value ? value->formula : NULL;
    return formula && (formula->kind == FORMULA_RANDOM || is_random(formula->times) ||
                       is_random(formula->plus));
}

/* Whether a drawn count fits must decide nothing, as with a `roll`. */
static void overflow_if_random(UNUSED struct compiler *compiler, UNUSED const cJSON *json,
                               void *target) {
    struct action *action = target;
    if (!action->overflow.given && is_random(&action->count)) action->overflow = OVERFLOW_TO_GROUND;
}

static void check_times(struct compiler *compiler, const cJSON *json, void *target) {
    if (((struct action *)target)->times.constant.number > ROLL_TIMES_MAX)
        compiler_fault(compiler, json_get(json, "times"), "A table is drawn from at most %d times.",
                       ROLL_TIMES_MAX);
}

static void check_some_item(struct compiler *compiler, const cJSON *json, UNUSED void *target) {
    if (!json_get(json, "item") && !json_get(json, "tag") && !json_get(json, "instance"))
        compiler_fault(compiler, json, "Give \"item\", \"tag\" or \"instance\".");
}

static void read_spawn(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    const cJSON *placed = json_get(json, "placed");
    action->json = compile_json(compiler, placed);
    if (!compiler->scope.tolerant)
        VEC_PUSH(compiler->spawns,
                 (struct pending_spawn){placed, compiler->scope.origin, compiler->scope.request});
    /* Where no object is in use, the rest of the list is about this one. */
    compiler->scope.no_self = false;
}

static void read_pos(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->pos_param = compile_pos_param(compiler, json);
    action->has_pos = json_vec3(json, "pos", &action->pos) || action->pos_param;
}

static void check_pos_or_yaw(struct compiler *compiler, const cJSON *json, UNUSED void *target) {
    if (!json_get(json, "pos") && !json_get(json, "yaw_deg"))
        compiler_fault(compiler, json, "Give \"pos\" or \"yaw_deg\".");
}

static void read_adjustment(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    compiler_check_either(compiler, json, "by", "to");
    action->quantity = compile_quantity(compiler, json);
    action->relative = json_get(json, "by");
    const cJSON *amount = json_get(json, action->relative ? "by" : "to");
    if (amount) action->amount = compile_value(compiler, amount);

    const struct quantity *quantity = &action->quantity;
    bool of_item = quantity->kind == QUANTITY_ITEM_VAR;
    if (action->amount.constant.text && (quantity->kind == QUANTITY_ATTRIBUTE ||
                                         (of_item && text_equal(quantity->name, VAR_CHARGES))))
        compiler_fault(compiler, amount, "\"%s\" is a number, and cannot be given a text.",
                       quantity->name);
    if (of_item && text_equal(quantity->name, VAR_COUNT))
        compiler_fault(compiler, json_get(json, "var"),
                       "A count changes by \"give\" and \"take\".");
    if (!of_item && json_bool(json, "all", false))
        compiler_fault(compiler, json_get(json, "all"),
                       "Only a \"var\" with the scope \"item\" has this.");
}

static void read_data(struct compiler *compiler, const cJSON *json, void *target) {
    ((struct action *)target)->data = compile_client_json(compiler, json_get(json, "data"));
}

static void read_cue(struct compiler *compiler, const cJSON *json, void *target) {
    read_data(compiler, json, target);
    ((struct action *)target)->to_room = text_equal(json_text(json, "to", NULL), "room");
}

static void check_teleport(struct compiler *compiler, const cJSON *json, void *target) {
    const struct action *action = target;
    const struct layout *layout =
        compiler_find(compiler, COLLECTION_LAYOUTS, json_get(json, "layout"), ARCHIVED_REFUSED);
    if (action->spawn && (layout || !(action->layout || action->has_room)))
        room_reference_add_spawn(compiler, json, layout);
    if (!(action->layout || action->fresh || action->has_room) || action->spawn)
        compiler_check_either(compiler, json, "pos", "spawn");
    if (action->fresh && action->has_room)
        compiler_fault(compiler, json, "Give \"fresh\" or \"room\", not both.");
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

static void read_timer_owner(struct compiler *compiler, const cJSON *json, void *target) {
    static const char *const scopes[] = {[TIMER_SCOPE_ROOM] = "room",
                                         [TIMER_SCOPE_OBJECT] = "object",
                                         [TIMER_SCOPE_PLAYER] = "player"};
    struct action *action = target;
    action->scope = COMPILE_WORD(json, "scope", scopes,
                                 action->type == ACTION_AFTER ? TIMER_SCOPE_ROOM : TIMER_SCOPE_ANY);
    if (action->scope == TIMER_SCOPE_OBJECT)
        action->object = room_reference_add(compiler, REFERENCE_OBJECT, json, "object");
    else if (json_get(json, "object"))
        compiler_fault(compiler, json_get(json, "object"),
                       "Only a timer with the scope \"object\" has an object.");
}

/* An object's timer has that object in use when it fires, and a player's has none. Params are
 * saved with any timer, but the store at hand is not. */
static action_list compile_delayed(struct compiler *compiler, const struct action *action,
                                   const cJSON *array) {
    struct scope *scope = &compiler->scope;
    const struct interactable *self = scope->self;
    bool no_self = scope->no_self, has_store = scope->request.has_store;
    scope->request.has_store = false;
    if (action->object || action->scope == TIMER_SCOPE_PLAYER) {
        scope->self = NULL;
        scope->no_self = !action->object;
    }
    action_list actions = compile_actions(compiler, array);
    scope->self = self;
    scope->no_self = no_self;
    scope->request.has_store = has_store;
    return actions;
}

static void read_delayed(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->only_for_target =
        only_for_target(compile_delayed(compiler, action, json_get(json, "actions")));
    action->json = compile_json(compiler, json_get(json, "actions"));
    if (action->catch_up && !action->repeat)
        compiler_fault(compiler, json_get(json, "catch_up"),
                       "Only a timer that repeats has turns to make up for.");
    if (action->repeat && !action->ms.formula && action->ms.constant.number < REPEAT_MS_MIN)
        compiler_fault(compiler, json_get(json, "ms"), "A timer repeats at most every %d ms.",
                       REPEAT_MS_MIN);
}

static void read_script(struct compiler *compiler, const cJSON *json, void *target) {
    ((struct action *)target)->script = compile_script_ref(compiler, json);
}

#define FIELDS_OF struct action
#define AS_FIELDS(constant, name, ...)                                                             \
    {name, CONTENT_SCHEMA(name "_action"), FIELD_LIST(__VA_ARGS__)},
const struct typed_fields action_fields[] = {ACTION_TYPES(AS_FIELDS)};

const char *action_type_name(enum action_type type) {
    return action_fields[type].name;
}

static struct action compile_action(struct compiler *compiler, const cJSON *json) {
    struct action action = {.when = compile_conditions(compiler, json_get(json, "when")),
                            .who = compile_who(json),
                            .cause = json_text(json, "cause", NULL),
                            .source = json};
    action.type = fields_find_type(action_fields, ACTION_TYPE_COUNT, json);
    const struct typed_fields *type = &action_fields[action.type];
    fields_read(compiler, type->fields, type->schema, json, &action);
    return action;
}

action_list compile_actions(struct compiler *compiler, const cJSON *array) {
    bool no_self = compiler->scope.no_self, could_draw = compiler->scope.may_draw;
    compiler->scope.may_draw = true;
    action_list actions;
    COMPILE_ALL(compiler, actions, array, compile_action);
    compiler->scope.no_self = no_self;
    compiler->scope.may_draw = could_draw;
    return actions;
}

static struct wire compile_wire(struct compiler *compiler, const cJSON *member) {
    bool no_self = compiler->scope.no_self;
    /* The item that has landed in a zone is the object at hand. */
    if (text_equal(member->string, "item_enter")) compiler->scope.no_self = false;
    struct wire wire = {member->string, compile_actions(compiler, member)};
    compiler->scope.no_self = no_self;
    return wire;
}

wiring compile_wiring(struct compiler *compiler, const cJSON *on) {
    wiring wires;
    COMPILE_VALID(compiler, wires, on, compile_wire);
    return wires;
}

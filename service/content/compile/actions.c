/* Compiles actions and wiring. The rows of ACTION_TYPES say how each action is read. The functions
 * here are those that the rows name, for fields that are not plain or that depend on each other. */
#include "content/compile/fields.h"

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
        place.object = room_reference_add(compiler, REFERENCE_CONTAINER, json, "object");
    else if (json_get(json, "object"))
        place.object = room_reference_add(compiler, REFERENCE_OBJECT, json, "object");
    if (json_get(json, "zone"))
        place.zone = room_reference_add(compiler, REFERENCE_ZONE, json, "zone");
    if (place.has_pos + !!place.zone + !!place.object > 1)
        compiler_fault(compiler, json, "Give only one of \"pos\", \"zone\" and \"object\".");
    return place;
}

static void read_source(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->from = compile_place(compiler, json_get(json, "from"));
    if (action->from.type == PLACE_VOID)
        compiler_fault(compiler, json_get(json, "from"),
                       "Nothing comes out of the void. A \"give\" makes items.");
}

static void read_destination(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->to = compile_place(compiler, json_get(json, "to"));
    action->has_overflow = json_get(json, "overflow");
    action->overflow = compile_place(compiler, json_get(json, "overflow"));
}

static void read_charges(UNUSED struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->charges = (int)json_integer(json, "charges", action->item ? action->item->charges : 0);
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
        VEC_PUSH(compiler->spawns, (struct pending_spawn){placed, compiler->scope.origin});
    /* Where no object is in use, the rest of the list is about this one. */
    compiler->scope.no_self = false;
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
    action->amount = json_number(json, action->relative ? "by" : "to", 0);
}

static void read_cue(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->data = compile_client_json(compiler, json_get(json, "data"));
    action->to_room = text_equal(json_text(json, "to", NULL), "room");
}

static void check_teleport(struct compiler *compiler, const cJSON *json, void *target) {
    const struct action *action = target;
    const struct layout *layout =
        compiler_find(compiler, COLLECTION_LAYOUTS, json_get(json, "layout"), ARCHIVED_REFUSED);
    if (action->spawn && (layout || !action->layout))
        room_reference_add_spawn(compiler, json, layout);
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

static void read_delayed(struct compiler *compiler, const cJSON *json, void *target) {
    struct action *action = target;
    action->only_for_target = only_for_target(compile_actions(compiler, json_get(json, "actions")));
    action->json = compile_json(compiler, json_get(json, "actions"));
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
    static const char *const who_names[] = {
        [WHO_USER] = "user", [WHO_TARGET] = "target", [WHO_ROOM] = "room"};
    const struct place carried = {.type = PLACE_CARRIED, .slot = NO_SLOT};
    struct action action = {.when = compile_conditions(compiler, json_get(json, "when")),
                            .who = COMPILE_WORD(json, "who", who_names, WHO_USER),
                            .from = carried,
                            .to = carried};
    action.type = fields_find_type(action_fields, ACTION_TYPE_COUNT, json);
    const struct typed_fields *type = &action_fields[action.type];
    fields_read(compiler, type->fields, type->schema, json, &action);
    return action;
}

action_list compile_actions(struct compiler *compiler, const cJSON *array) {
    bool no_self = compiler->scope.no_self;
    action_list actions;
    COMPILE_ALL(compiler, actions, array, compile_action);
    compiler->scope.no_self = no_self;
    return actions;
}

static struct wire compile_wire(struct compiler *compiler, const cJSON *member) {
    return (struct wire){member->string, compile_actions(compiler, member)};
}

wiring compile_wiring(struct compiler *compiler, const cJSON *on) {
    wiring wires;
    COMPILE_VALID(compiler, wires, on, compile_wire);
    return wires;
}

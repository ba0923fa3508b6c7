#include "base/suggestion.h"
#include "base/text.h"
#include "content/compile/compiler.h"
#include "json/writer.h"

static struct side compile_side(__attribute__((unused)) struct compiler *compiler,
                                const cJSON *json) {
    struct side side = {.id = json_text(json, "id", NULL),
                        .yaw_deg = json_number(json, "yaw_deg", 0),
                        .arc_deg = json_number(json, "arc_deg", 180)};
    side.sector = sector_about(side.yaw_deg, side.arc_deg / 2);
    side.has_spot = json_vec3(json, "spot", &side.spot);
    return side;
}

static void check_event(struct compiler *compiler, const cJSON *member) {
    const struct interactable *self = compiler->scope.self;
    const char *name = strchr(member->string, ':') + 1;
    if (text_starts_with(member->string, "state:")) {
        if (!text_listed(self->states, name))
            compiler_fault(compiler, member, "There is no state \"%s\" in \"%s\".", name, self->id);
        return;
    }
    if (self->script.script) return; /* It may make options of its own. */
    EACH(const struct option, option, self->options)
        if (text_equal(option->id, name)) return;
    compiler_fault(compiler, member, "There is no option \"%s\" in \"%s\".", name, self->id);
}

static struct wire compile_object_wire(struct compiler *compiler, const cJSON *member) {
    check_event(compiler, member);
    return (struct wire){member->string, compile_actions(compiler, member)};
}

wiring compile_object_wiring(struct compiler *compiler, wiring base, const cJSON *on) {
    if (!on) return base;
    wiring own;
    COMPILE_SOUND(compiler, own, on, compile_object_wire);
    if (!base.count) return own;
    struct wire *both = ARENA_NEW(compiler->arena, struct wire, base.count + own.count);
    memcpy(both, base.at, base.count * sizeof *both);
    memcpy(both + base.count, own.at, own.count * sizeof *both);
    return (wiring){both, base.count + own.count};
}

static void compile_outline(struct compiler *compiler, struct interactable *self,
                            const cJSON *json) {
    static const char *const only_state[] = {"default"};
    self->states = compile_texts(compiler, json_get(json, "states"));
    self->blocks = compile_texts(compiler, json_get(json, "blocks"));
    text_list blockable = self->states.count ? self->states : (text_list){only_state, 1};
    JSON_EACH(state, json_get(json, "blocks"))
        compiler_check_listed(compiler, state, blockable, "state", self->id);
    self->exclusive = json_bool(json, "exclusive", true);
    self->slots = (int)json_integer(json, "slots", 0);
    self->facing_deg = json_number(json, "facing_deg", 0);
    const cJSON *sides = json_get(json, "sides");
    compiler_check_unique(compiler, sides);
    COMPILE_ALL(compiler, self->sides, sides ? sides : content_default("interactable", "sides"),
                compile_side);
    self->required_tags = compile_texts(compiler, json_get(json, "required_tags"));
    self->blocked_tags = compile_texts(compiler, json_get(json, "blocked_tags"));
}

static void compile_behaviour(struct compiler *compiler, struct form *form, const cJSON *params) {
    struct interactable *self = &form->interactable;
    size_t faults = compiler->scope.faults;
    self->script = (struct script_use){compile_script_use(compiler, form->json).script, params};
    self->visible = compile_conditions(compiler, json_get(form->json, "visible"));
    self->usable = compile_conditions(compiler, json_get(form->json, "usable"));
    if (compiler_forgives(compiler, faults)) {
        /* What guarded its options is broken, so it offers none. */
        self->visible = self->usable = (condition_list){0};
        self->script.script = NULL;
    } else {
        self->options = compile_options(compiler, json_get(form->json, "options"));
    }
    form->on = compile_object_wiring(compiler, (wiring){0}, json_get(form->json, "on"));
}

/* If its params cannot be filled in, it comes out as a thing with no options. */
static struct form *compile_form(struct compiler *compiler, const struct definition *definition,
                                 const cJSON *params) {
    struct form *form = ARENA_NEW(compiler->arena, struct form, 1);
    form->interactable.id = definition->id;
    form->json = params_fill_in(compiler, definition->source, params);
    if (form->json) compiler->scope.origin.root = form->json;
    compiler->scope.self = &form->interactable;
    compile_outline(compiler, &form->interactable, form->json);
    compile_behaviour(compiler, form, params);
    const cJSON *props = json_get(form->json, "props");
    form->props = props ? compile_passed_on(compiler, props) : "{}";
    form->vars = compile_vars(compiler, (var_list){0}, json_get(form->json, "vars"));
    form->needs = compiler->scope.needs;
    return form;
}

static struct problem *first_of(struct compiler *compiler, const struct problems *problems,
                                size_t index) {
    struct problem *first = ARENA_NEW(compiler->arena, struct problem, 1);
    if (index >= problems->kept.count) return first;
    first->path = arena_text(compiler->arena, problems->kept.at[index].path);
    first->message = arena_text(compiler->arena, problems->kept.at[index].message);
    return first;
}

void compile_interactable(struct compiler *compiler, struct interactable_definition *definition) {
    const struct problems *problems = compiler->scope.problems;
    size_t before = problems->total;
    definition->index = compiler->scope.origin.index;
    const cJSON *params = json_get(definition->definition.source, "params");
    definition->usual = compile_form(compiler, &definition->definition, params);
    if (problems->total > before) definition->usual->fault = first_of(compiler, problems, before);
}

/* Its faults are kept with it, since they are to be reported where it is placed. */
static struct form *compile_variation(struct compiler *compiler,
                                      const struct interactable_definition *definition,
                                      const cJSON *params) {
    struct scope outer = compiler->scope;
    size_t spawns = compiler->spawns.count;
    struct problems problems = {0};
    compiler->scope = (struct scope){
        .origin = {definition->definition.source, "interactables", definition->index},
        .problems = &problems,
        .tolerant = definition->definition.archived};
    struct form *form = compile_form(compiler, &definition->definition, params);
    if (problems.total) form->fault = first_of(compiler, &problems, 0);
    if (problems.total || outer.tolerant) compiler->spawns.count = spawns;
    problems_free(&problems);
    compiler->scope = outer;
    return form;
}

/* The interactable's params, in its own order, so that equal sets print alike. */
static cJSON *merge_params(const cJSON *defaults, const cJSON *ground, const cJSON *placed) {
    cJSON *merged = cJSON_CreateObject();
    JSON_EACH(param, defaults) {
        const cJSON *value = json_get(placed, param->string);
        if (!value) value = json_get(ground, param->string);
        cJSON_AddItemToObject(merged, param->string, cJSON_Duplicate(value ? value : param, true));
    }
    return merged;
}

static void check_declared(struct compiler *compiler, const cJSON *params,
                           const struct definition *definition) {
    const cJSON *defaults = json_get(definition->source, "params");
    JSON_EACH(param, params) {
        if (json_get(defaults, param->string)) continue;
        struct suggestion suggestion = {.written = param->string};
        JSON_EACH(other, defaults) suggestion_offer(&suggestion, other->string);
        compiler_fault(compiler, param, "There is no param \"%s\" in \"%s\".%s", param->string,
                       definition->id, suggestion_sentence(&suggestion));
    }
}

static const struct form *find_variation(struct compiler *compiler,
                                         const struct interactable_definition *definition,
                                         cJSON *params) {
    struct buffer key = {0};
    buffer_add_text(&key, definition->definition.id);
    write_json(&(struct writer){.out = &key}, NULL, params);
    struct form *form = map_get(&compiler->catalogue->storage->holdings.forms, buffer_text(&key));
    if (!form) form = map_get(&compiler->holdings->forms, buffer_text(&key));
    if (form) {
        cJSON_Delete(params);
    } else {
        compiler_count_copy(compiler, params, true);
        form = compile_variation(compiler, definition, compiler_own(compiler, params));
        map_put(&compiler->holdings->forms, arena_text(compiler->arena, buffer_text(&key)), form);
    }
    buffer_free(&key);
    return form;
}

const struct form *compiler_form(struct compiler *compiler,
                                 const struct interactable_definition *definition,
                                 const cJSON *inherited, const cJSON *own) {
    check_declared(compiler, own, &definition->definition);
    if ((!inherited && !own) || definition->usual->fault) return definition->usual;
    const cJSON *defaults = json_get(definition->definition.source, "params");
    const struct form *form =
        find_variation(compiler, definition, merge_params(defaults, inherited, own));
    if (!form->fault) return form;
    if (own)
        compiler_fault(compiler, cJSON_GetArraySize(own) == 1 ? own->child : own,
                       "%s It is used at %s.", form->fault->message, form->fault->path);
    return definition->usual;
}

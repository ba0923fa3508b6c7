/* Compiles an interactable, once with its default params and once for each other set that it is
 * placed with. */
#include "content/compile/compiler.h"

static struct side compile_side(UNUSED struct compiler *compiler, const cJSON *json) {
    struct side side = {.id = json_text(json, "id", NULL),
                        .yaw_deg = json_number(json, "yaw_deg", 0),
                        .arc_deg = json_number(json, "arc_deg", 180)};
    side.sector = sector_about(side.yaw_deg, side.arc_deg / 2);
    side.has_spot = json_vec3(json, "spot", &side.spot);
    return side;
}

static void check_event(struct compiler *compiler, const cJSON *member) {
    const struct interactable *self = compiler->scope.self;
    if (text_equal(member->string, "create") || text_equal(member->string, "option:*")) return;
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
    struct request_scope outer = compiler->scope.request;
    compiler->scope.request.unknown = true;
    COMPILE_VALID(compiler, own, on, compile_object_wire);
    compiler->scope.request = outer;
    if (base.count) JOIN_LISTS(compiler, own, base, own);
    return own;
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
    self->sections = compile_sections(compiler, json);
    self->show = compile_texts(compiler, json_get(json, "show"));
    self->facing_deg = json_number(json, "facing_deg", 0);
    const cJSON *sides = json_get(json, "sides");
    compiler_check_unique(compiler, sides);
    COMPILE_ALL(compiler, self->sides,
                sides ? sides : compile_default(CONTENT_SCHEMA("interactable"), "sides"),
                compile_side);
    self->required_tags = compile_texts(compiler, json_get(json, "required_tags"));
    self->blocked_tags = compile_texts(compiler, json_get(json, "blocked_tags"));
}

static void compile_behaviour(struct compiler *compiler, struct specialization *filled,
                              const cJSON *params) {
    struct interactable *self = &filled->interactable;
    size_t faults = compiler->scope.faults;
    self->script = (struct script_ref){compile_script_ref(compiler, filled->json).script, params};
    self->visible = compile_conditions(compiler, json_get(filled->json, "visible"));
    self->usable = compile_conditions(compiler, json_get(filled->json, "usable"));
    if (compiler_drop_faults(compiler, faults)) {
        /* What guarded its options is broken, so it offers none. */
        self->visible = self->usable = (condition_list){0};
        self->script.script = NULL;
    } else {
        self->options = compile_options(compiler, json_get(filled->json, "options"));
    }
    compile_section_behaviour(compiler, self->sections, filled->json);
    filled->on = compile_object_wiring(compiler, (wiring){0}, json_get(filled->json, "on"));
}

/* If its params cannot be filled in, it comes out as a thing with no options. */
static struct specialization *compile_specialization(struct compiler *compiler,
                                                     const struct definition *definition,
                                                     const cJSON *params) {
    struct specialization *filled = ARENA_NEW(compiler->arena, struct specialization, 1);
    filled->interactable.id = definition->id;
    filled->json = params_fill_in(compiler, definition->source, params);
    if (filled->json) compiler->scope.origin.root = filled->json;
    compiler->scope.self = &filled->interactable;
    compile_outline(compiler, &filled->interactable, filled->json);
    compile_behaviour(compiler, filled, params);
    const cJSON *props = json_get(filled->json, "props");
    filled->props = props ? compile_client_json(compiler, props) : "{}";
    filled->vars = compile_vars(compiler, (var_list){0}, json_get(filled->json, "vars"));
    filled->references = compiler->scope.references;
    return filled;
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
    definition->with_defaults = compile_specialization(compiler, &definition->definition, params);
    if (problems->total > before)
        definition->with_defaults->fault = first_of(compiler, problems, before);
}

/* Its faults are kept with it, since they are to be reported where it is placed. */
static struct specialization *compile_with_params(struct compiler *compiler,
                                                  const struct interactable_definition *definition,
                                                  const cJSON *params) {
    struct scope outer = compiler->scope;
    size_t spawns = compiler->spawns.count;
    struct problems problems = {0};
    compiler->scope =
        (struct scope){.origin = {definition->definition.source,
                                  collection_names[COLLECTION_INTERACTABLES], definition->index},
                       .problems = &problems,
                       .tolerant = definition->definition.archived};
    struct specialization *filled =
        compile_specialization(compiler, &definition->definition, params);
    if (problems.total) filled->fault = first_of(compiler, &problems, 0);
    if (problems.total || outer.tolerant) compiler->spawns.count = spawns;
    problems_free(&problems);
    compiler->scope = outer;
    return filled;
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

static const struct specialization *
find_or_compile(struct compiler *compiler, const struct interactable_definition *definition,
                cJSON *params) {
    struct buffer key = {0};
    buffer_add_text(&key, definition->definition.id);
    write_json(&(struct writer){.out = &key}, NULL, params);
    struct specialization *filled =
        map_get(&compiler->catalogue->memory->specializations, buffer_text(&key));
    if (!filled) filled = map_get(&compiler->memory->specializations, buffer_text(&key));
    if (filled) {
        cJSON_Delete(params);
    } else {
        compiler_count_copy(compiler, params, true);
        filled = compile_with_params(compiler, definition, compiler_own(compiler, params));
        map_put(&compiler->memory->specializations, arena_text(compiler->arena, buffer_text(&key)),
                filled);
    }
    buffer_free(&key);
    return filled;
}

const struct specialization *compiler_specialize(struct compiler *compiler,
                                                 const struct interactable_definition *definition,
                                                 const cJSON *inherited, const cJSON *own) {
    check_declared(compiler, own, &definition->definition);
    if ((!inherited && !own) || definition->with_defaults->fault) return definition->with_defaults;
    const cJSON *defaults = json_get(definition->definition.source, "params");
    const struct specialization *filled =
        find_or_compile(compiler, definition, merge_params(defaults, inherited, own));
    if (!filled->fault) return filled;
    if (own)
        compiler_fault(compiler, cJSON_GetArraySize(own) == 1 ? own->child : own,
                       "%s It is used at %s.", filled->fault->message, filled->fault->path);
    return definition->with_defaults;
}

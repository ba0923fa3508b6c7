/* Calling scripts, and holding what they return to the rules. Each call returns false, with the
 * fault reported, if the script failed or returned something invalid. */
#include "world/rules/rules.h"

#include <assert.h>

static const struct hook_type {
    bool only_answers; /* It makes no actions, so a change gets one answer however often it asks. */
    bool sees_use;
} hook_types[HOOK_COUNT] = {
    [HOOK_CHECK] = {.only_answers = true}, [HOOK_OPTIONS] = {.only_answers = true},
    [HOOK_START] = {.sees_use = true},     [HOOK_TICK] = {.sees_use = true},
    [HOOK_FINISH] = {.sees_use = true},
};

bool script_defines(struct world *world, const struct script_ref *use, enum script_hook hook) {
    return use->script &&
           (!world->scripts || world->scripts->defines(world->scripts, use->script, hook));
}

static void outcome_free(struct script_outcome *outcome) {
    for (size_t i = 0; i < SCRIPT_VALUES_MAX; i++) cJSON_Delete(outcome->values[i]);
}

static bool script_failed(const struct context *context, const struct script_ref *use,
                          const struct script_outcome *outcome, const char *message) {
    return context_script_fault(context, use->script->definition.id, outcome->line, message);
}

static void note_reads(const struct context *context) {
    const void *seen[] = {context->player, context->target, context->object, context->room};
    for (size_t i = 0; context->world->reading && i < COUNT_OF(seen); i++)
        read_set_add_all_names(context->world->reading, seen[i]);
}

static bool call(const struct context *context, const struct script_ref *use, enum script_hook hook,
                 const cJSON *options, struct script_outcome *outcome) {
    struct world *world = context->world;
    *outcome = (struct script_outcome){0};
    if (!world->scripts)
        return script_failed(context, use, outcome, "This server runs no scripts.");
    if (context->depth && world->journal.script_steps > SCRIPT_STEPS_PER_CHANGE_MAX)
        return script_failed(
            context, use, outcome,
            "The scripts of one list of actions ran for more than 3,000,000 steps.");

    note_reads(context);

    struct script_call call = {use->script,
                               hook,
                               use->params,
                               .asked = hook == HOOK_OPTIONS ? NULL : context->params,
                               .side = context->side,
                               .options = options,
                               .now_ms = world->now_ms,
                               .items = &world->catalogue->by_id[COLLECTION_ITEMS]};
    struct player_info player, target;
    struct instance_info instance;
    struct object_info object;
    struct room_info room;
    struct use_info running;
    if (context->player) call.player = (player = read_player_info(context), &player);
    if (context->target) call.target = (target = read_target_info(context), &target);
    if (context_instance(context))
        call.instance = (instance = describe_instance(world, context_instance(context)), &instance);
    if (context->object)
        call.object = (object = describe_object_fully(world, context->object), &object);
    if (context->room) call.room = (room = describe_room(world, context->room), &room);
    if (context->use && hook_types[hook].sees_use) {
        call.use = (running = describe_use(context->use), &running);
        call.elapsed_ms = running.acting_since_ms ? world->now_ms - running.acting_since_ms : 0;
    }
    call.seed = random_seed(context, use->script);

    world->scripts->call(world->scripts, &call, outcome);
    world->journal.script_steps += outcome->steps;
    script_budget_spend(world, context->budget, outcome->steps);
    if (outcome->read_clock) read_clock(context, 1);
    if (outcome->drew && hook_types[hook].only_answers) random_note_draw(context, use->script);
    if (outcome->read_asked && !params_all_known(context)) return false;
    if (outcome->status == SCRIPT_RETURNED) return true;
    if (outcome->status == SCRIPT_FAILED)
        return script_failed(context, use, outcome, outcome->error);
    return script_failed(context, use, outcome,
                         hook == HOOK_CHECK ? "The script has no function 'check'."
                                            : "The script has no function 'run'.");
}

/* A second try costs nothing when the first succeeds, as it nearly always does. */
static struct snippet *compile_value(struct world *world, enum snippet_kind kind, cJSON *value,
                                     struct problems *problems) {
    struct snippet *snippet = scratch_compile(world, kind, value, problems);
    if (snippet) return snippet;
    problems_free(problems);
    snippet_convert_empties(kind, value);
    return scratch_compile(world, kind, value, problems);
}

static struct snippet *compile_returned(const struct context *context, const struct script_ref *use,
                                        enum snippet_kind kind,
                                        const struct script_outcome *outcome) {
    struct problems problems = {0};
    struct snippet *snippet = compile_value(context->world, kind, outcome->values[0], &problems);
    if (!snippet)
        script_failed(context, use, outcome,
                      arena_format(&context->world->scratch,
                                   "It returned something invalid. %s: %s", problems.kept.at->path,
                                   problems.kept.at->message));
    problems_free(&problems);
    return snippet;
}

bool script_run_condition(const struct context *context, const struct script_ref *use, bool *passed,
                          const char **reason_tag, const char **verb) {
    struct script_outcome outcome;
    bool ok = call(context, use, HOOK_CHECK, NULL, &outcome);
    cJSON **values = outcome.values;
    if (ok && values[0] && !cJSON_IsBool(values[0]))
        ok = script_failed(context, use, &outcome, "'check' must return true or false.");
    for (size_t i = 1; ok && i < SCRIPT_VALUES_MAX; i++)
        if (values[i] && !(cJSON_IsString(values[i]) &&
                           strlen(values[i]->valuestring) <= (i == 1 ? ID_BYTES_MAX : 200)))
            ok = script_failed(context, use, &outcome,
                               "A reason tag and a verb must be short strings.");
    *passed = ok && cJSON_IsTrue(values[0]);
    *reason_tag = ok ? arena_text(&context->world->scratch, cJSON_GetStringValue(values[1])) : NULL;
    *verb = ok ? arena_text(&context->world->scratch, cJSON_GetStringValue(values[2])) : NULL;
    outcome_free(&outcome);
    return ok;
}

static bool read_verdict(const struct context *context, const struct script_ref *use,
                         struct script_outcome *outcome, enum script_verdict *verdict) {
    static const char *const names[] = {NULL, "continue", "complete", "cancel"};
    cJSON *first = outcome->values[0];
    if (cJSON_IsString(first)) { /* The word may come before the actions, or alone. */
        outcome->values[0] = outcome->values[1];
        outcome->values[1] = first;
    }
    const cJSON *word = outcome->values[1];
    int index = !word                  ? SCRIPT_SILENT
                : cJSON_IsString(word) ? text_index(names, COUNT_OF(names), word->valuestring)
                                       : -1;
    *verdict = (enum script_verdict)MAX(index, 0);
    return index >= 0 || script_failed(context, use, outcome,
                                       "'tick' may say \"continue\", \"complete\" or \"cancel\".");
}

bool script_run(const struct context *outer, const struct script_ref *use, enum script_hook hook,
                enum script_verdict *verdict) {
    struct context context = *outer;
    context.from_request = false;
    struct script_outcome outcome;
    bool ok = call(&context, use, hook, NULL, &outcome) &&
              (!verdict || read_verdict(&context, use, &outcome, verdict));
    if (ok && outcome.drew) random_use_draw(&context, use->script);
    if (ok && outcome.values[0]) {
        struct snippet *snippet = compile_returned(&context, use, SNIPPET_ACTIONS, &outcome);
        ok = snippet && actions_apply(&context, snippet->actions);
    }
    /* The refusal would name what was rolled. */
    if (!ok && outcome.drew && !context.trusted && context.refusal->reason != REASON_CONTENT_ERROR)
        context_refuse(&context, context.refusal->reason, "The outcome cannot apply now.");
    outcome_free(&outcome);
    return ok;
}

/* Why the row cannot be among those kept before it, or NULL. */
static const char *row_problem(struct world *world, const cJSON *row, const struct map *kept,
                               size_t index) {
    if (map_get(kept, json_text(row, "id", NULL)))
        return arena_format(&world->scratch, "options[%zu].id: An earlier option has this id.",
                            index);
    struct problems problems = {0};
    cJSON *alone = cJSON_CreateArray();
    cJSON_AddItemReferenceToArray(alone, (cJSON *)row);
    const char *problem = NULL;
    if (!scratch_compile(world, SNIPPET_OPTIONS, alone, &problems)) {
        const char *within = strchr(problems.kept.at->path, ']');
        problem = arena_format(&world->scratch, "options[%zu]%s: %s", index,
                               within ? within + 1 : "", problems.kept.at->message);
    }
    cJSON_Delete(alone);
    problems_free(&problems);
    return problem;
}

/* Reports and removes each invalid row. False if one of them is the option at hand. */
static bool drop_bad_rows(const struct context *context, const struct script_ref *use,
                          const struct script_outcome *outcome) {
    struct world *world = context->world;
    cJSON *rows = outcome->values[0];
    struct map kept = {0};
    bool wanted_is_bad = false;
    size_t index = 0;
    for (cJSON *row = rows->child, *next; row && !wanted_is_bad; row = next) {
        next = row->next;
        const char *id = json_text(row, "id", NULL),
                   *problem = row_problem(world, row, &kept, index++);
        if (!problem) {
            map_put(&kept, id, row);
            continue;
        }
        script_failed(context, use, outcome,
                      arena_format(&world->scratch, "It returned something invalid. %s", problem));
        wanted_is_bad = id && text_equal(id, context->option) && !map_get(&kept, id);
        cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
    }
    map_free(&kept);
    return !wanted_is_bad;
}

static struct snippet *compile_rows(const struct context *context, const struct script_ref *use,
                                    const struct script_outcome *outcome) {
    if (outcome->error[0]) script_failed(context, use, outcome, outcome->error);
    struct problems problems = {0};
    struct snippet *snippet =
        compile_value(context->world, SNIPPET_OPTIONS, outcome->values[0], &problems);
    problems_free(&problems);
    if (snippet || (cJSON_IsArray(outcome->values[0]) && !drop_bad_rows(context, use, outcome)))
        return snippet;
    return compile_returned(context, use, SNIPPET_OPTIONS, outcome);
}

bool script_options(const struct context *context, option_list *options) {
    const struct object *object = context->object;
    const struct interactable *interactable =
        object ? object->now.placed->interactable : &context->world->catalogue->own_options;
    *options = interactable->options;
    if (!script_defines(context->world, &interactable->script, HOOK_OPTIONS)) return true;

    assert(object); /* A player's own options have no script. */
    cJSON *authored = cJSON_CreateArray();
    EACH(const struct option, option, interactable->options)
        if (object_offers(object, option))
            cJSON_AddItemReferenceToArray(authored, (cJSON *)option->source);
    struct script_outcome outcome;
    bool ok = call(context, &interactable->script, HOOK_OPTIONS, authored, &outcome);
    if (ok && outcome.values[0]) {
        struct snippet *snippet = compile_rows(context, &interactable->script, &outcome);
        if (snippet) *options = snippet->options;
        ok = snippet != NULL;
    }
    outcome_free(&outcome);
    cJSON_Delete(authored);
    return ok;
}

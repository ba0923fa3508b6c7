#include "world/scripts.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/actions.h"
#include "world/describe.h"
#include "world/facts.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/objects.h"

static const char ROLLS[] = "rolls";

bool script_defines(struct world *world, const struct script_use *use, enum script_hook hook) {
    return use->script &&
           (!world->scripts || world->scripts->defines(world->scripts, use->script, hook));
}

static struct entity *roller_of(const struct scene *scene) {
    return scene->player ? &scene->player->entity : &scene->room->entity;
}

static double rolls_of(const struct scene *scene) {
    return fact_value(*facts_of(roller_of(scene)), FACT_ROLLS, ROLLS, 0);
}

/* It changes only when a script acts for real, so looking at a prompt never rolls again. */
static uint64_t seed_of(const struct scene *scene, int64_t elapsed_ms) {
    uint64_t seed = scene->room ? scene->room->seed : 0;
    seed = hash_text(seed, scene->player ? scene->player->id : NULL);
    seed = hash_text(seed, scene->object ? scene->object->id : NULL);
    return hash_integer(hash_number(seed, rolls_of(scene)), (uint64_t)elapsed_ms);
}

static void outcome_free(struct script_outcome *outcome) {
    for (size_t i = 0; i < SCRIPT_VALUES_MAX; i++) cJSON_Delete(outcome->values[i]);
}

static bool nonsense(const struct scene *scene, const struct script_use *use,
                     const struct script_outcome *outcome, const char *message) {
    return script_fault(scene, use->script->definition.id, outcome->line, message);
}

static bool call(const struct scene *scene, const struct script_use *use, enum script_hook hook,
                 const cJSON *options, struct script_outcome *outcome) {
    struct world *world = scene->world;
    *outcome = (struct script_outcome){0};
    if (!world->scripts) return nonsense(scene, use, outcome, "This server runs no scripts.");

    struct script_call call = {use->script,        hook,
                               use->params,        .side = scene->side,
                               .options = options, .now_ms = world->now_ms};
    struct player_info player;
    struct object_info object;
    struct room_info room;
    struct use_info running;
    if (scene->player) call.player = (player = describe_player(world, scene->player), &player);
    if (scene->object)
        call.object = (object = describe_object_fully(world, scene->object), &object);
    if (scene->room) call.room = (room = describe_room(world, scene->room), &room);
    if (scene->use && hook >= HOOK_START) {
        call.use = (running = describe_use(scene->use), &running);
        call.elapsed_ms = running.acting_since_ms ? world->now_ms - running.acting_since_ms : 0;
    }
    call.seed = seed_of(scene, hook == HOOK_TICK ? call.elapsed_ms : 0);

    world->read_position = true;
    world->scripts->call(world->scripts, &call, outcome);
    if (outcome->status == SCRIPT_RETURNED) return true;
    if (outcome->status == SCRIPT_FAILED) return nonsense(scene, use, outcome, outcome->error);
    return nonsense(scene, use, outcome,
                    hook == HOOK_CHECK ? "The script has no function 'check'."
                                       : "The script has no function 'run'.");
}

static struct snippet *compile_returned(const struct scene *scene, const struct script_use *use,
                                        enum snippet_kind kind,
                                        const struct script_outcome *outcome) {
    struct problems problems = {0};
    struct snippet *snippet = world_compile(scene->world, kind, outcome->values[0], &problems);
    if (!snippet)
        nonsense(scene, use, outcome,
                 arena_format(&scene->world->scratch, "It returned something invalid. %s: %s",
                              problems.kept.at->path, problems.kept.at->message));
    problems_free(&problems);
    return snippet;
}

bool script_holds(const struct scene *scene, const struct script_use *use, bool *passed,
                  const char **reason_tag, const char **verb) {
    struct script_outcome outcome;
    bool ok = call(scene, use, HOOK_CHECK, NULL, &outcome);
    cJSON **values = outcome.values;
    if (ok && values[0] && !cJSON_IsBool(values[0]))
        ok = nonsense(scene, use, &outcome, "'check' must return true or false.");
    for (size_t i = 1; ok && i < SCRIPT_VALUES_MAX; i++)
        if (values[i] && !(cJSON_IsString(values[i]) &&
                           strlen(values[i]->valuestring) <= (i == 1 ? ID_BYTES_MAX : 200)))
            ok = nonsense(scene, use, &outcome, "A reason tag and a verb must be short strings.");
    *passed = ok && cJSON_IsTrue(values[0]);
    *reason_tag = ok ? arena_text(&scene->world->scratch, cJSON_GetStringValue(values[1])) : NULL;
    *verb = ok ? arena_text(&scene->world->scratch, cJSON_GetStringValue(values[2])) : NULL;
    outcome_free(&outcome);
    return ok;
}

static bool read_verdict(const struct scene *scene, const struct script_use *use,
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
    return index >= 0 || nonsense(scene, use, outcome,
                                  "'tick' may say \"continue\", \"complete\" or \"cancel\".");
}

bool script_run(const struct scene *outer, const struct script_use *use, enum script_hook hook,
                enum script_verdict *verdict) {
    struct scene scene = *outer;
    scene.requested = false;
    struct script_outcome outcome;
    bool ok = call(&scene, use, hook, NULL, &outcome) &&
              (!verdict || read_verdict(&scene, use, &outcome, verdict));
    if (ok && hook != HOOK_TICK)
        fact_set(scene.world, roller_of(&scene), FACT_ROLLS, ROLLS, rolls_of(&scene) + 1);
    if (ok && outcome.values[0]) {
        struct snippet *snippet = compile_returned(&scene, use, SNIPPET_ACTIONS, &outcome);
        ok = snippet && actions_apply(&scene, snippet->actions);
    }
    outcome_free(&outcome);
    return ok;
}

bool script_options(const struct scene *scene, option_list *options) {
    const struct object *object = scene->object;
    const struct interactable *interactable = object->placed->interactable;
    *options = interactable->options;
    if (!script_defines(scene->world, &interactable->script, HOOK_OPTIONS)) return true;

    cJSON *authored = cJSON_CreateArray();
    EACH(const struct option, option, interactable->options) {
        if (option_in_state(option, object))
            cJSON_AddItemReferenceToArray(authored, (cJSON *)option->source);
    }
    struct script_outcome outcome;
    bool ok = call(scene, &interactable->script, HOOK_OPTIONS, authored, &outcome);
    if (ok && outcome.values[0]) {
        struct snippet *snippet =
            compile_returned(scene, &interactable->script, SNIPPET_OPTIONS, &outcome);
        if (snippet) *options = snippet->options;
        ok = snippet != NULL;
    }
    outcome_free(&outcome);
    cJSON_Delete(authored);
    return ok;
}

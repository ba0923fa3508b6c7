/* Who and what is at hand while conditions are evaluated and actions applied, and the ways in which
 * they refuse. A context is a value: code that changes what is at hand works on a copy. */
#include "base/hash.h"
#include "world/rules/rules.h"

enum { FAULT_REPEAT_MS = 10000 };

const struct apply_mode_spec apply_mode_specs[] = {
    [APPLY_FOR_REQUEST] = {100},
    [APPLY_FOR_TIMER] = {100 + QUOTA_RESERVE_PCT},
    [APPLY_FOR_EVENT] = {200, .ignores_own_quota = true},
    [APPLY_FOR_MINIMUM] = {200, .ignores_own_quota = true, .survives_full_room = true},
    [APPLY_FOR_DEATH] = {200, .ignores_own_quota = true, .overflows = true,
                         .survives_full_room = true, .survives_full_bag = true},
    [APPLY_FOR_DRAW] = {200, .ignores_own_quota = true, .overflows = true},
};

struct context context_for_player(struct world *world, struct player *player, const char *cause,
                                  struct refusal *refusal) {
    struct context context = context_for_room(world, player->now.room, cause, refusal);
    context.player = context.initiator = player;
    context.budget = &player->budget;
    context.actor = context.quota_player = player->id;
    return context;
}

struct context context_for_room(struct world *world, struct room *room, const char *cause,
                                struct refusal *refusal) {
    return (struct context){.world = world,
                            .room = room,
                            .budget = room ? &room->budget : NULL,
                            .cause = cause,
                            .refusal = refusal};
}

struct context context_for_use(struct world *world, struct use *use, struct refusal *refusal) {
    struct context context = context_for_player(world, use->player, "interact", refusal);
    context.object = use->object;
    context.target = use->object ? use->object->bearer : NULL;
    context.params = use->params;
    context.store = use->now.store;
    context.opened = &use->now.option->container.store;
    if (use->item) context.cause = "use_item";
    context.use = use;
    context.option = use->now.option->id;
    context.side = use->side;
    return context;
}

struct context context_for_store(struct world *world, struct shared_store *store, const char *cause,
                                 struct refusal *refusal) {
    struct context context = context_for_room(world, NULL, cause, refusal);
    context.store = store;
    context.budget = &store->budget;
    return context;
}

struct context context_about(const struct context *context, struct player *player) {
    struct context copy = *context;
    copy.player = player;
    if (player != context->player) copy.target = context->player;
    return copy;
}

struct instance *context_instance(const struct context *context) {
    struct instance *instance = context->instance;
    if (!instance) return context->object && !context->units_spent ? context->object->ground : NULL;
    while (!instance->now.exists && instance->merged_into) instance = instance->merged_into;
    return instance;
}

struct context context_with_instance(const struct context *context, struct instance *instance,
                                     int units) {
    struct context copy = *context;
    copy.instance = instance;
    copy.units = units;
    copy.units_spent = false;
    return copy;
}

bool context_refuse(const struct context *context, enum reason reason, const char *format, ...) {
    struct refusal *refusal = context->refusal;
    refusal->reason = reason;
    refusal->message[0] = refusal->reason_tag[0] = '\0';
    refusal->detail_count = 0;
    refusal->is_exact = false;
    if (!context->reason_only) TEXT_FORMAT_ARGUMENTS(refusal->message, format);
    return false;
}

bool context_refuse_or_fault(const struct context *context, enum reason reason, const char *format,
                             ...) {
    char message[sizeof context->refusal->message];
    TEXT_FORMAT_ARGUMENTS(message, format);
    return context->from_request ? context_refuse(context, reason, "%s", message)
                                 : context_fault(context, "%s", message);
}

bool context_fault(const struct context *context, const char *format, ...) {
    char message[sizeof context->refusal->message];
    TEXT_FORMAT_ARGUMENTS(message, format);
    return context_script_fault(context, NULL, 0, message);
}

/* A broken option is met by every view of it, many times a second. */
static bool reported_lately(struct world *world, const struct event *event) {
    uint64_t hash = hash_text(hash_text(0, event->room), event->fault.object);
    hash = hash_text(hash_text(hash, event->fault.option), event->fault.message);
    hash = hash_integer(hash, (uint64_t)world->catalogue->revision);
    struct recent_fault *recent = &world->recent_faults[hash % RECENT_FAULTS];
    if (recent->hash == hash && world->now_ms - recent->at_ms < FAULT_REPEAT_MS) return true;
    *recent = (struct recent_fault){hash, world->now_ms};
    return false;
}

bool context_script_fault(const struct context *context, const char *script, int line,
                          const char *message) {
    const struct object *object =
        use_object_id(context->use) ? context->use->object : context->object;
    struct event event = {
        .type = EVENT_FAULT,
        .room = context->room ? context->room->id : NULL,
        .player = context->player ? context->player->id : NULL,
        .fault = {object ? object->id : NULL, context->option, script, line, message},
    };
    /* What went wrong for want of a store is tried again, unless it is outside any list of actions
     * in a change that cannot wait. */
    const struct journal *journal = &context->world->journal;
    bool retried = journal->missed && (!journal->cannot_wait || context->depth);
    bool for_want_of_params = context->for_row && journal->unanswered;
    if (!retried && !for_want_of_params && !reported_lately(context->world, &event))
        emit_now(context->world, AUDIENCE_OBSERVERS, context->room, context->player, &event);
    if (!script || !context->trusted)
        return context_refuse(context, REASON_CONTENT_ERROR, "%s", message);
    if (line)
        context_refuse(context, REASON_CONTENT_ERROR, "Script '%s', line %d: %s", script, line,
                       message);
    else
        context_refuse(context, REASON_CONTENT_ERROR, "Script '%s': %s", script, message);
    refusal_add_text(context->refusal, "script", script);
    if (line) refusal_add_number(context->refusal, "line", line);
    return false;
}

bool context_no_object(const struct context *context, const char *id) {
    if (!id && context->item_lacks_target)
        return context_refuse(context, REASON_NO_OBJECT,
                              "That item needs an object as its target.");
    if (!id)
        return context_refuse_or_fault(context, REASON_NO_OBJECT,
                                       "No object is named, and none is in use.");
    return context_refuse_or_fault(context, REASON_NO_OBJECT,
                                   "There is no object '%s' in this room.", id);
}

bool context_player_has_tag(const struct context *context, const char *tag) {
    struct player *player = context->player;
    const struct character *character = character_of(context->world, player);
    EACH(const struct stacked_effect, stacked, character->effects)
        if (tags_match(stacked->effect->tags, tag)) return true;
    return player->use != context->use && tags_match(character_use_tags(player), tag);
}

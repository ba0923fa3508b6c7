/* A player's choices in a conversation, which is a use that is open. */
#include "world/play/play.h"

static bool choose(const struct context *context, struct use *use, const struct choice *choice,
                   enum validation validation) {
    if (!use_takes_requests(context) ||
        !asking_check(context, &choice->ask, validation == VALIDATION_FULL) ||
        !conditions_enforce(context, choice->visible, DISCLOSE_NOTHING) ||
        !actions_apply(context, choice->actions))
        return false;
    use_waive_own_blocks(context->world, use);
    if (!choice->next) {
        use_finish(context->world, use, NULL);
        return true;
    }
    EDIT(context->world, use, next) next->node = choice->next;
    use->sent_open = (struct sent){0}; /* A choice may lead back to its own node. */
    return true;
}

bool dialogue_choose(const struct context *given, const char *id, enum validation validation) {
    struct use *use = given->player->use;
    if (!use || !use->now.node)
        return context_refuse(given, REASON_NO_OPTION, "You have no dialogue open.");
    struct context context = context_for_use(given->world, use, given->refusal);
    context.cause = given->cause;
    context.trusted = given->trusted;
    context.params = given->params;
    EACH(const struct choice, choice, use->now.node->choices)
        if (text_equal(choice->id, id)) return choose(&context, use, choice, validation);
    return context_refuse(&context, REASON_NO_OPTION, "There is no choice '%s' here.", id);
}

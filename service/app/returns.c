/* Only the store knows where any one stack is, or how it ended. So a return asks it, loads whoever
 * holds the stack, and asks again if the answer has gone stale meanwhile. */
#include "app/internal.h"

static bool read_fate(struct store *store, struct round_read *read) {
    return store_find_fate(store, read->subject, &read->fate, &read->records.arena);
}

/* The store's answer counts every round but the one that is filling. Without this, two returns that
 * were asked about together would each make the stack again. */
static bool has_unsaved_entry(const struct app *app, const char *instance) {
    EACH(const struct record, record, app->filling->records.list)
        if (record->kind == RECORD_LEDGER && (text_equal(record->ledger.instance, instance) ||
                                              text_equal(record->ledger.remakes, instance)))
            return true;
    return false;
}

bool returns_run(struct app *app, struct player_handle *player, const struct command *command,
                 struct result *result) {
    if (!leases_fetch_job(app, JOB_HISTORY)) return false;
    struct needed_read question = {read_fate, command->instance};
    const struct round_read *read = queue_await_read(player, question);
    if (!read) return false;
    const struct stack_fate *fate = &read->fate;
    if (fate->kind == FATE_DESTROYED && fate->stack.traits.vars.count && app->erasure) {
        refuse(&result->refusal, REASON_OVERLOADED,
               "A player is being erased, and that stack's variables may name them. Try again "
               "shortly.");
        return true;
    }
    if (fate->kind == FATE_EXISTS) {
        const struct location *at = &fate->stack.location;
        const struct command_queue *owner =
            residency_load_owner(app, at->player, at->room, at->store);
        if (!owner) return false;
        if (owner->residence == RESIDENCE_UNLOADABLE) {
            residency_refuse_unloadable(&result->refusal);
            return true;
        }
    }
    if ((fate->kind == FATE_EXISTS || !has_unsaved_entry(app, command->instance)) &&
        world_return(app->world, player->in_world, fate, command->actor, result))
        return true;
    player->needed = question;
    return false;
}

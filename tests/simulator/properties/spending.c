/* Only the hog spends much, so nobody else may be refused for want of what all share. The console's
 * script and the bell's timer are sound, and fail for no other reason. */
#include "simulator/cast.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static void check_reply(enum client_kind hearer, const struct command *command,
                        const struct result *result) {
    (void)hearer;
    if (!command->player || player_index(command->player) == HOG) return;
    /* These have limits of their own, which are each player's. */
    static const char *const limited[] = {"trade", "erect", "raid", "visit"};
    if (command->type == COMMAND_OFFER || command->type == COMMAND_ACCEPT ||
        text_index(limited, COUNT_OF(limited), command->option) >= 0)
        return;
    enum reason reason = result->refusal.reason;
    bool bell = text_equal(command->object, "bell");
    bool sound =
        command->type == COMMAND_INTERACT && (bell || text_equal(command->object, "console"));
    bool starved =
        reason == REASON_RATE_LIMITED || reason == REASON_OVERLOADED ||
        (reason == REASON_LIMIT_REACHED && command->type != COMMAND_JOIN) ||
        (sound && (reason == REASON_CONTENT_ERROR || (bell && reason == REASON_NO_ROOM)));
    REQUIRE(!starved, OWN_SPENDING, "%s for %s was refused as %s: %s",
            command_specs[command->type].name, command->player, reason_names[reason],
            result->refusal.message);
}

/* Not even the hog's: what has begun is finished, and paid for afterwards. */
static void check_fault(const struct event *event) {
    if (event->type != EVENT_FAULT) return;
    REQUIRE(!event->fault.script, OWN_SPENDING, "The script %s failed for %s: %s",
            event->fault.script, event->player ? event->player : "nobody", event->fault.message);
}

const struct property spending_property = {.event = check_fault, .reply = check_reply};

#include "simulator/prompts.h"

#include "simulator/census.h"
#include "simulator/machine.h"
#include "simulator/run.h"

/* One option of one object, and what each of the three says of it. */
struct testimony {
    struct name object, option;
    enum input input;
    bool chosen, has_row;
    bool visible;
    enum reason greyed;
    struct refusal explained, pressed;
};

/* From content.json. Any option that is not here is on `interact`. */
static enum input input_of(const char *option) {
    static const char *const secondary[] = {"rummage", "kick",  "blow", "loot",
                                            "bank",    "scrap", "roll"};
    static const char *const tertiary[] = {"build", "peek"};
    return text_index(secondary, COUNT_OF(secondary), option) >= 0 ? INPUT_SECONDARY
           : text_index(tertiary, COUNT_OF(tertiary), option) >= 0 ? INPUT_TERTIARY
                                                                   : INPUT_INTERACT;
}

static void hear_explanation(const struct result *result, void *context) {
    struct testimony *testimony = context;
    if (!result->explanations.count) return;
    const struct explanation *explanation =
        &result->explanations.at[roll(result->explanations.count)];
    *testimony =
        (struct testimony){name_of(explanation->object), name_of(explanation->option),
                           input_of(explanation->option), true, .explained = explanation->refusal};
}

static void hear_view(const struct result *result, void *context) {
    struct testimony *testimony = context;
    if (result->refusal.reason) return;
    EACH(const struct near_object, near, result->view->near) {
        if (!text_equal(near->object, testimony->object.text)) continue;
        testimony->visible = near->visible;
        EACH(const struct row, row, near->rows) {
            if (!text_equal(row->option, testimony->option.text)) continue;
            testimony->has_row = true;
            testimony->greyed = row->reason;
        }
    }
}

static void hear_press(const struct result *result, void *context) {
    ((struct testimony *)context)->pressed = result->refusal;
}

static const char *verdict(enum reason reason) {
    return reason ? reason_names[reason] : "ok";
}

void prompts_cross_examine(struct connection *connection, int player) {
    struct testimony said = {0};
    struct command command = {COMMAND_EXPLAIN, .player = player_name(player)};
    const struct seen_player *seen = &connection->mirror.players[player];
    machine_turn();
    /* Any command brings the view up to date, so the refresh that follows has no news. */
    if (!connection_ask(connection_of_admin(), command, hear_explanation, &said) || !said.chosen)
        return;
    uint64_t views = seen->views;
    command.type = COMMAND_REFRESH;
    if (!connection_ask(connection, command, hear_view, &said)) return;
    REQUIRE(seen->views <= views + 1, ONE_EVALUATOR, "The view that %s had been sent was stale.",
            command.player);

    command =
        (struct command){COMMAND_INTERACT, .player = command.player, .object = said.object.text,
                         .option = said.option.text, .input = said.input};
    if (!connection_ask(connection, command, hear_press, &said)) return;
    enum reason pressed = said.pressed.reason;
    REQUIRE(pressed == said.explained.reason &&
                (!pressed || text_equal(said.pressed.message, said.explained.message)),
            ONE_EVALUATOR, "%s on %s was explained as '%s', and pressed as '%s'.", command.option,
            command.object, verdict(said.explained.reason), verdict(pressed));
    census_add("Presses held against", "an explanation");
    if (!said.has_row || !said.visible) return;
    REQUIRE(pressed == said.greyed, ONE_EVALUATOR,
            "%s on %s was shown as '%s', and pressed as '%s'.", command.option, command.object,
            verdict(said.greyed), verdict(pressed));
    census_add("Presses held against", said.greyed ? "a greyed row" : "a usable row");
}

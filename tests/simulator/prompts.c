#include "simulator/prompts.h"

#include "simulator/actor.h"
#include "simulator/census.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* One option of one object, and what each of the three says of it. */
struct testimony {
    struct name object, option;
    enum input input;
    bool chosen, has_row;
    bool visible;
    bool input_has_row, input_has_usable_row; /* Of this option, or of one that beats it. */
    enum reason greyed;
    struct refusal explained, pressed;
};

static void hear_explanation(const struct result *result, void *context) {
    struct testimony *testimony = context;
    const struct explanation *explanation = NULL;
    size_t found = 0;
    /* dealing/menus.c examines the rows of menus. */
    EACH(const struct explanation, it, result->explanations)
        if (scenario_input(it->option) != INPUT_MENU && !roll(++found)) explanation = it;
    if (!explanation) return;
    *testimony = (struct testimony){name_of(explanation->object), name_of(explanation->option),
                                    scenario_input(explanation->option), true,
                                    .explained = explanation->refusal};
}

static void hear_view(const struct result *result, void *context) {
    struct testimony *testimony = context;
    if (result->refusal.reason) return;
    EACH(const struct near_object, near, result->view->near) {
        EACH(const struct prompt_row, row, near->rows) {
            const char *object = row->object ? row->object : near->object;
            if (!text_equal(object, testimony->object.text) || row->input != testimony->input)
                continue;
            /* Only merged rows speak of reach, of which a press gets a little more. */
            bool beyond_reach = row->reason == REASON_OUT_OF_REACH;
            testimony->visible = near->visible && !beyond_reach;
            testimony->input_has_row = true;
            testimony->input_has_usable_row = !row->reason || beyond_reach;
            if (!text_equal(row->option, testimony->option.text)) continue;
            testimony->has_row = true;
            testimony->greyed = row->reason;
        }
    }
}

static void hear_press(const struct result *result, void *context) {
    ((struct testimony *)context)->pressed = result->refusal;
}

/* The option `build` has a condition that shapes its prompt, and that a press does not check. */
static void check_row_exists(const struct testimony *said) {
    enum reason pressed = said->pressed.reason;
    bool greyed = pressed == REASON_COOLDOWN || pressed == REASON_NO_ROOM ||
                  pressed == REASON_NOT_ENOUGH || pressed == REASON_ROOM_FULL;
    if ((pressed && !greyed) || text_equal(said->option.text, "build")) return;
    REQUIRE(greyed ? said->input_has_row : said->input_has_usable_row, PROMPT_EXISTS,
            "%s on %s was pressed as '%s', and had no such row.", said->option.text,
            said->object.text, verdict(pressed));
    coverage_count(CASE_ROW_FOR_PRESS);
}

/* Than an admin is: of a condition that is secret or hides its option or is about another player,
 * and of what was rolled. */
static bool is_told_less(const struct command *press, enum reason reason) {
    if (reason != REASON_CONDITION_FAILED) return text_equal(press->option, "hack");
    static const char *const options[] = {"unlock", "talk", "raze", "frisk"};
    return text_equal(press->object, "keypad") ||
           text_index(options, COUNT_OF(options), press->option) >= 0;
}

bool prompts_cannot_foresee(const char *player, enum reason pressed) {
    return pressed == REASON_RATE_LIMITED ||
           (pressed == REASON_ROOM_FULL &&
            (model_has_way_back(player, "hub") || model_has_way_back(player, "vault")));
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
    if (prompts_cannot_foresee(command.player, pressed)) return;
    bool secret = connection->client.kind == CLIENT_PLAYER && is_told_less(&command, pressed);
    REQUIRE(pressed == said.explained.reason &&
                (!pressed || secret || text_equal(said.pressed.message, said.explained.message)),
            ONE_EVALUATOR, "%s on %s was explained as '%s', and pressed as '%s'.", command.option,
            command.object, verdict(said.explained.reason), verdict(pressed));
    census_add("Presses held against", "an explanation");
    check_row_exists(&said);
    if (!said.has_row || !said.visible) return;
    REQUIRE(pressed == said.greyed, ONE_EVALUATOR,
            "%s on %s was shown as '%s', and pressed as '%s'.", command.option, command.object,
            verdict(said.greyed), verdict(pressed));
    census_add("Presses held against", said.greyed ? "a greyed row" : "a usable row");
}

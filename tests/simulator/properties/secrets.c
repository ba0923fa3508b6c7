/* The keypad's conditions hold its code in each of the ways that a player may not be told of. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/properties.h"
#include "simulator/run.h"

#define CODE "739146"

static bool tells_code(const struct refusal *refusal) {
    bool tells = strstr(refusal->message, CODE);
    for (size_t i = 0; i < refusal->detail_count; i++) {
        const struct detail *detail = &refusal->details[i];
        tells |= detail->is_text ? strstr(detail->text, CODE) != NULL
                                 : detail->number == strtod(CODE, NULL);
    }
    return tells;
}

static void check_refusal(enum client_kind hearer, const struct command *command,
                          const struct result *result) {
    const struct refusal *refusal = &result->refusal;
    if (refusal->reason != REASON_CONDITION_FAILED || command->type != COMMAND_INTERACT ||
        !text_equal(command->object, "keypad"))
        return;
    if (hearer != CLIENT_PLAYER) {
        REQUIRE(tells_code(refusal), ONE_EVALUATOR, "A host was told only: %s", refusal->message);
        return;
    }
    REQUIRE(!tells_code(refusal), KEPT_SECRET, "%s was told the keypad's code, in the refusal: %s",
            command->player, refusal->message);
    coverage_count(CASE_SECRET_KEPT);
}

const struct property secrets_property = {.reply = check_refusal};

/* The keypad's conditions hold its code in each of the ways that a player may not be told of. Some
 * variables of items, objects, rooms and players are never shown. */
#include "protocol/encode.h"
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

/* Or NULL. They are quoted as a message has them. */
static const char *secret_in(const char *message) {
    static const char *const secrets[] = {"\"serial\":", "\"bound\":", "\"recipe\":", "\"code\":",
                                          "\"alarm\":",  "\"joins\":", "\"pin\":",    (CODE "\"")};
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        if (strstr(message, secrets[i])) return secrets[i];
    return NULL;
}

static const char *secret_encoded(const struct event *event, bool for_host) {
    struct buffer json = {0};
    encode_event(&json, event, for_host, NULL);
    const char *secret = secret_in(buffer_text(&json));
    buffer_free(&json);
    return secret;
}

/* The mirrors hold events to the model, and this holds their encoding to it, once for each. */
static void check_event(enum client_kind hearer, const struct event *event) {
    static uint64_t checked;
    if (hearer != CLIENT_PLAYER || event->type == EVENT_VIEW || event->serial == checked) return;
    checked = event->serial;
    const char *secret = secret_encoded(event, false);
    REQUIRE(!secret, KEPT_SECRET, "A player was told %s in `%s`.", secret, event_name(event->type));
    if (event->type == EVENT_APPEARANCE && secret_encoded(event, true))
        coverage_count(CASE_SECRET_VARS_KEPT);
}

const struct property secrets_property = {.told = check_event, .reply = check_refusal};

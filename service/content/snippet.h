/* Content that turns up while the game runs: from a request, a script, or a saved timer or object.
 * It gets the checks that a pack gets. A snippet keeps no pointer into the JSON it was made from,
 * and must not be used after its catalogue is freed. */
#pragma once

#include "content/catalogue.h"

enum snippet_kind {
    SNIPPET_ACTIONS, /* An array of actions. */
    SNIPPET_PLACED,  /* One placed object; `id` and `pos` may be left out. */
    /* One that was spawned earlier and stands in a room. It may name what is archived, and params,
     * states and wiring that are no longer valid are passed over. */
    SNIPPET_STANDING,
    SNIPPET_OPTIONS, /* An array of whole options. */
};

struct snippet {
    union {
        action_list actions;
        const struct placed *placed;
        option_list options;
    };
};

/* NULL if it added to `problems`. Paths start from `json`, as in actions[2].item. */
struct snippet *snippet_compile(const struct catalogue *catalogue, enum snippet_kind kind,
                                const cJSON *json, struct problems *problems);
/* For what Lua returned: see schema_convert_empties(). */
void snippet_convert_empties(enum snippet_kind kind, cJSON *json);
/* Accepts NULL. It does not look at the catalogue, which may be gone. */
void snippet_free(struct snippet *snippet);

/* What an option does: its actions, its wiring, its channel and its object's script. But for the
 * first two functions, the option is that of the context's use. */
#pragma once

#include "world/rules/scripts.h"

/* Which variant applies, from 1, or 0 for none. False if content is at fault. */
bool option_choose_variant(const struct context *context, const struct option *option,
                           size_t *variant);
/* Whether all that it does would succeed. It does it and rolls back, so there is no second checker
 * to disagree with the real thing. */
bool option_dry_run(const struct context *outer, const struct option *option);

bool option_apply(const struct context *context);
/* True if the script has no such hook. `verdict` may be NULL. */
bool option_run_hook(const struct context *context, enum script_hook hook,
                     enum script_verdict *verdict);
/* Moves what has flowed since the last step. The verdict is to complete when the target is full,
 * and to cancel when the source is empty. */
bool option_run_channel(const struct context *context, enum script_verdict *verdict);

static inline const struct script_use *object_script(const struct object *object) {
    return &object->now.placed->interactable->script;
}

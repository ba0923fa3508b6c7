/* Calling scripts, and holding what they return to the rules. Each call returns false, with the
 * fault reported, if the script failed or returned something invalid. */
#pragma once

#include "world/rules/context.h"

enum script_verdict { SCRIPT_SILENT, SCRIPT_CONTINUE, SCRIPT_COMPLETE, SCRIPT_CANCEL };

/* False when there is no script. */
bool script_defines(struct world *world, const struct script_use *use, enum script_hook hook);

/* The words are in the scratch arena, and are NULL if it gave none. */
bool script_holds(const struct context *context, const struct script_use *use, bool *passed,
                  const char **reason_tag, const char **verb);
/* Applies the actions that the hook returns, so it may also be refused. `verdict` may be NULL. */
bool script_run(const struct context *context, const struct script_use *use, enum script_hook hook,
                enum script_verdict *verdict);
/* The options of the object at hand, for the player at hand. They are in the scratch arena.
 * An invalid one is reported and left out, which is a failure only if it is the option at hand. */
bool script_options(const struct context *context, option_list *options);

/* Lua 5.4 as the world's script engine. docs/scripts.md says what a script may do. */
#pragma once

#include "world/script_engine.h"

/* For one thread. It starts no interpreter until a script is called. */
NEVER_NULL struct script_engine *script_engine_create(void);
void script_engine_destroy(struct script_engine *engine);

/* For compiler_config.check_script, on any thread. The error starts "line N: " if it has one. */
bool script_check(const char *text, char *error, size_t error_size);

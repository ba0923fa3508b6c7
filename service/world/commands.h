/* Between world.c and the table of commands. */
#pragma once

#include "world/rules/rules.h"

struct world_request {
    struct context context;
    const struct command *command;
    struct result *result;
    bool from_host;
    const struct use *use; /* The one that it started. */
};

/* False if it is refused. */
bool commands_run(struct world_request *request);
/* After the commit, fills in what the result says of how things then stand. */
void commands_report(struct world_request *request);

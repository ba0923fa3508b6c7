/* Running one command whose turn has come. */
#pragma once

#include "app/state.h"

/* False, having changed nothing, if it has to wait for a load or for its player's `needed` read. */
bool dispatch_command(struct app *app, struct command_queue *queue, struct client *client,
                      const struct command *command, struct result *result);
/* Replies, and tells observers of a refusal. */
void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result);

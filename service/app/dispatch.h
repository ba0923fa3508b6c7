/* Running one command whose turn has come. */
#pragma once

#include "app/state.h"

/* False if it has to wait for the store, which has then been asked. */
bool dispatch_command(struct app *app, struct command_queue *queue, struct client *client,
                      const struct command *command, struct result *result);
/* Replies, and tells observers of a refusal. */
void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result);

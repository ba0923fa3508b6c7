/* Running one command whose turn has come. */
#pragma once

#include "app/state.h"

/* False if it has to wait for the store, which has then been asked. */
bool dispatch_command(struct app *app, struct command_queue *queue, struct client *client,
                      const struct command *command, struct result *result);
/* Replies, and tells observers of a refusal. */
void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result);
/* Whether it saves next to nothing, or only ends things, and so is never refused as overload. */
bool command_is_light(enum command_type type);

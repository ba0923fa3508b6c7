/* Commands that have to wait, kept in order for each player and each room. scheduler.c runs them.
 */
#pragma once

#include "app/state.h"

/* Has the scheduler look at the queue again, even if no command is in it. */
void queue_stall(struct app *app, struct command_queue *queue);
/* Puts a copy of the command at the end. */
struct parked_command *queue_park(struct app *app, struct command_queue *queue,
                                  struct client *client, const struct command *command);
void queue_remove_first(struct app *app, struct command_queue *queue);
/* Forgets the client's parked commands. */
void queues_drop(struct app *app, struct client *client);
void queues_free(struct app *app);

/* The answer to that read, if the player's queue is being resumed with it; else NULL. It is given
 * once, since whatever is done with it may make it untrue. */
const struct round_read *queue_take_read(struct player_handle *player, struct needed_read read);
/* The same, but with NULL the read becomes the player's `needed`, and the caller must wait. */
const struct round_read *queue_await_read(struct player_handle *player, struct needed_read read);

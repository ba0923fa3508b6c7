/* Commands that have to wait, kept in order for each player and each room. */
#pragma once

#include "app/state.h"

/* Has the queue looked at again, even if no command is in it. */
void queue_stall(struct app *app, struct command_queue *queue);
/* Tries every stalled queue again. */
void queues_resume(struct app *app);
/* Forgets the client's parked commands. */
void queues_drop(struct app *app, struct client *client);
void queues_free(struct app *app);

/* Asks the store something for the command at the head of the player's queue, which is then tried
 * again at once, while the answer is still true. */
void queue_request_read(struct app *app, struct player_handle *player, struct round_read read);
/* That answer if it came from `work`, once; else NULL. */
struct round_read *queue_take_read(struct player_handle *player,
                                   bool (*work)(struct store *, struct round_read *));

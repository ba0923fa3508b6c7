/* Commands that have to wait, kept in order for each player and each room. */
#pragma once

#include "app/state.h"

/* Has the lane looked at again, even if no command is in it. */
void lane_stall(struct app *app, struct lane *lane);
/* Tries every stalled lane again. */
void lanes_resume(struct app *app);
/* Forgets the client's parked commands. */
void lanes_drop(struct app *app, struct client *client);
void lanes_free(struct app *app);

/* Asks the store something for the command at the head of the seat's lane, which is then tried
 * again at once, while the answer is still true. */
void seat_ask(struct app *app, struct seat *seat, struct read read);
/* That answer if it came from `work`, once; else NULL. */
struct read *seat_take_answer(struct seat *seat, bool (*work)(struct store *, struct read *));

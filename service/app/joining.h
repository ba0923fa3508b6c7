/* Players arriving: at the server, in a room, and in another level. */
#pragma once

#include "app/state.h"

void seat_greet(struct app *app, struct seat *seat, struct client *client,
                const struct command *command);
/* False if it has to wait for the store. */
bool seat_join(struct app *app, struct seat *seat, struct client *client,
               const struct command *command, struct result *result);
/* Fills in where the player now is. */
void join_result(const struct seat *seat, struct result *result);
/* Takes the player where a teleport has sent them, if one has. False if that has to wait. */
bool travel_finish(struct app *app, struct seat *seat);

/* Fills in the order's seed. */
bool venue_make(struct app *app, struct venue *venue, struct room_order order,
                struct refusal *refusal);

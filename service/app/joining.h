/* Players arriving: at the server, in a room, and in another level. */
#pragma once

#include "app/state.h"

void joining_hello(struct app *app, struct player_handle *player, struct client *client,
                   const struct command *command);
/* False if it has to wait for the store. */
bool joining_join(struct app *app, struct player_handle *player, struct client *client,
                  const struct command *command, struct result *result);
/* Fills in where the player now is. */
void joining_fill_result(const struct player_handle *player, struct result *result);
/* Takes the player where a teleport has sent them, if one has. False if that has to wait. */
bool joining_finish_travel(struct app *app, struct player_handle *player);

/* Fills in the order's seed. */
bool joining_make_room(struct app *app, struct room_handle *room, struct room_order order,
                       struct refusal *refusal);

/* Which clients speak for which players, and so which rooms they subscribe to. A player has two
 * links: one for their own connection, and one for a host. */
#pragma once

#include "app/state.h"

/* Makes `client` the holder of one of the player's two links. */
void link_attach(struct player_handle *player, struct player_link *link, struct client *client);
/* The link joins the room, and leaves any other. Its client gets a snapshot, unless it is a host
 * that has one. */
void link_subscribe(struct app *app, struct player_link *link, struct room_handle *room,
                    bool poses);
void link_unsubscribe(struct app *app, struct player_link *link);
/* Frees the link, without a word to the world. */
void link_detach(struct app *app, struct player_handle *player, struct player_link *link);
/* Frees the link, and whatever claim it held. */
void link_lose(struct app *app, struct player_handle *player, struct player_link *link);
/* The same, for a host that stays connected: it is told that another now has the player. */
void link_displace(struct app *app, struct player_handle *player, struct player_link *link);

void links_watch_room(struct app *app, struct room_handle *room, struct client *client);
/* Disconnects it, and has its transport close it. */
void links_dismiss(struct app *app, struct client *client, enum dismissal reason);

/* Who hears what: connections' links to players and rooms, and the world's events sent along them.
 */
#pragma once

#include "app/state.h"

struct world_listener subscribers_listener(void);

/* Makes `client` the holder of one of the player's two links. */
void link_attach(struct player_handle *player, struct player_link *link, struct client *client);
/* The link hears the room. Its client gets a snapshot, unless it is a host that has one. */
void link_subscribe(struct app *app, struct player_link *link, struct room_handle *room,
                    bool poses);
/* Frees the link, and whatever claim it held. */
void link_lose(struct app *app, struct player_handle *player, struct player_link *link);
/* The same, for a host that stays connected: it is told that another now has the player. */
void link_displace(struct app *app, struct player_handle *player, struct player_link *link);

void subscribers_watch_room(struct app *app, struct room_handle *room, struct client *client);
/* Disconnects it, and has its transport close it. */
void client_dismiss(struct app *app, struct client *client, const char *reason);

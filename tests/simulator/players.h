/* What players and hosts do. Mostly it makes sense by what they have been told; sometimes not. */
#pragma once

/* A player's own connection or their host does one thing: connects, joins, or plays. */
void players_act(void);
/* A player logs in, whether or not they already have. */
void players_log_in(void);
/* A host takes a player on, perhaps from another host. */
void players_host(void);
void players_hang_up(void);

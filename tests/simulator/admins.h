/* What admins and designers do. */
#pragma once

void admins_act_on_player(void);
void admins_act_on_room(void);
void admins_read_room(void);
/* Kicks a player, or frees their claim. */
void admins_intervene(void);
void admins_return(void);
void admins_make_hub(void);
/* Resets or deletes a room. */
void admins_clear_room(void);
void admins_watch_room(void);
void admins_edit_content(void);

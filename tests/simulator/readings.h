/* What an admin reads is what the server has in memory. It must equal the model and every mirror.
 */
#pragma once

#include "model/info.h"

void readings_check_player(const struct player_info *player);
void readings_check_store(const struct container_info *store);
void readings_check_room(const struct room_info *room);

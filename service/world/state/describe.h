/* Entities as clients, admins and scripts are shown them. The lists are in the scratch arena. */
#pragma once

#include "world/state/state.h"

instance_list describe_instances(struct world *world, const struct instance *first);
struct inventory_info describe_inventory(struct world *world, struct player *player);
struct character_info describe_character(struct world *world, struct player *player);
struct pose_info describe_pose(const struct player *player);
struct use_info describe_use(const struct use *use);

/* As every player may see it. */
struct object_info describe_object(struct world *world, const struct object *object);
/* With its contents and variables. */
struct object_info describe_object_fully(struct world *world, const struct object *object);
/* Those that are here, by id. */
object_list describe_objects(struct world *world, const struct room *room, bool fully);

/* Without the stash. */
struct player_info describe_player(struct world *world, struct player *player);
const struct player_info *describe_player_fully(struct world *world, struct player *player);

/* Without its objects, players and timers. */
struct room_info describe_room(struct world *world, const struct room *room);
const struct room_info *describe_room_fully(struct world *world, const struct room *room);

/* The room's `room`, `rules` or `solids` event. */
struct event describe_setting(const struct room *room, enum event_type type);

/* Where the player stands, and their epoch. */
struct event describe_correction(const struct player *player);

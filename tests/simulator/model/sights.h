/* Digests of what a client should know of instances and variables, by the model and the content in
 * force, and of what it was told. With `secrets` it is a host or an admin, who knows more. */
#pragma once

#include "model/info.h"
#include "simulator/model/holdings.h"

/* Fails unless what is inside each instance follows it. */
uint64_t told_instances(instance_list instances, bool secrets);
uint64_t told_vars(struct vars_info vars, bool secrets);
/* Its variables, those of the instance that it is, and its contents. */
uint64_t told_object_state(const struct object_info *object, bool secrets);

/* With all that is inside them. */
uint64_t due_instances(const stack_list *stacks, bool secrets);
uint64_t due_player_vars(const char *player, bool secrets);
uint64_t due_room_vars(const char *room, bool secrets);
uint64_t due_store_vars(const char *address, bool secrets);
/* An admin's reading is `whole`, and an event has only what is in shown sections. */
uint64_t due_object_state(const char *room, const char *object, const char *interactable,
                          bool secrets, bool whole);
/* Of the instances in it. */
uint64_t due_appearance(const char *player, bool secrets);

/* What ought to be true, worked out from the records alone. It shares no code with world/. */
#pragma once

#include "model/record.h"

/* Takes in a record that the app is about to save. */
void model_record(const struct record *record);
/* How many it has taken in. */
uint64_t model_record_count(void);
/* Checks all that the records since the last check touch. Only between changes. */
void model_check(void);
void model_check_player(const char *player);

/* Fails unless a record that was loaded is the one last taken in. */
void model_check_loaded(const struct record *record);
/* Takes in, unchecked, that the store has itself changed or deleted such a record. */
void model_overrule(const struct record *record, bool exists);
/* How many rooms, players, objects, instances, facts and timers there are. */
uint64_t model_loadable_count(void);

/* Sets of things are compared by the sum of their digests. */
/* Of all but its variables, of which not everybody is told the same. */
uint64_t outward_digest(const struct instance_record *instance);
uint64_t object_digest(const char *id, const char *state, struct vec3 pos, double yaw_deg);
/* Of a room's objects, and the instances on its ground. */
uint64_t model_scenery(const char *room);
/* A bit for each player who is in the room. */
uint64_t model_members(const char *room);
/* Of one variable of whoever `owner` names, or 0 if it has never been set; and of all that have. */
uint64_t model_var_digest(const struct fact_record *owner, const char *name);
uint64_t model_vars_digest(const struct fact_record *owner);
/* A player's variable that counts something, as a whole number. */
int64_t model_counter(const char *player, const char *name);
int64_t model_store_counter(const char *address, const char *name);
/* What a record that is not yet taken in adds to such a variable, or 0. */
int64_t model_counter_step(const struct record *record, const char *name);
/* The saved balance of a currency, or 0. */
int64_t model_balance(const char *player, const char *currency);
bool model_has_player(const char *player);
bool model_has_object(const char *room, const char *object);
/* In a room of the layout `camp`, whose wiring counts in a store and not in `joins` and `leaves`.
 */
bool model_is_camping(const char *player);
/* Whether a teleport to that layout leads back to one room, which the player left for another. */
bool model_has_way_back(const char *player, const char *layout);
int model_selected(const char *player);
/* Of those that an action applies. */
bool model_has_effect(const char *player, const char *effect);
/* When it is over, or 0. */
int64_t model_cooldown_ms(const char *room, const char *object, const char *option);
bool model_is_disabled(const char *room, const char *object);
bool model_is_of_layout(const char *room, const char *layout);
/* Of the id of the player's room, or 0 if they are in none. */
uint64_t model_room_digest(const char *player);

bool model_use_committed(const char *use);
/* False if the key has no receipt. */
bool model_receipt(const char *player, const char *key, uint64_t *fingerprint);

/* A host's request whose key starts with this adds 1 to the player's variable of this name. */
#define PAID "paid"

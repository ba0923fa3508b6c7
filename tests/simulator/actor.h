/* A player, and the connection that speaks for them in this step. */
#pragma once

#include "simulator/connection.h"

struct actor {
    struct connection *connection;
    int index;
    const struct seen_player *seen;
};

static inline const char *verdict(enum reason reason) {
    return reason ? reason_names[reason] : "ok";
}

struct actor actor_on(struct connection *connection, int index);
/* On one of the connections that speak for the player. False if there is none. */
bool actor_find(int index, struct actor *actor);
/* On a new connection of their own, in a room that an admin makes if need be. It may settle the
 * machine. False if there is no connection to spare. */
bool actor_summon(int index, const char *room, const char *layout, struct actor *actor);
bool actor_is_host(const struct actor *actor);

/* Fills in the command's `player`. */
void actor_send(const struct actor *actor, struct command command);
/* The same. Returns the answer's reason, or REASON_COUNT if the answer has to wait. */
enum reason actor_ask(const struct actor *actor, struct command command);
/* The same, but if it has to wait the machine is settled. REASON_COUNT if the client has gone. */
enum reason actor_await(const struct actor *actor, struct command command);
/* Where an admin reads that they stand, or the origin if that has to wait. */
struct vec3 actor_position(const struct actor *actor);
/* An admin reads the player, which holds what is in memory against the model. */
void actor_read(const struct actor *actor);
/* An admin applies to the player a list of that name from actions.json. */
void actor_receive(const struct actor *actor, const char *actions);

/* Each is NULL unless the player has been told of it. It lasts until the next command. */
const struct seen_object *actor_sees(const struct actor *actor, const char *object);
const struct seen_object *actor_sees_player(const struct actor *actor, int index);
const struct seen_instance *actor_carries(const struct actor *actor, const char *item);

/* Somebody but `but` who awaits no answer and sees the object: in `room`, unless that is NULL. */
bool actor_find_near(const char *object, const char *room, int but, struct actor *actor);
/* Ends the player's use if it can, and moves them beside the object. False if that is refused. */
bool actor_go_to(const struct actor *actor, const char *object);
enum reason actor_press(const struct actor *actor, const char *object, const char *option);
/* Of a menu, or with no `object` of their own. It frees `params`, which may be NULL. */
enum reason actor_choose_row(const struct actor *actor, const char *object, const char *option,
                             cJSON *params);
enum reason actor_use(const struct actor *actor, const char *item, const char *target);

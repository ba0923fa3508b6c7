#include "simulator/actor.h"

#include "simulator/claims.h"
#include "simulator/machine.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

struct actor actor_on(struct connection *connection, int index) {
    return (struct actor){connection, index, &connection->mirror.players[index]};
}

bool actor_find(int index, struct actor *actor) {
    size_t found = 0;
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        struct connection *connection = connection_at(i);
        bool own = connection->client.kind == CLIENT_PLAYER && connection->player == index;
        if (connection->open && (own || connection->mirror.players[index].room[0]) &&
            !roll(++found))
            *actor = actor_on(connection, index);
    }
    return found > 0;
}

bool actor_summon(int index, const char *room, const char *layout, struct actor *actor) {
    connection_send(connection_of_admin(), (struct command){COMMAND_CREATE_ROOM, .room = room,
                                                            .layout = layout, .actor = "admin"});
    struct connection *connection = connection_open(CLIENT_PLAYER, index);
    if (!connection) return false;
    *actor = actor_on(connection, index);
    actor_send(actor, (struct command){COMMAND_HELLO, .guest = index >= FIRST_GUEST});
    machine_settle();
    if (connection->open) actor_await(actor, (struct command){COMMAND_JOIN, .room = room});
    return connection->open;
}

bool actor_is_host(const struct actor *actor) {
    return actor->connection->client.kind == CLIENT_HOST;
}

static void note_reason(const struct result *result, void *reason) {
    *(enum reason *)reason = result->refusal.reason;
}

enum reason actor_ask(const struct actor *actor, struct command command) {
    enum reason reason = REASON_COUNT;
    command.player = player_name(actor->index);
    connection_ask(actor->connection, command, note_reason, &reason);
    return reason;
}

void actor_send(const struct actor *actor, struct command command) {
    actor_ask(actor, command);
}

enum reason actor_await(const struct actor *actor, struct command command) {
    enum reason reason = actor_ask(actor, command);
    if (reason != REASON_COUNT) return reason;
    machine_settle();
    return actor->connection->open ? actor->seen->last_answer : REASON_COUNT;
}

static void note_position(const struct result *result, void *pos) {
    if (result->player) *(struct vec3 *)pos = result->player->pose.pos;
}

struct vec3 actor_position(const struct actor *actor) {
    struct vec3 pos = {0};
    struct command read = {COMMAND_READ_PLAYER, .player = player_name(actor->index)};
    connection_ask(connection_of_admin(), read, note_position, &pos);
    return pos;
}

void actor_read(const struct actor *actor) {
    connection_send(connection_of_admin(),
                    (struct command){COMMAND_READ_PLAYER, .player = player_name(actor->index)});
}

void actor_receive(const struct actor *actor, const char *actions) {
    connection_send(connection_of_admin(),
                    (struct command){COMMAND_ACT, .player = player_name(actor->index),
                                     .actor = "admin", .ref = ORDER_REF,
                                     .actions = scenario_actions(actions)});
}

const struct seen_object *actor_sees(const struct actor *actor, const char *object) {
    const struct seen_room *room = mirror_room(&actor->connection->mirror, actor->seen->room);
    if (!room) return NULL;
    EACH(const struct seen_object, seen, room->objects)
        if (text_equal(seen->id.text, object)) return seen;
    return NULL;
}

const struct seen_object *actor_sees_player(const struct actor *actor, int index) {
    const struct seen_room *room = mirror_room(&actor->connection->mirror, actor->seen->room);
    return room ? mirror_body(room, index) : NULL;
}

const struct seen_instance *actor_carries(const struct actor *actor, const char *item) {
    EACH(const struct seen_instance, instance, actor->seen->carried.instances)
        if (text_equal(instance->item.text, item)) return instance;
    return NULL;
}

bool actor_find_near(const char *object, const char *room, int but, struct actor *actor) {
    for (size_t i = 0, first = roll(PLAYER_COUNT); i < PLAYER_COUNT; i++) {
        int index = (int)((first + i) % PLAYER_COUNT);
        if (index != but && actor_find(index, actor) && !actor->connection->unanswered &&
            actor_sees(actor, object) && (!room || text_equal(actor->seen->room, room)))
            return true;
    }
    return false;
}

bool actor_go_to(const struct actor *actor, const char *object) {
    if (claim_of(actor->index)) {
        bool open = claim_of(actor->index)->phase == PHASE_OPEN;
        actor_send(actor, (struct command){open ? COMMAND_CLOSE : COMMAND_RELEASE});
    }
    const struct seen_object *seen = actor_sees(actor, object);
    if (!seen) return false;
    struct command move = {COMMAND_MOVE, .has_pos = true, .has_look = true, .look = {0, 0, 1}};
    move.pos = vec3_add(seen->pos, (struct vec3){0, 0, -0.9});
    return !actor_ask(actor, move);
}

enum reason actor_press(const struct actor *actor, const char *object, const char *option) {
    return actor_ask(actor, (struct command){COMMAND_INTERACT, .object = object, .option = option,
                                             .input = scenario_input(option)});
}

enum reason actor_choose_row(const struct actor *actor, const char *object, const char *option,
                             cJSON *params) {
    enum reason reason =
        actor_ask(actor, (struct command){COMMAND_INTERACT, .object = object, .option = option,
                                          .input = INPUT_MENU, .params = params});
    cJSON_Delete(params);
    return reason;
}

enum reason actor_use(const struct actor *actor, const char *item, const char *target) {
    const struct seen_instance *instance = actor_carries(actor, item);
    if (!instance) return REASON_NO_INSTANCE;
    struct name id = instance->id;
    return actor_ask(actor,
                     (struct command){COMMAND_USE_ITEM, .instance = id.text, .target = target});
}

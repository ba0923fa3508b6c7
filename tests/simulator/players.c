#include "simulator/players.h"

#include "simulator/actor.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/connection.h"
#include "simulator/dealing/company.h"
#include "simulator/dealing/menus.h"
#include "simulator/dealing/params.h"
#include "simulator/dealing/trades.h"
#include "simulator/model/model.h"
#include "simulator/probes/cell.h"
#include "simulator/prompts.h"
#include "simulator/retries.h"
#include "simulator/run.h"
#include "simulator/scenario.h"
#include "simulator/views.h"

static void send_perhaps_keyed(const struct actor *actor, struct command command) {
    command.player = player_name(actor->index);
    retries_perhaps_send(actor->connection, command);
}

static void join(const struct actor *actor) {
    static const char *const yards[] = {"yard1", "yard2", "yard3"};
    struct command command = {COMMAND_JOIN, .room = HUB, .has_poses = true};
    command.poses = !chance(20);
    command.resume = chance(50);
    if (chance(35)) command.room = PICK(yards), command.layout = chance(95) ? "yard" : "vault";
    if (actor_is_host(actor) && chance(50)) command.name = chance(50) ? "Scout" : "Porter";
    actor_send(actor, command);
}

static const struct seen_object *any_object(const struct actor *actor) {
    static const struct seen_object nothing = {{"nothing"}};
    const struct seen_room *room = mirror_room(&actor->connection->mirror, actor->seen->room);
    return room && room->objects.count ? PICK_FROM(room->objects) : &nothing;
}

static double metres_within(double most) {
    return most * ((double)roll(201) / 100 - 1);
}

static void walk(const struct actor *actor) {
    const struct claim *claim = claim_of(actor->index);
    struct vec3 away = {metres_within(1.5), chance(97) ? 0 : metres_within(1), metres_within(1.5)};
    struct command command = {COMMAND_MOVE, .has_pos = true, .has_look = true};
    command.has_epoch = chance(50);
    command.epoch = actor->seen->epoch - chance(3);
    command.pos = vec3_add(any_object(actor)->pos, away);
    command.look = vec3_scale(away, chance(90) ? -1 : 1);
    if (claim && claim->has_spot) command.pos = claim->spot, command.look = claim->spot_look;
    /* A host is believed, and so keeps clear of what must stay sealed. */
    if (actor_is_host(actor) && cell_is_near(command.pos)) return;
    command.has_camera = chance(10);
    if (command.has_camera) command.camera = vec3_add(command.pos, (struct vec3){0, 2, -2});
    actor_send(actor, command);
}

static void press(const struct actor *actor) {
    if (!actor->seen->offers.count) {
        walk(actor);
        return;
    }
    struct offer offer = *PICK_FROM(actor->seen->offers);
    if (chance(4)) offer.object = any_object(actor)->id;
    if (chance(2)) offer.input = (enum input)roll(INPUT_COUNT);
    /* The rope is there to show that tags are checked. */
    bool loose = actor_is_host(actor) && chance(20) && !text_equal(offer.object.text, "rope");
    send_perhaps_keyed(actor,
                       (struct command){COMMAND_INTERACT, .object = offer.object.text,
                                        .option = offer.option.text, .input = offer.input,
                                        .has_validation = loose,
                                        .validation = (enum validation)roll(VALIDATION_COUNT)});
}

/* Now and then somebody else's, or one that was in a container when it was last open. */
static const struct seen_instance *any_instance(const struct actor *actor, bool or_opened) {
    const struct seen_player *seen = actor->seen;
    if (chance(3))
        seen = &connection_at(roll(CONNECTION_COUNT))->mirror.players[roll(PLAYER_COUNT)];
    const struct seen_shelf *shelf = chance(or_opened ? 50 : 2) ? &seen->opened : &seen->carried;
    return shelf->instances.count ? PICK_FROM(shelf->instances) : NULL;
}

static int any_count(const struct seen_instance *instance) {
    return chance(60) ? 0 : 1 + (int)roll((size_t)instance->count + chance(10));
}

/* Mostly a bag, if there is one. */
static const struct seen_instance *any_bag(const struct actor *actor, bool or_opened) {
    for (int tries = 0; tries < 6; tries++) {
        const struct seen_instance *instance = any_instance(actor, or_opened);
        if (instance && (instance->is_bag || chance(1))) return instance;
    }
    return NULL;
}

static void transfer(const struct actor *actor) {
    static const char *const sections[] = {"quick", "backpack", "belt", "head", "back"};
    static const char *const inner_sections[] = {"main", "holster", "holster", "fuel", "tray"};
    enum place_type opened = actor->seen->opened_type;
    const struct seen_instance *instance = any_instance(actor, opened != PLACE_VOID);
    if (!instance) return;
    const struct seen_instance *bag = chance(45) ? any_bag(actor, opened != PLACE_VOID) : NULL;
    struct name id = instance->id, bag_id = bag ? bag->id : id;
    struct destination to = {PLACE_CARRIED, chance(50) ? NO_SLOT : (int)roll(chance(50) ? 2 : 4)};
    if (bag)
        to.type = PLACE_ITEM;
    else if (opened != PLACE_VOID && chance(50))
        to.type = opened;
    else if (chance(3))
        to.type = (enum place_type)roll(PLACE_TYPE_COUNT);
    if (to.type == PLACE_ITEM) to.instance = bag_id.text;
    if (to.type == PLACE_CARRIED ? chance(25) : chance(10))
        to.section = to.type == PLACE_CARRIED ? PICK(sections) : PICK(inner_sections);
    send_perhaps_keyed(actor, (struct command){COMMAND_TRANSFER, .instance = id.text,
                                               .count = any_count(instance), .to = to});
}

static void drop(const struct actor *actor) {
    const struct seen_instance *instance = any_instance(actor, false);
    if (!instance) return;
    struct name id = instance->id;
    struct command command = {COMMAND_DROP, .instance = id.text, .count = any_count(instance)};
    command.pos = any_object(actor)->pos;
    command.has_pos = chance(actor_is_host(actor) ? 30 : 1) && !cell_is_near(command.pos);
    send_perhaps_keyed(actor, command);
}

static void use_item(const struct actor *actor) {
    const struct seen_instance *instance = any_instance(actor, false);
    if (!instance || (!instance->usable && chance(90))) return;
    struct name id = instance->id, object = any_object(actor)->id;
    struct command command = {COMMAND_USE_ITEM, .instance = id.text};
    if (chance(25))
        command.target = player_name((int)roll(PLAYER_COUNT));
    else if (chance(10))
        command.object = object.text;
    cJSON *params = params_for(actor, instance->item.text, false);
    command.params = params;
    send_perhaps_keyed(actor, command);
    cJSON_Delete(params);
}

static void choose(const struct actor *actor) {
    bool offered = actor->seen->choices.count && chance(90);
    struct name choice = offered ? *PICK_FROM(actor->seen->choices) : name_of("deal");
    send_perhaps_keyed(actor, (struct command){COMMAND_CHOOSE, .choice = choice.text});
}

static void select_slot(const struct actor *actor) {
    actor_send(actor, (struct command){COMMAND_SELECT, .slot = (int)roll(6) - 1});
}

static void let_go(const struct actor *actor) {
    static const enum command_type types[] = {COMMAND_RELEASE, COMMAND_CLOSE, COMMAND_CANCEL};
    struct command command = {PICK(types)};
    command.has_only = chance(20);
    command.only = chance(50) ? COMMAND_ONLY_USE : COMMAND_ONLY_MENU;
    command.cause = chance(50) ? INTERRUPT_ABILITY : INTERRUPT_DAMAGE;
    actor_send(actor, command);
}

static void configure(const struct actor *actor) {
    struct command command = {COMMAND_CONFIGURE, .has_detection = true, .has_tracking = true};
    command.detection = (enum detection)roll(DETECTION_COUNT);
    command.tracking = chance(85) ? TRACKING_CONTINUOUS : TRACKING_ON_DEMAND;
    actor_send(actor, command);
}

static void leave(const struct actor *actor) {
    actor_send(actor, (struct command){COMMAND_LEAVE});
}

static void ping(const struct actor *actor) {
    actor_send(actor, (struct command){COMMAND_PING});
}

static void retry(const struct actor *actor) {
    retries_repeat(actor->connection, actor->index);
}

static void cross_examine(const struct actor *actor) {
    views_check(actor);
    prompts_cross_examine(actor->connection, actor->index);
}

/* A guest is never paid: their receipts outlast them. */
static void act(const struct actor *actor) {
    struct command command = {COMMAND_ACT, .player = player_name(actor->index), .actor = "host"};
    if (!actor_is_host(actor)) return;
    bool pays = actor->index < FIRST_GUEST && chance(30), money = !pays && chance(25);
    command.actions = scenario_actions(pays         ? "payment"
                                       : money      ? "money"
                                       : chance(50) ? "gear"
                                                    : "player");
    if (money) command.ref = ORDER_REF;
    if (pays)
        retries_send(actor->connection, command, PAID);
    else
        send_perhaps_keyed(actor, command);
}

enum situation { OUTSIDE, FREE, ACTING, BROWSING, TALKING, TRADING, SITUATION_COUNT };

static const struct habit {
    void (*run)(const struct actor *actor);
    size_t weights[SITUATION_COUNT];
} habits[] = {
    // clang-format off
    /*                     outside free acting browsing talking trading */
    {join,                {60,  1,  1,  1,  1,  1}},
    {leave,               { 2,  1,  1,  1,  1,  1}},
    {walk,                { 1, 50,  8,  2,  2,  2}},
    {press,               { 1, 70,  1,  1,  1,  3}},
    {cross_examine,       { 0,  8,  1,  1,  1,  1}},
    {transfer,            { 1, 24,  2, 60,  1,  8}},
    {drop,                { 0,  8,  2,  2,  2,  3}},
    {use_item,            { 0, 20,  2,  1,  1,  3}},
    {choose,              { 0,  1,  0,  0, 60,  0}},
    {select_slot,         { 0,  5,  2,  1,  1,  1}},
    {let_go,              { 1,  1,  5, 30, 10,  2}},
    {configure,           { 1,  1,  0,  0,  0,  0}},
    {retry,               {10,  6,  5,  3,  3,  3}},
    {act,                 { 1, 16,  3,  3,  3,  4}},
    {ping,                { 1,  1, 60,  0,  0,  1}},
    {company_approach,    { 0,  6,  0,  0,  0,  0}},
    {menus_open,          { 0,  4,  1,  1,  0,  1}},
    {menus_press,         { 1, 22,  1,  2,  1,  3}},
    {menus_cross_examine, { 0,  2,  0,  0,  0,  0}},
    {trades_haggle,       { 0,  1,  0,  0,  0, 70}},
    // clang-format on
};

static enum situation situation_of(const struct actor *actor) {
    const struct seen_player *seen = actor->seen;
    if (!seen->room[0]) return OUTSIDE;
    if (seen->trade.open) return TRADING;
    if (!claim_of(actor->index)) return FREE;
    return seen->choices.count ? TALKING : seen->opened_type != PLACE_VOID ? BROWSING : ACTING;
}

static void follow_habit(const struct actor *actor) {
    enum situation situation = situation_of(actor);
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(habits); i++) total += habits[i].weights[situation];
    const struct habit *habit = habits;
    for (size_t at = roll(total); at >= habit->weights[situation]; habit++)
        at -= habit->weights[situation];
    habit->run(actor);
}

static void log_in(int index) {
    struct connection *connection = connection_open(CLIENT_PLAYER, index);
    if (!connection) return;
    struct actor actor = actor_on(connection, index);
    actor_send(&actor, (struct command){COMMAND_HELLO, .guest = index >= FIRST_GUEST});
    if (chance(70)) join(&actor);
}

void players_act(void) {
    int index = (int)roll(PLAYER_COUNT);
    struct actor actor;
    if (!actor_find(index, &actor)) {
        if (chance(index < FIRST_GUEST ? 30 : 1)) log_in(index);
        return;
    }
    /* Some send without waiting for an answer, but not for ever. */
    if (actor.connection->unanswered && !chance(15)) return;
    follow_habit(&actor);
    actor_read(&actor);
}

void players_log_in(void) {
    log_in((int)roll(PLAYER_COUNT));
}

void players_host(void) {
    struct connection *host = NULL;
    for (size_t i = 0, found = 0; i < CONNECTION_COUNT; i++)
        if (connection_at(i)->open && connection_at(i)->client.kind == CLIENT_HOST &&
            !roll(++found))
            host = connection_at(i);
    if (!host || chance(10)) host = connection_open(CLIENT_HOST, 0);
    if (!host) return;
    struct actor actor = actor_on(host, (int)roll(FIRST_GUEST));
    if (chance(85))
        join(&actor);
    else
        follow_habit(&actor);
}

void players_hang_up(void) {
    struct connection *connection = connection_at(roll(CONNECTION_COUNT));
    if (!connection->open) return;
    census_add("Connections closed as", "hung up");
    connection_close(connection);
}

#include "simulator/probes/probes.h"

#include "simulator/actor.h"
#include "simulator/claims.h"
#include "simulator/coverage.h"
#include "simulator/dealing/company.h"
#include "simulator/dealing/menus.h"
#include "simulator/dealing/stores.h"
#include "simulator/dealing/trades.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/probes/cell.h"
#include "simulator/probes/gear.h"
#include "simulator/run.h"
#include "simulator/views.h"

/* Higher than the cell's roof. */
static const double OVERHEAD_M = 5;

static enum reason move_waist(const struct actor *actor, struct vec3 waist) {
    struct command move = {COMMAND_MOVE, .has_pos = true, .pos = vec3_raised(waist, -WAIST_M)};
    move.has_look = true;
    move.look = vec3_sub(cell_centre(), move.pos);
    return actor_ask(actor, move);
}

/* In one move or from within the seam, with a look and a throw along it first. */
static void walk_a_seam(const struct actor *actor) {
    if (actor_is_host(actor)) return;
    struct seam seam = cell_any_seam();
    move_waist(actor, (struct vec3){seam.outside.x, OVERHEAD_M, seam.outside.z});
    if (move_waist(actor, seam.outside)) return;
    if (chance(40)) move_waist(actor, seam.mouth);
    if (actor_press(actor, "safe", "crack") == REASON_NO_SIGHT)
        coverage_count(CASE_SEAM_LOOKED_THROUGH);
    if (actor->seen->carried.instances.count && chance(30)) {
        struct name id = PICK_FROM(actor->seen->carried.instances)->id;
        struct vec3 along = vec3_sub(seam.inside, seam.outside);
        actor_send(actor, (struct command){COMMAND_MOVE, .has_look = true, .look = along});
        actor_send(actor, (struct command){COMMAND_DROP, .instance = id.text});
    }
    if (move_waist(actor, seam.inside) == REASON_BLOCKED) coverage_count(CASE_SEAM_WALKED);
    move_waist(actor, vec3_raised(cell_centre(), WAIST_M));
}

/* With everybody else in the room, so that the far one fills. */
static void crowd_the_portal(const struct actor *first) {
    struct name room = name_of(first->seen->room);
    struct actor actor = *first;
    for (int i = 0; i < 3; i++) {
        if (actor_go_to(&actor, "portal")) actor_press(&actor, "portal", "travel");
        if (!actor_find_near("portal", room.text, actor.index, &actor)) return;
    }
}

static void turn_the_crank(const struct actor *actor) {
    if (!actor_go_to(actor, "crank")) return;
    if (actor_press(actor, "crank", chance(50) ? "wind" : "hold") || !chance(8)) return;
    for (size_t half_steps = roll(8); half_steps > 0; half_steps--) machine_run_store();
    machine_cut_power();
}

/* Two start at once, and perhaps so late that the chalk wears off on the way. */
static void climb_the_rope(const struct actor *actor) {
    struct actor climbers[2] = {*actor};
    size_t count = 1 + actor_find_near("rope", actor->seen->room, actor->index, &climbers[1]);
    for (size_t i = 0; i < count; i++)
        if (actor_go_to(&climbers[i], "rope")) actor_press(&climbers[i], "rope", "chalk");
    if (chance(50)) machine_pass_ms((int64_t)roll(400));
    for (size_t i = 0; i < count; i++)
        if (climbers[i].connection->open) actor_press(&climbers[i], "rope", "climb");
}

static void try_the_keypad(const struct actor *actor) {
    static const char *const options[] = {"guess", "reset", "cheat", "listen"};
    if (!actor_go_to(actor, "keypad")) return;
    actor_press(actor, "keypad", PICK(options));
    views_check(actor);
}

static void strain(const struct actor *actor) {
    for (size_t i = 1 + roll(4); i > 0; i--) {
        actor_receive(actor, "stamina");
        actor_read(actor);
    }
}

static void throw_a_dart(const struct actor *actor) {
    if (!actor_carries(actor, "dart")) actor_receive(actor, "darts");
    const char *target = chance(50) ? player_name(actor->index) : NULL;
    if (actor_use(actor, "dart", target) == REASON_NO_OBJECT) coverage_count(CASE_DART_REFUSED);
}

/* A losing roll gives a pebble, which does not fit. Nothing may turn that into a win for free. */
static void roll_with_a_full_bag(const struct actor *actor) {
    if (!actor_go_to(actor, "portal")) return;
    actor_receive(actor, "empty hands");
    actor_receive(actor, "dice and a full bag");
    if (actor_use(actor, "dice", NULL) != REASON_NO_ROOM) return;
    struct name id = actor_carries(actor, "dice")->id;
    struct command again = {COMMAND_USE_ITEM, .instance = id.text, .object = "portal"};
    enum reason at_player = actor_use(actor, "dice", player_name(actor->index));
    enum reason at_object = actor_ask(actor, again);
    REQUIRE(at_player && at_object, FAIR_CHANCE, "%s lost a roll, and won it with another target.",
            player_name(actor->index));
    if (at_object == REASON_NO_ROOM) coverage_count(CASE_ROLL_REPEATED);
}

static void require_blocked(const struct actor *actor, struct command command) {
    if (!model_has_effect(player_name(actor->index), "stunned")) return;
    enum reason reason = actor_ask(actor, command);
    REQUIRE(reason, STILL_ENTITLED, "%s was stunned, and a %s worked.", player_name(actor->index),
            command_specs[command.type].name);
    if (reason == REASON_BLOCKED_TAG) coverage_count(CASE_STUNNED_REQUEST);
}

static void loot_while_stunned(const struct actor *actor) {
    if (!actor_go_to(actor, "locker") || actor_press(actor, "locker", "open_stash")) return;
    actor_receive(actor, "stun");
    if (!actor->seen->carried.instances.count) return;
    struct name id = PICK_FROM(actor->seen->carried.instances)->id;
    require_blocked(actor, (struct command){COMMAND_USE_ITEM, .instance = id.text});
    require_blocked(actor, (struct command){COMMAND_TRANSFER, .instance = id.text,
                                            .to = {PLACE_STASH, NO_SLOT}});
}

static void talk_while_stunned(const struct actor *actor) {
    if (!actor_go_to(actor, "trader") || actor_press(actor, "trader", "talk")) return;
    actor_receive(actor, "stun");
    require_blocked(actor, (struct command){COMMAND_CHOOSE, .choice = "again"});
}

static void lose_the_locker(const struct actor *actor) {
    if (actor_go_to(actor, "locker") && !actor_press(actor, "locker", "open_stash"))
        actor_receive(actor, chance(70) ? "disable locker" : "close locker");
}

/* With refused requests alone, for longer than `open_idle_ms`. claims.c judges that. */
static void cling_to_the_locker(const struct actor *actor) {
    if (!actor_go_to(actor, "locker") || actor_press(actor, "locker", "open_stash")) return;
    for (int i = 0; i < 4; i++) {
        machine_pass_ms(900);
        if (!actor->connection->open) return;
        actor_send(actor, (struct command){COMMAND_DROP, .instance = "nothing"});
    }
    if (!claim_of(actor->index)) coverage_count(CASE_IDLE_DESPITE_REFUSALS);
}

static void litter(const struct actor *actor) {
    if (!actor_go_to(actor, "keypad")) return;
    actor_receive(actor, "litter");
    views_check(actor);
}

static const struct probe {
    const char *object; /* That the player's room must have. */
    void (*run)(const struct actor *actor);
    size_t weight;
} probes[] = {
    {"safe", walk_a_seam, 40},           {"portal", crowd_the_portal, 8},
    {"crank", turn_the_crank, 12},       {"rope", climb_the_rope, 10},
    {"keypad", try_the_keypad, 8},       {"portal", strain, 16},
    {"portal", throw_a_dart, 6},         {"locker", loot_while_stunned, 4},
    {"trader", talk_while_stunned, 2},   {"locker", lose_the_locker, 3},
    {"portal", roll_with_a_full_bag, 3}, {"keypad", litter, 1},
    {"locker", cling_to_the_locker, 1},  {"portal", probe_nesting, 4},
    {"portal", probe_helmet, 4},         {"portal", probe_stacks, 6},
    {"portal", probe_lottery, 1},
};

static const struct probe deals[] = {
    {"portal", probe_trade, 90},    {"portal", probe_pestering, 3},
    {"kiosk", probe_menu, 55},      {"portal", probe_last_item, 12},
    {"portal", probe_last_unit, 2}, {"portal", probe_cold_store, 20},
    {"portal", probe_mail, 8},      {"portal", probe_first_aid, 20},
    {"portal", probe_building, 4},  {"kiosk", probe_raid, 8},
};

static void try_one_of(const struct probe *probe, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += probe[i].weight;
    for (size_t at = roll(total); at >= probe->weight; probe++) at -= probe->weight;
    struct actor actor;
    if (!actor_find_near(probe->object, NULL, HOG, &actor)) return;
    machine_turn();
    probe->run(&actor);
    actor_read(&actor);
}

void probes_try_one(void) {
    try_one_of(probes, COUNT_OF(probes));
}

void probes_try_a_deal(void) {
    try_one_of(deals, COUNT_OF(deals));
}

void probes_stage_a_deal(void) {
    static const struct {
        const char *room, *layout;
    } places[] = {
        {"stage", "hub"}, {"stage", "hub"}, {"stage", "hub"}, {"camp1", "camp"}, {"camp1", "camp"}};
    for (int i = 0; i < (int)COUNT_OF(places); i++) {
        struct actor actor;
        if (!actor_find(i, &actor) || !text_equal(actor.seen->room, places[i].room))
            actor_summon(i, places[i].room, places[i].layout, &actor);
    }
    machine_pass_ms(TICK_MS);
    machine_settle();
    probes_try_a_deal();
}

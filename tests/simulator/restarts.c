#include "simulator/restarts.h"

#include "simulator/actor.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/edition.h"
#include "simulator/model/model.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

#define HOUR_MS INT64_C(3600000)
#define DAY_MS (24 * HOUR_MS)

/* The vault's, which is the shortest but for an edit's 0. */
enum { REJOIN_MS_MIN = 500 };

/* Longer than a guest is kept, with the time between two prunings. */
enum { GUEST_WAIT_MS = 30000 };

static bool placed[PLAYER_COUNT];

void restarts_set_clock(void) {
    static const int64_t errors_ms[] = {0,       0,        0,           2500,        -2500,
                                        HOUR_MS, -HOUR_MS, 40 * DAY_MS, -40 * DAY_MS};
    machine_set_clock(PICK(errors_ms));
}

void restarts_set_back_under_effect(void) {
    struct actor actor;
    if (!actor_find_near("portal", NULL, HOG, &actor)) return;
    const char *player = player_name(actor.index);
    actor_receive(&actor, "brace");
    machine_settle();
    machine_set_clock(machine_clock_error_ms() - HOUR_MS);
    (chance(50) ? machine_restart : machine_cut_power)();

    actor_read(&actor);
    machine_settle();
    if (!model_has_effect(player, "braced")) return;
    machine_pass_ms(json_integer(AUTHORED("effects", "braced"), "duration_ms", 0) + 1);
    actor_read(&actor);
    machine_settle();
    if (!model_has_effect(player, "braced")) coverage_count(CASE_EFFECT_AFTER_JUMP);
}

void restarts_set_ahead_of_guest(void) {
    struct connection *connection = connection_open(CLIENT_PLAYER, FIRST_GUEST);
    if (!connection) return;
    struct actor guest = actor_on(connection, FIRST_GUEST);
    actor_send(&guest, (struct command){COMMAND_HELLO, .guest = true});
    actor_send(&guest, (struct command){COMMAND_LEAVE});
    machine_settle();
    machine_set_clock(machine_clock_error_ms() + 40 * DAY_MS);
    (chance(50) ? machine_restart : machine_cut_power)();

    machine_settle();
    if (model_has_player(player_name(FIRST_GUEST))) coverage_count(CASE_GUEST_AFTER_JUMP);
}

void restarts_try_the_rare(void) {
    connections_close_all();
    machine_settle();
    struct actor actor = actor_on(connection_open(CLIENT_PLAYER, 0), 0);
    actor_send(&actor, (struct command){COMMAND_HELLO});
    actor_send(&actor, (struct command){COMMAND_JOIN, .room = "last", .layout = "yard"});
    machine_settle();
    restarts_set_back_under_effect();
    restarts_set_ahead_of_guest();
    for (int ms = 0; ms < GUEST_WAIT_MS && model_has_player(player_name(FIRST_GUEST)); ms += 1000) {
        machine_pass_ms(1000);
        machine_settle();
    }
}

void restarts_note_places(void) {
    for (int i = 0; i < PLAYER_COUNT; i++) placed[i] |= model_room_digest(player_name(i)) != 0;
}

void restarts_check(int64_t down_ms, int64_t jump_ms) {
    int64_t rejoin_ms = json_integer(edition_rules(), "rejoin_ms", 0),
            started_ms = machine_now_ms();
    restarts_note_places();
    /* Settling loads their rooms. The other times, players come back while that is under way. */
    bool judged = rejoin_ms && chance(70);
    if (judged) machine_settle();
    judged &= machine_now_ms() - started_ms < REJOIN_MS_MIN;
    for (int i = 0; judged && i < PLAYER_COUNT; i++) {
        if (!placed[i]) continue;
        REQUIRE(model_room_digest(player_name(i)), PLACE_KEPT,
                "%s is in no room, after %lld ms of downtime and a jump of %lld ms.",
                player_name(i), (long long)down_ms, (long long)jump_ms);
        if (down_ms > rejoin_ms) coverage_count(CASE_PLACE_AFTER_DOWNTIME);
        if (jump_ms > rejoin_ms) coverage_count(CASE_PLACE_AFTER_JUMP);
    }
    restarts_clear();
}

void restarts_clear(void) {
    memset(placed, 0, sizeof placed);
}

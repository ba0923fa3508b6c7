#include "simulator/dealing/company.h"

#include "simulator/claims.h"
#include "simulator/coverage.h"
#include "simulator/dealing/params.h"
#include "simulator/dealing/stores.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/probes/cell.h"
#include "simulator/run.h"

void company_approach(const struct actor *actor) {
    struct actor other;
    if (!actor_find_near("portal", actor->seen->room, actor->index, &other)) return;
    struct vec3 pos = vec3_add(actor_position(&other), (struct vec3){0, 0, -0.9});
    if (cell_is_near(pos)) return;
    actor_send(actor, (struct command){COMMAND_MOVE, .has_pos = true, .has_look = true, .pos = pos,
                                       .look = {0, 0, 1}});
}

/* The splint may be gone before the hold ends. properties/payments.c judges that. */
static void splint(const struct actor *actor, const struct actor *patient) {
    actor_receive(actor, "splints");
    const struct seen_instance *splint = actor_carries(actor, "splint");
    if (!splint) return;
    struct name id = splint->id;
    cJSON *params = params_for(actor, "splint", false);
    enum reason reason =
        actor_ask(actor, (struct command){COMMAND_USE_ITEM, .instance = id.text, .params = params,
                                          .target = player_name(patient->index)});
    cJSON_Delete(params);
    if (reason || chance(60)) return;
    if (chance(50))
        actor_receive(actor, "empty hands");
    else
        actor_send(patient, (struct command){COMMAND_LEAVE});
}

static void frisk(const struct actor *actor, const struct actor *patient, const char *object) {
    actor_receive(patient, "gear");
    if (actor_press(actor, object, "frisk")) return;
    for (int i = 0; i < 3 && actor->seen->opened.instances.count; i++) {
        struct name id = PICK_FROM(actor->seen->opened.instances)->id;
        if (!actor_ask(actor, (struct command){COMMAND_TRANSFER, .instance = id.text,
                                               .to = {PLACE_CARRIED, NO_SLOT}}))
            coverage_count(CASE_FRISKED);
    }
}

void probe_first_aid(const struct actor *actor) {
    struct actor patient;
    if (!actor_find_near("portal", actor->seen->room, actor->index, &patient) ||
        !actor_go_to(actor, "portal") || !actor_go_to(&patient, "portal") ||
        !actor_sees_player(actor, patient.index))
        return;
    struct name object = actor_sees_player(actor, patient.index)->id;
    REQUIRE(actor_press(&patient, object.text, "frisk"), ONE_BODY, "%s frisked their own self.",
            player_name(patient.index));
    if (chance(60)) actor_receive(&patient, "fall");
    if (chance(35))
        splint(actor, &patient);
    else if (chance(50) || actor_press(actor, object.text, "revive"))
        frisk(actor, &patient, object.text);
}

static enum reason erect(const struct actor *actor, struct vec3 at) {
    return actor_choose_row(actor, NULL, "erect", params_of("{'at': [%g, 0, %g]}", at.x, at.z));
}

/* properties/builds.c judges how many there are. */
void probe_building(const struct actor *actor) {
    if (!actor_go_to(actor, "portal")) return;
    struct vec3 feet = actor_position(actor);
    for (int i = -1; i <= 1; i++) {
        struct vec3 at = vec3_add(feet, (struct vec3){1.5 * i, 0, -1.5});
        enum reason reason = erect(actor, at);
        if (reason == REASON_LIMIT_REACHED) coverage_count(CASE_BUILDS_LIMITED);
        if (reason) continue;
        reason = erect(actor, at);
        REQUIRE(reason, BUILT_SOUNDLY, "Two huts stand on one spot.");
        if (reason == REASON_BLOCKED) coverage_count(CASE_BUILD_BLOCKED);
    }
}

static void come_back(const struct actor *actor, const char *home) {
    if (!actor->connection->open || !actor_go_to(actor, "portal")) return;
    bool left = !actor_await(
        actor, (struct command){COMMAND_INTERACT, .object = "portal", .option = "travel"});
    if (!left || !actor->connection->open || !model_is_of_layout(home, "hub")) return;
    REQUIRE(text_equal(actor->seen->room, home), RIGHT_ROOM, "%s left %s, and came back to %s.",
            player_name(actor->index), home, actor->seen->room);
    coverage_count(CASE_RAID_RETURNED);
}

/* properties/travels.c judges where they arrive. */
void probe_raid(const struct actor *actor) {
    struct actor mate;
    struct name home = name_of(actor->seen->room);
    if (actor_find_near("kiosk", home.text, actor->index, &mate)) actor_go_to(&mate, "kiosk");
    if (!actor_go_to(actor, "kiosk") ||
        actor_await(actor, (struct command){COMMAND_INTERACT, .object = "kiosk", .option = "raid",
                                            .input = INPUT_SECONDARY}))
        return;
    if (chance(50)) probe_cold_store(actor);
    come_back(actor, home.text);
}

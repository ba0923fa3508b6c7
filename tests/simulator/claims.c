#include "simulator/claims.h"

#include "simulator/cast.h"
#include "simulator/census.h"
#include "simulator/connection.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* From content.json: its `open_idle_ms`, more than any option there can take, and the objects that
 * are not exclusive. */
enum { OPEN_IDLE_MS = 3000, ACTING_MS_MAX = 5000 };
static const char *const shared_objects[] = {"locker", "trader", "portal", "crank",
                                             "rope",   "bell",   "stove",  "brazier",
                                             "stub",   "kiosk",  "flag",   "mast"};

static struct claim claims[PLAYER_COUNT];

const struct claim *claim_of(int player) {
    return claims[player].use[0] ? &claims[player] : NULL;
}

uint64_t claims_on(const char *room, const char *object) {
    uint64_t users = 0;
    for (int i = 0; i < PLAYER_COUNT; i++)
        if (claim_of(i) && text_equal(claims[i].object, object) && text_equal(claims[i].room, room))
            users |= 1u << i;
    return users;
}

static void begin(struct claim *claim, const char *room, const struct use_info *use) {
    REQUIRE(!claim->use[0], LIVE_HOLDER, "%s has two uses.", use->player);
    /* Players have generated ids. One who is down is exclusive, which `revive` shows. */
    bool shared = !use->object || text_equal(use->option, "trade") ||
                  text_equal(use->option, "frisk") || scenario_input(use->option) == INPUT_MENU;
    REQUIRE(shared || !claims_on(room, use->object) ||
                text_index(shared_objects, COUNT_OF(shared_objects), use->object) >= 0,
            LIVE_HOLDER, "Two players have %s, which is exclusive.", use->object);
    *claim =
        (struct claim){.has_spot = use->has_spot, .spot = use->spot, .spot_look = use->spot_look};
    text_copy(claim->use, sizeof claim->use, use->id);
    text_copy(claim->room, sizeof claim->room, room);
    text_copy(claim->object, sizeof claim->object, use->object);
}

static void finish(struct claim *claim, const struct use_info *use) {
    REQUIRE(use->committed == model_use_committed(use->id), SAID_IS_SAVED,
            "The outcome told of the use %s is not the one saved.", use->id);
    census_try("Uses", use->option, use->committed);
    if (use->cause) census_add("Uses cut short by", use->cause);
    claim->use[0] = '\0';
}

void claims_follow(const char *room, const struct use_info *use) {
    struct claim *claim = &claims[player_index(use->player)];
    trace("%s: %s on %s is %s", use->player, use->option, use->object ? use->object : "nothing",
          phase_names[use->phase]);
    if (use->phase == PHASE_STARTED) begin(claim, room, use);
    REQUIRE(text_equal(claim->use, use->id), LIVE_HOLDER,
            "The use %s went on after it had finished.", use->id);
    claim->phase = use->phase;
    claim->active_ms = machine_now_ms();
    if (use->phase == PHASE_COMMITTED)
        REQUIRE(app_now_ms(machine_app()) - use->acting_since_ms >= use->commit_ms, TIMED_HOLD,
                "The use %s committed early.", use->id);
    if (use->phase == PHASE_FINISHED) finish(claim, use);
}

void claims_note_reply(int player, const struct connection *connection, const char *use) {
    claims[player].active_ms = machine_now_ms();
    if (use[0] && text_equal(claims[player].use, use)) claims[player].holder = connection;
}

/* A request that waits for a store has already put off the idle limit. */
static bool awaits_answer(int player) {
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        const struct connection *connection = connection_at(i);
        if (connection->open && connection->unanswered &&
            connection->mirror.players[player].room[0])
            return true;
    }
    return false;
}

void claims_check(void) {
    for (int i = 0; i < PLAYER_COUNT; i++) {
        const struct claim *claim = claim_of(i);
        if (!claim) continue;
        const struct connection *holder = claim->holder;
        REQUIRE(!holder ||
                    (holder->open && text_equal(holder->mirror.players[i].room, claim->room)),
                LIVE_HOLDER, "%s still has %s, and the connection that pressed has gone.",
                player_name(i), claim->object);
        REQUIRE(model_members(claim->room) >> i & 1, LIVE_HOLDER, "%s has left, and still has %s.",
                player_name(i), claim->object);
        if (awaits_answer(i)) claims[i].active_ms = machine_now_ms();
        int64_t idle_ms = machine_now_ms() - claim->active_ms;
        REQUIRE(idle_ms <= (claim->phase == PHASE_OPEN ? OPEN_IDLE_MS : ACTING_MS_MAX), LIVE_HOLDER,
                "%s still has %s after %lld ms of nothing.", player_name(i), claim->object,
                (long long)idle_ms);
    }
}

void claims_clear(void) {
    memset(claims, 0, sizeof claims);
}

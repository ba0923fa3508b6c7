#include "simulator/probes/hog.h"

#include "simulator/actor.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

/* More than it takes to be stopped. */
enum { REQUESTS_MAX = 250, DEATHS_MAX = 1000 };
/* So little time pays for far fewer than half of so many of the hog's refreshes. */
enum { SOON_MS = 200, MANY_REFRESHES = 20 };

/* On a new connection of their own. False if the server makes them wait, or says no. */
static bool connect_to(const char *room, int index, struct actor *actor) {
    struct connection *connection = connection_open(CLIENT_PLAYER, index);
    if (!connection) return false;
    *actor = actor_on(connection, index);
    actor_send(actor, (struct command){COMMAND_HELLO});
    return !actor_ask(actor, (struct command){COMMAND_JOIN, .room = room});
}

static enum reason refresh(const struct actor *hog) {
    return actor_ask(hog, (struct command){COMMAND_REFRESH});
}

/* Nobody who is laden or stunned has the row that runs the console's script. */
static bool ready_to_spend(const struct actor *hog) {
    if (!actor_go_to(hog, "console")) return false;
    actor_receive(hog, "empty hands");
    return !model_has_effect(player_name(HOG), "stunned");
}

static enum reason sound_the_chime(const struct actor *hog) {
    return actor_use(hog, "chime", NULL);
}

static enum reason ring_the_bell(const struct actor *actor) {
    return actor_press(actor, "bell", "ring");
}

static enum reason spill_the_sandbag(const struct actor *hog) {
    return actor_use(hog, "sandbag", NULL);
}

static enum reason drop_a_pebble(const struct actor *actor) {
    if (!actor_carries(actor, "pebble")) actor_receive(actor, "pebble");
    const struct seen_instance *pebble = actor_carries(actor, "pebble");
    if (!pebble) return REASON_NO_INSTANCE;
    struct name id = pebble->id;
    return actor_ask(actor, (struct command){COMMAND_DROP, .instance = id.text});
}

/* Returns why it was stopped. No time passes meanwhile. */
static enum reason repeat(const struct actor *hog, enum reason (*request)(const struct actor *)) {
    enum reason reason = REASON_NONE;
    for (int i = 0; i < REQUESTS_MAX && !reason; i++) reason = request(hog);
    return reason;
}

static void require_no_more(struct actor *hog, enum reason (*request)(const struct actor *)) {
    struct name room = name_of(hog->seen->room);
    if (chance(50) && connect_to(room.text, HOG, hog))
        REQUIRE(request(hog), OWN_SPENDING, "A new connection gave the hog a new allowance.");
}

/* How many are answered before one has to wait. */
static int count_refreshes(const struct actor *hog) {
    int count = 0;
    while (count < REQUESTS_MAX && !refresh(hog)) count++;
    REQUIRE(count < REQUESTS_MAX, OWN_SPENDING, "The hog was never slowed.");
    return count;
}

/* Some time must pass, since a new connection queues behind the request that was paused. */
static void require_same_debt(int first_count) {
    int64_t paused_ms = machine_now_ms();
    struct actor hog;
    machine_settle();
    connect_to(HUB, HOG, &hog);
    machine_settle();
    if (machine_now_ms() - paused_ms > SOON_MS || !actor_find(HOG, &hog) || !ready_to_spend(&hog))
        return;
    int count = count_refreshes(&hog);
    REQUIRE(count < first_count / 2, OWN_SPENDING,
            "The hog was paused after %d requests, and had %d more on a new connection.",
            first_count, count);
    coverage_count(CASE_HOG_RECONNECTED);
}

/* An admin's request is never paused, so it shows whether the player has another reason to wait. */
static void require_no_pause(const struct actor *actor) {
    struct command read = {COMMAND_READ_PLAYER, .player = player_name(actor->index)};
    if (!connection_ask(connection_of_admin(), read, NULL, NULL)) return;
    REQUIRE(refresh(actor) != REASON_COUNT, OWN_SPENDING, "%s had to wait for the hog's scripts.",
            read.player);
}

void hog_spend_scripts(void) {
    struct actor hog, other;
    machine_turn();
    if (!connect_to(HUB, HOG, &hog) || !ready_to_spend(&hog)) return;
    int count = count_refreshes(&hog);
    if (actor_find_near("console", HUB, HOG, &other)) {
        require_no_pause(&other);
        if (actor_go_to(&other, "console") && !actor_press(&other, "console", "hack"))
            coverage_count(CASE_SCRIPT_BESIDE_HOG);
    }
    if (count >= MANY_REFRESHES && chance(50)) require_same_debt(count);
}

void hog_set_timers(void) {
    struct actor hog, other;
    machine_turn();
    if (!connect_to(HUB, HOG, &hog) || !actor_go_to(&hog, "bell")) return;
    actor_receive(&hog, "empty hands");
    actor_receive(&hog, "chime");
    repeat(&hog, sound_the_chime);
    enum reason stopped = repeat(&hog, ring_the_bell);
    bool full = stopped == REASON_NO_ROOM || stopped == REASON_LIMIT_REACHED;
    if (full) require_no_more(&hog, ring_the_bell);
    if (actor_find_near("bell", HUB, HOG, &other) && actor_go_to(&other, "bell") &&
        !ring_the_bell(&other) && full)
        coverage_count(CASE_TIMER_BESIDE_HOG);
}

static bool settle_in(const char *room, int index, struct actor *actor) {
    connect_to(room, index, actor);
    machine_settle();
    if (!actor_find(index, actor)) return false;
    actor_receive(actor, "empty hands");
    return actor_sees(actor, "bell");
}

static size_t objects_around(const struct actor *actor) {
    return mirror_room(&actor->connection->mirror, actor->seen->room)->objects.count;
}

/* Death drops what is carried, whatever the share. False if no object was ever evicted for that. */
static bool die_until_evicted(const struct actor *hog) {
    for (int i = 0; i < DEATHS_MAX; i++) {
        size_t before = objects_around(hog);
        actor_receive(hog, "dice and a full bag");
        actor_receive(hog, "death");
        actor_receive(hog, "empty hands");
        if (objects_around(hog) < before) return true;
    }
    return false;
}

static void note_object(const struct result *result, void *name) {
    *(struct name *)name = name_of(result->object);
}

/* Returns the id of the object, which is "" if there is none. */
static struct name leave_a_keepsake(const struct actor *actor) {
    struct name object = {""};
    actor_receive(actor, "pebble");
    const struct seen_instance *pebble = actor_carries(actor, "pebble");
    if (!pebble) return object;
    struct name id = pebble->id;
    struct command drop = {COMMAND_DROP, .player = player_name(actor->index), .instance = id.text};
    connection_ask(actor->connection, drop, note_object, &object);
    return object;
}

void hog_fill_a_room(void) {
    static const char room[] = "dump";
    struct actor hog, other;
    connections_close_all();
    connection_send(connection_of_admin(), (struct command){COMMAND_CREATE_ROOM, .room = room,
                                                            .layout = "hub", .actor = "admin"});
    /* The hog's script allowance comes back meanwhile, and any stun wears off. */
    machine_settle();
    machine_pass_ms(10000);
    machine_settle();
    if (!settle_in(room, 0, &other) || !settle_in(room, HOG, &hog)) return;
    struct name keepsake = leave_a_keepsake(&other);
    actor_go_to(&hog, "bell");
    actor_receive(&hog, "sandbag");
    repeat(&hog, spill_the_sandbag);
    if (repeat(&hog, drop_a_pebble) != REASON_LIMIT_REACHED) return;
    require_no_more(&hog, drop_a_pebble);

    if (keepsake.text[0] && die_until_evicted(&hog)) {
        REQUIRE(actor_sees(&other, keepsake.text), OWN_SPENDING,
                "The hog's deaths evicted %s, which another player dropped.", keepsake.text);
        coverage_count(CASE_HOG_EVICTED);
    }

    if (drop_a_pebble(&other)) return;
    actor_receive(&other, "pebble");
    actor_receive(&other, "death");
    if (!actor_carries(&other, "pebble")) coverage_count(CASE_OBJECT_BESIDE_HOG);
}

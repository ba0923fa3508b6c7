#include "simulator/dealing/stores.h"

#include "simulator/coverage.h"
#include "simulator/dealing/params.h"
#include "simulator/machine.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

#define DUEL "guild/duel"

/* Longer than what is idle stays in memory. */
enum { UNLOADED_MS = 2500 };

static void act_on(const char *address, const char *actions) {
    connection_send(connection_of_admin(),
                    (struct command){COMMAND_ACT_ON_STORE, .store = address, .actor = "admin",
                                     .actions = scenario_actions(actions)});
}

void stores_administer(void) {
    static const char *const guilds[] = {"guild/red", "guild/red", "guild/blue"};
    static const char *const others[] = {"mail/a", "mail/g", "mail/nobody", STOCK, "tally/first"};
    if (chance(50))
        connection_send(connection_of_admin(),
                        (struct command){COMMAND_READ_STORE,
                                         .store = chance(50) ? PICK(guilds) : PICK(others)});
    else if (chance(25))
        act_on(STOCK, "stock");
    else
        act_on(PICK(guilds), "guild");
}

/* So that the requests of a race all wait for one load. */
static void let_stores_unload(void) {
    for (int ms = 0; ms < UNLOADED_MS; ms += 500) {
        machine_settle();
        machine_pass_ms(500);
    }
    machine_settle();
}

static bool are_ready(const struct actor *actors, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!actors[i].connection->open || !actors[i].seen->room[0]) return false;
    return true;
}

/* Each has sent one request. Fails if two won, and is true if one did and all the rest lost so. */
static bool have_one_winner(const struct actor *actors, size_t count, enum reason loss) {
    size_t winners = 0, losers = 0;
    machine_settle();
    if (!are_ready(actors, count)) return false;
    for (size_t i = 0; i < count; i++) {
        winners += !actors[i].seen->last_answer;
        losers += actors[i].seen->last_answer == loss;
    }
    REQUIRE(winners <= 1, SHARED_ONCE, "%zu players got the last one.", winners);
    REQUIRE(losers < count, SHARED_ONCE, "There was one left, and nobody got it.");
    return winners == 1 && losers == count - 1;
}

static void race_by_hand(const struct actor *racers, const char *relic) {
    for (size_t i = 0; i < 2; i++) actor_choose_row(&racers[i], NULL, "guild_bank", NULL);
    if (!racers[0].seen->opened.instances.count || !racers[1].seen->opened.instances.count) return;
    for (size_t i = 0; i < 2; i++)
        actor_send(&racers[i], (struct command){COMMAND_TRANSFER, .instance = relic,
                                                .to = {PLACE_CARRIED, NO_SLOT}});
    const struct instance_record *taken = holdings_find(relic);
    if (racers[0].seen->last_answer || !taken) return;
    REQUIRE(text_equal(taken->location.player, player_name(racers[0].index)), SHARED_ONCE,
            "The relic did not stay with the first to take it.");
    if (have_one_winner(racers, 2, REASON_NO_INSTANCE)) coverage_count(CASE_LAST_ITEM_BY_HAND);
}

static void race_from_cold(const struct actor *racers) {
    size_t waiting = 0;
    let_stores_unload();
    if (!are_ready(racers, 2) || !holdings_in(PLACE_STORE, DUEL, NULL)->count) return;
    for (size_t i = 0; i < 2; i++)
        waiting += actor_choose_row(&racers[i], NULL, "withdraw", NULL) == REASON_COUNT;
    if (have_one_winner(racers, 2, REASON_NOT_ENOUGH) && waiting == 2)
        coverage_count(CASE_LAST_ITEM_UNLOADED);
}

void probe_last_item(const struct actor *actor) {
    struct actor racers[2] = {*actor};
    for (int tries = 0; !tries || text_equal(racers[1].seen->room, actor->seen->room); tries++)
        if (tries == PLAYER_COUNT || !actor_find_near("portal", NULL, actor->index, &racers[1]))
            return;
    for (size_t i = 0; i < 2; i++) {
        actor_send(&racers[i], (struct command){COMMAND_CLOSE});
        actor_receive(&racers[i], "empty hands");
        actor_receive(&racers[i], "join the duel");
    }
    act_on(DUEL, "last relic");
    machine_settle();
    const stack_list *held = holdings_in(PLACE_STORE, DUEL, NULL);
    if (!are_ready(racers, 2) || held->count != 1 || held->at[0]->count != 1) return;
    struct name relic = name_of(held->at[0]->id);
    if (chance(50))
        race_by_hand(racers, relic.text);
    else
        race_from_cold(racers);
}

void probe_last_unit(const struct actor *actor) {
    (void)actor;
    struct actor buyers[PLAYER_COUNT];
    for (int i = 0; i < PLAYER_COUNT; i++) {
        if (!actor_summon(i, i % 2 ? "camp1" : "camp2", "camp", &buyers[i])) return;
        actor_receive(&buyers[i], "empty hands");
        actor_receive(&buyers[i], "funds");
    }
    act_on(STOCK, "last rope");
    (chance(50) ? let_stores_unload : machine_settle)();
    if (!are_ready(buyers, PLAYER_COUNT) || model_store_counter(STOCK, "ropes") != 1) return;
    for (size_t i = 0, first = roll(PLAYER_COUNT); i < PLAYER_COUNT; i++)
        actor_choose_row(&buyers[(first + i) % PLAYER_COUNT], NULL, "buy_rope",
                         params_of("{'n': 1}"));
    if (have_one_winner(buyers, PLAYER_COUNT, REASON_NOT_ENOUGH)) coverage_count(CASE_LAST_UNIT);
    for (int i = 0; i < PLAYER_COUNT; i++) {
        if (!buyers[i].connection->open) continue;
        actor_send(&buyers[i], (struct command){COMMAND_LEAVE});
        if (i >= FIRST_GUEST) connection_close(buyers[i].connection);
    }
}

/* A player's `page` is the key of their tally. This makes it the time, which was never a key. */
static struct name turn_the_page(const struct actor *actor) {
    struct name address;
    machine_pass_ms(1);
    actor_receive(actor, "new page");
    text_format(address.text, sizeof address.text, "tally/%lld",
                (long long)app_now_ms(machine_app()));
    return address;
}

/* Unless the player has left the room meanwhile. */
static void require_marked(const struct actor *actor, const struct name *page,
                           enum test_case test_case) {
    const char *player = player_name(actor->index);
    uint64_t room = model_room_digest(player);
    for (int i = 0; i < 4; i++) {
        machine_pass_ms(TICK_MS);
        machine_settle();
    }
    if (!room || room != model_room_digest(player)) return;
    REQUIRE(model_store_counter(page->text, "marks") >= 1, WAITS_FOR_STORE,
            "What met %s before it was loaded never happened.", page->text);
    coverage_count(test_case);
}

static void meet_by_timer(const struct actor *actor) {
    struct name page = turn_the_page(actor);
    actor_receive(actor, "tally later");
    require_marked(actor, &page, CASE_TIMER_WAITED);
}

/* The key changes after the press, so that it is the running hold that meets the store. */
static void meet_by_hold(const struct actor *actor) {
    if (actor_await(actor,
                    (struct command){COMMAND_INTERACT, .option = "tally", .input = INPUT_MENU}))
        return;
    struct name page = turn_the_page(actor);
    require_marked(actor, &page, CASE_HOLD_WAITED);
}

static void meet_by_zone(const struct actor *actor) {
    struct name page = turn_the_page(actor);
    actor_go_to(actor, "flag");
    require_marked(actor, &page, CASE_ZONE_WAITED);
}

static void meet_by_hanging_up(const struct actor *actor) {
    struct name page = turn_the_page(actor);
    if (!actor_go_to(actor, "mast") || actor_press(actor, "mast", "hoist")) return;
    connection_close(actor->connection);
    require_marked(actor, &page, CASE_CANCEL_PUT_OFF);
}

/* properties/stores.c judges that the departure is counted. */
static void meet_by_leaving(const struct actor *actor) {
    let_stores_unload();
    if (!are_ready(actor, 1) || actor_ask(actor, (struct command){COMMAND_LEAVE}) != REASON_COUNT)
        return;
    machine_settle();
    if (!model_room_digest(player_name(actor->index))) coverage_count(CASE_LEAVE_WAITED);
}

void probe_cold_store(const struct actor *actor) {
    /* The first two need no camp. */
    static void (*const ways[])(const struct actor *) = {meet_by_timer, meet_by_hold, meet_by_zone,
                                                         meet_by_hanging_up, meet_by_leaving};
    machine_settle();
    if (!actor->connection->open || !actor_go_to(actor, "portal") ||
        model_has_effect(player_name(actor->index), "stunned"))
        return;
    ways[roll(actor_sees(actor, "flag") ? COUNT_OF(ways) : 2)](actor);
}

void probe_mail(const struct actor *actor) {
    int to = (int)roll(PLAYER_COUNT);
    struct actor recipient;
    actor_send(actor, (struct command){COMMAND_CLOSE});
    actor_receive(actor, "empty hands");
    actor_receive(actor, "letters");
    for (int i = 0; i < 3 && actor->connection->open && actor_carries(actor, "pebble"); i++) {
        actor_choose_row(actor, NULL, "post",
                         params_of("{'to': '%s', 'what': '%s'}", player_name(to),
                                   actor_carries(actor, "pebble")->id.text));
        machine_settle();
    }
    if (chance(50) || !actor_find(to, &recipient) ||
        actor_choose_row(&recipient, NULL, "mailbox", NULL))
        return;
    for (int i = 0; i < 4 && recipient.seen->opened.instances.count; i++) {
        struct name id = PICK_FROM(recipient.seen->opened.instances)->id;
        actor_send(&recipient, (struct command){COMMAND_TRANSFER, .instance = id.text,
                                                .to = {PLACE_CARRIED, NO_SLOT}});
    }
}

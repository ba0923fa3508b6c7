#include "simulator/probes/gear.h"

#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

enum { POUCHES = 5 };

static enum reason transfer(const struct actor *actor, const struct name *instance,
                            struct destination to) {
    return actor_ask(actor,
                     (struct command){COMMAND_TRANSFER, .instance = instance->text, .to = to});
}

static enum reason put_in(const struct actor *actor, const struct name *instance,
                          const struct name *bag) {
    return transfer(actor, instance,
                    (struct destination){PLACE_ITEM, NO_SLOT, .instance = bag->text});
}

/* The model fails if one of these works. */
static void count_too_deep(enum reason reason, enum test_case test_case) {
    if (reason == REASON_TOO_DEEP) coverage_count(test_case);
}

/* The pouches fill the backpack in order, and a wire then goes into the first. */
void probe_nesting(const struct actor *actor) {
    struct name pouches[POUCHES];
    size_t count = 0;
    actor_receive(actor, "empty hands");
    actor_receive(actor, "five pouches");
    EACH(const struct seen_instance, it, actor->seen->carried.instances)
        if (it->is_bag && count < POUCHES) pouches[count++] = it->id;
    if (count < POUCHES) return;
    for (size_t i = 0; i < 3; i++)
        if (put_in(actor, &pouches[i], &pouches[i + 1])) return;
    const struct name *outermost = &pouches[3];
    count_too_deep(put_in(actor, outermost, &pouches[4]), CASE_TOO_DEEP);
    count_too_deep(put_in(actor, outermost, outermost), CASE_INTO_ITSELF);
    count_too_deep(put_in(actor, outermost, &pouches[roll(3)]), CASE_INTO_CHILD);
    count_too_deep(
        transfer(actor, &pouches[roll(3)], (struct destination){PLACE_CARRIED, 3, "backpack"}),
        CASE_SWAPPED_INTO_ITSELF);
    struct destination second = {PLACE_ITEM, 0, .instance = pouches[1].text};
    if (chance(50)) transfer(actor, &pouches[4], second);
    if (chance(50)) actor_send(actor, (struct command){COMMAND_DROP, .instance = outermost->text});
}

/* properties/sections.c judges all this. */
void probe_helmet(const struct actor *actor) {
    static const struct destination head = {PLACE_CARRIED, 0, "head"};
    struct name stacks[3];
    size_t count = 0;
    actor_receive(actor, "empty hands");
    actor_receive(actor, "two helmets and a key");
    EACH(const struct seen_instance, it, actor->seen->carried.instances)
        if (count < COUNT_OF(stacks)) stacks[count++] = it->id;
    for (size_t i = 0; count && i < 6; i++) {
        const struct name *stack = &stacks[roll(count)];
        struct destination hand = {PLACE_CARRIED, (int)roll(4), "quick"};
        if (chance(10))
            actor_send(actor, (struct command){COMMAND_DROP, .instance = stack->text});
        else
            transfer(actor, stack, chance(50) ? head : hand);
    }
}

/* properties/unit_state.c and properties/spoilage.c judge all this. */
void probe_stacks(const struct actor *actor) {
    actor_receive(actor, "empty hands");
    actor_receive(actor, "stacks");
    actor_receive(actor, "stashed berry");
    machine_pass_ms(1 + (int64_t)roll(20));
    for (size_t i = 0; i < 8 && actor->connection->open; i++) {
        if (chance(30)) {
            actor_use(actor, chance(70) ? "rifle" : "pass", NULL);
        } else if (chance(60)) {
            actor_receive(actor, "alterations");
        } else if (actor->seen->carried.instances.count) {
            struct name stack = PICK_FROM(actor->seen->carried.instances)->id;
            transfer(actor, &stack, (struct destination){PLACE_CARRIED, (int)roll(4), "quick"});
        }
    }
}

static int64_t draw_ticket(const struct actor *actor) {
    actor_receive(actor, "lottery");
    return model_counter(player_name(actor->index), "ticket");
}

void probe_lottery(const struct actor *actor) {
    const char *player = player_name(actor->index);
    if (actor->index >= FIRST_GUEST) return;
    draw_ticket(actor);
    machine_settle();
    int64_t saved = model_counter(player, "ticket"), drawn = draw_ticket(actor);
    machine_cut_power();
    if (drawn == saved || model_counter(player, "ticket") != saved) return;
    actor_receive(actor, "refused lottery");
    draw_ticket(actor);
    machine_settle();
    REQUIRE(model_counter(player, "ticket") == drawn, FAIR_CHANCE,
            "%s drew %lld, and then %lld in its place.", player, (long long)drawn,
            (long long)model_counter(player, "ticket"));
    coverage_count(CASE_DRAW_REPEATED);
}

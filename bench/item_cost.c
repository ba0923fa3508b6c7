/* item_cost PACK NEW_FOLDER
 *
 * What bags, full stashes and spoilage cost. cost.mjs makes the pack, and names the measures. */
#include "counting.h"

enum { REPEATS = 20, BAG_STACKS = 100, STASH_SLOTS = 1000, HOARDERS = 100, IDLE_TICKS = 500 };

static struct actor player = {{&actor_calls, CLIENT_HOST}, "player"}, hoarders[HOARDERS];

static void join(struct actor *actor) {
    submit(actor, (struct command){COMMAND_JOIN, .room = "room", .layout = "cellar"});
    settle();
}

static void press(const char *object, const char *option) {
    submit(&player, (struct command){COMMAND_INTERACT, .object = object, .option = option});
    settle();
}

/* From the player to a crate and back, so that each stack changes hands twice. */
static void count_moves(void) {
    for (int i = 0; i < REPEATS; i++) {
        press("crate", "store");
        press("crate", "fetch");
    }
}

/* The stack is the last in the stash, behind all the others. */
static void count_changes(void) {
    for (int i = 0; i < REPEATS; i++)
        act(&player, "[{'type': 'take', 'item': 'nail', 'from': {'type': 'stash'}}]");
}

static void count_sending(void) {
    for (int i = 0; i < REPEATS; i++) {
        submit(&player, (struct command){COMMAND_CLOSE});
        press("crate", "stash");
    }
}

static void fill_stash(int stacks) {
    submit(&player, (struct command){COMMAND_CLOSE});
    act(&player,
        "[{'type': 'move_items', 'from': {'type': 'stash'}, 'to': {'type': 'void'}},"
        " {'type': 'give', 'item': 'rifle', 'count': %d, 'to': {'type': 'stash'}},"
        " {'type': 'give', 'item': 'nail', 'count': 100, 'to': {'type': 'stash'}}]",
        stacks - 1);
    press("crate", "stash");
}

static void count_idling(void) {
    pass_ms(IDLE_TICKS * TICK_MS);
}

int main(int count, char **words) {
    require(count == 3, "Usage: item_cost PACK NEW_FOLDER");
    start_app(words[1], words[2]);
    join(&player);
    act(&player, "[{'type': 'give', 'item': 'rifle', 'count': %d}]", BAG_STACKS);
    measure(count_moves);
    act(&player, "[{'type': 'give', 'item': 'bag'}, {'type': 'move_items', 'item': 'rifle',"
                 " 'from': {'type': 'carried'}, 'to': {'type': 'item', 'item': 'bag'}}]");
    measure(count_moves);
    act(&player, "[{'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'void'}}]");

    static const int stash_sizes[] = {2, STASH_SLOTS};
    for (size_t i = 0; i < COUNT_OF(stash_sizes); i++) {
        fill_stash(stash_sizes[i]);
        measure(count_changes);
        measure(count_sending);
    }
    submit(&player, (struct command){COMMAND_CLOSE});

    for (int i = 0; i < HOARDERS; i++) {
        hoarders[i].client = (struct client){&actor_calls, CLIENT_HOST};
        text_format(hoarders[i].id, sizeof hoarders[i].id, "hoarder_%d", i);
        join(&hoarders[i]);
    }
    measure(count_idling);
    for (int i = 0; i < HOARDERS; i++)
        act(&hoarders[i],
            "[{'type': 'give', 'item': 'meat', 'count': %d, 'to': {'type': 'stash'}}]",
            STASH_SLOTS);
    measure(count_idling);
    printf("%d %d\n", REPEATS, IDLE_TICKS);
    return EXIT_SUCCESS;
}

/* menu_cost PACK NEW_FOLDER
 *
 * What a player beside a vendor costs, with its menu closed and then open. shop.mjs makes the pack,
 * and cost.mjs names the measures. Each repeat ends with a tick. */
#include "counting.h"

enum { REPEATS = 40 };

static struct actor shopper = {{&actor_calls, CLIENT_HOST}, "shopper"},
                    other = {{&actor_calls, CLIENT_HOST}, "other"};

static void count_walking(void) {
    for (int i = 0; i < REPEATS; i++) {
        submit(&shopper,
               (struct command){COMMAND_MOVE, .has_pos = true, .pos = {0.3 * (i % 2), 0, 0}});
        pass_ms(TICK_MS);
    }
}

static void count_changes_to_others(void) {
    for (int i = 0; i < REPEATS; i++) {
        act(&other,
            "[{'type': 'adjust', 'attribute': 'credits', 'by': 1}, {'type': '%s', 'item': "
            "'ware_0'},"
            " {'type': 'adjust', 'var': 'knocks', 'object': 'crate', 'by': 1}]",
            i % 2 ? "take" : "give");
        pass_ms(TICK_MS);
    }
}

static void count_unread_changes(void) {
    for (int i = 0; i < REPEATS; i++) {
        act(&shopper, "[{'type': 'adjust', 'var': 'steps', 'scope': 'player', 'by': 1},"
                      " {'type': 'adjust', 'var': 'hour', 'scope': 'room', 'by': 1}]");
        pass_ms(TICK_MS);
    }
}

static void count_read_changes(void) {
    for (int i = 0; i < REPEATS; i++) {
        act(&shopper, "[{'type': 'adjust', 'attribute': 'credits', 'by': %d}]", i % 2 ? 1 : -1);
        pass_ms(TICK_MS);
    }
}

static void count_opening(void) {
    for (int i = 0; i < REPEATS; i++) {
        submit(&shopper, (struct command){COMMAND_MENU, .object = "vendor"});
        pass_ms(TICK_MS);
    }
}

static void measure_all(void) {
    measure(count_walking);
    measure(count_changes_to_others);
    measure(count_unread_changes);
    menus = 0;
    measure(count_read_changes);
}

int main(int count, char **words) {
    require(count == 3, "Usage: menu_cost PACK NEW_FOLDER");
    start_app(words[1], words[2]);
    submit(&shopper, (struct command){COMMAND_JOIN, .room = "room", .layout = "shop"});
    submit(&other, (struct command){COMMAND_JOIN, .room = "room", .layout = "shop"});
    measure_all();
    measure(count_opening);
    measure_all();
    printf("%d %d\n", REPEATS, menus);
    return EXIT_SUCCESS;
}

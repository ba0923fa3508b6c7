/* crowd_cost PACK NEW_FOLDER PLAYERS PLAYERS_TO_A_LAP
 *
 * What a move costs when everybody in a hall walks. Those who share a lap are spaced evenly, and
 * every second one goes the other way, so that who is within reach keeps changing. */
#include "counting.h"

enum { MOVES_LEAST = 4000, LAP_MOVES = 50, LAP_RADIUS_M = 3 };

static struct actor *actors;
static int players, players_to_a_lap, steps, steps_taken;

static void step_all(void) {
    steps_taken++;
    for (int i = 0; i < players; i++) {
        double way = i % players_to_a_lap % 2 ? -1 : 1;
        double radians = 2 * M_PI * ((double)i / players_to_a_lap + way * steps_taken / LAP_MOVES);
        struct vec3 out = {sin(radians), 0, cos(radians)};
        submit(&actors[i],
               (struct command){COMMAND_MOVE, .has_pos = true, .has_look = true,
                                .pos = vec3_add(actors[i].middle, vec3_scale(out, LAP_RADIUS_M)),
                                .look = {way * out.z, 0, -way * out.x}});
    }
    pass_ms(TICK_MS);
}

static void count_moves(void) {
    for (int i = 0; i < steps; i++) step_all();
}

int main(int count, char **words) {
    require(count == 5, "Usage: crowd_cost PACK NEW_FOLDER PLAYERS PLAYERS_TO_A_LAP");
    players = (int)strtol(words[3], NULL, 10);
    players_to_a_lap = (int)strtol(words[4], NULL, 10);
    steps = MAX(LAP_MOVES / 2, MOVES_LEAST / players);
    actors = mem_alloc((size_t)players * sizeof *actors);
    start_app(words[1], words[2]);
    encoding = false;
    for (int i = 0; i < players; i++) {
        actors[i].client.calls = &actor_calls;
        text_format(actors[i].id, sizeof actors[i].id, "player_%d", i);
        submit(&actors[i], (struct command){COMMAND_HELLO});
        submit(&actors[i], (struct command){COMMAND_JOIN, .room = "room", .layout = "hall"});
        settle();
    }
    encoding = true;
    pass_ms(10 * TICK_MS);
    step_all();
    measure(count_moves);
    printf("%d\n", players * steps);
    return EXIT_SUCCESS;
}

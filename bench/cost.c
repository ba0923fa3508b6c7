/* cost PACK NEW_FOLDER DROPPED_ITEMS
 *
 * Each `count_` function does REPEATS of one thing for each player. */
#include "counting.h"

enum { PLAYERS = 4, REPEATS = 500, LAP_MOVES = 50, LAP_RADIUS_M = 3 };

static struct actor actors[PLAYERS];

/* A checked move, and the tick that works out and tells the view. */
static void count_views(void) {
    for (int i = 0; i < REPEATS; i++) {
        double radians = 2 * M_PI * i / LAP_MOVES;
        struct vec3 out = {sin(radians), 0, cos(radians)};
        for (struct actor *actor = actors; actor < actors + PLAYERS; actor++)
            submit(actor,
                   (struct command){COMMAND_MOVE, .has_pos = true, .has_look = true,
                                    .pos = vec3_add(actor->middle, vec3_scale(out, LAP_RADIUS_M)),
                                    .look = {out.z, 0, -out.x}});
        pass_ms(TICK_MS);
    }
}

/* A drop, the press that picks it up, their views and their commit. */
static void count_presses(void) {
    for (int i = 0; i < REPEATS; i++) {
        for (struct actor *actor = actors; actor < actors + PLAYERS; actor++) {
            submit(actor, (struct command){COMMAND_DROP, .instance = actor->instance});
            submit(actor, (struct command){COMMAND_INTERACT, .object = actor->dropped,
                                           .option = "pick_up"});
        }
        settle();
    }
}

/* An admin heaps so many items in the middle of each player's lap. */
static void heap_items(int count) {
    struct actor admin = {{&actor_calls, CLIENT_ADMIN}};
    const char *item = NULL;
    EACH(const struct definition *const, definition,
         app_catalogue(app)->definitions[COLLECTION_ITEMS])
        if (!item && ((const struct item *)*definition)->stack == 1) item = (*definition)->id;
    require(item, "The pack has no item that does not stack.");
    for (struct actor *actor = actors; actor < actors + PLAYERS; actor++) {
        char text[300];
        text_format(text, sizeof text,
                    "[{\"type\": \"give\", \"item\": \"%s\", \"count\": %d,"
                    " \"to\": {\"type\": \"ground\", \"pos\": [%g, 0, %g]}}]",
                    item, count, actor->middle.x, actor->middle.z);
        cJSON *actions = json_parse(text, strlen(text), NULL);
        app_submit(app, &admin.client,
                   &(struct command){COMMAND_ACT_ON_ROOM, .room = "room", .actions = actions});
        settle();
        cJSON_Delete(actions);
    }
    app_disconnect(app, &admin.client);
}

static void count_standing(void) {
    ticks = 0;
    pass_ms(REPEATS * TICK_MS);
    require(ticks == 0, "A room ticked while everybody stood still.");
}

static void count_nobody(void) {
    pass_ms(REPEATS * TICK_MS);
}

static void join_all(void) {
    for (int i = 0; i < PLAYERS; i++) {
        actors[i].client.calls = &actor_calls;
        text_format(actors[i].id, sizeof actors[i].id, "player_%d", i);
        submit(&actors[i], (struct command){COMMAND_HELLO});
        submit(&actors[i], (struct command){COMMAND_JOIN, .room = "room", .layout = "hall"});
        settle();
    }
}

int main(int count, char **words) {
    require(count == 4, "Usage: cost PACK NEW_FOLDER DROPPED_ITEMS");
    start_app(words[1], words[2]);
    measure(count_nobody);
    join_all();
    measure(count_standing);
    measure(count_views);
    measure(count_presses);
    heap_items((int)strtol(words[3], NULL, 10) / PLAYERS);
    measure(count_views);
    printf("%d\n", PLAYERS * REPEATS);
    return EXIT_SUCCESS;
}

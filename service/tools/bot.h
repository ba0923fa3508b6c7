/* How one bot plays. It is a game on the C client, so it knows only what any player is told. */
#pragma once

#include "base/geometry.h"
#include "base/map.h"
#include "base/vec.h"
#include "model/id.h"

#include <latch.h>

enum { BOT_STEP_MS = 100, BOT_PATIENCE_STEPS = 100, BOT_LANDMARKS_MAX = 16 };

/* What all the bots know and count together. Empty when zeroed. */
struct bot_group {
    const char *room, *layout;
    struct map players; /* Of struct bot, by player. */
    uint64_t moves, presses, completed, purchases, trades, refusals, corrections;
    char failure[320]; /* Why the first bot that could not play could not. */
};

struct bot {
    struct bot_group *group;
    struct latch_client *client;
    struct latch_player *player;
    uint64_t random;
    bool joined, failed;

    char id[PLAYER_ID_BYTES_MAX + 1]; /* Its key in the group's `players`. */
    struct vec3 look, goal;
    VEC(struct obstacle {
        char id[ID_SIZE]; /* "" for a solid. */
        struct body body;
    }) obstacles;
    struct vec3 landmarks[BOT_LANDMARKS_MAX]; /* Where fixtures of the group's room stand. */
    int landmarks_seen;

    struct bot_menu {
        bool open;
        int steps_thinking, presses_left;
    } menu;
    struct bot_trade {
        bool open;
        int steps_thinking, steps_left;
    } trade;

    enum { BOT_WANDERING, BOT_APPROACHING, BOT_BUSY, BOT_BROWSING } activity;
    struct vec3 goal_look; /* When approaching. */
    int steps_left;        /* Until it tires of this goal or activity. */
    int steps_resting;     /* Until it presses anything again. */
    int steps_visiting;    /* Until it goes back to the group's room; 0 while it is there. */
    bool buying; /* What it has pressed is a row of an object's menu that gives something. */
};

static inline struct vec3 vec3_of(struct latch_vec3 vector) {
    return (struct vec3){vector.x, vector.y, vector.z};
}

static inline struct latch_vec3 vec3_for_client(struct vec3 vector) {
    return (struct latch_vec3){vector.x, vector.y, vector.z};
}

/* `options` says where the server is, who the bot is, and what its socket is. */
void bot_begin(struct bot *bot, struct latch_options options);
/* Call every BOT_STEP_MS, and never sooner. */
void bot_step(struct bot *bot, int64_t now_ms);
void bot_fail(struct bot *bot, const char *why);
void bot_free(struct bot *bot);
void bot_group_free(struct bot_group *group);

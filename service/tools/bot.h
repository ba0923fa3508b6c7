/* How one bot plays. It knows only what any player is told, and nothing of sockets. */
#pragma once

#include "base/map.h"
#include "model/id.h"
#include "json/writer.h"

enum { BOT_STEP_MS = 100, BOT_PATIENCE_STEPS = 100, BOT_LANDMARKS_MAX = 16 };

/* What all the bots know and count together. Empty when zeroed. */
struct bot_group {
    const char *room, *layout;
    struct map interactables; /* Of cJSON, by id, from `content`. */
    struct map players;       /* Of struct bot, by player. */
    uint64_t moves, presses, completed, purchases, trades, refusals, corrections;
    char failure[320]; /* Why the first bot that could not play could not. */
};

struct bot {
    struct bot_group *group;
    struct buffer out; /* Messages to send, with commas between. */
    uint64_t random;
    bool joined, failed;

    char player[PLAYER_ID_BYTES_MAX + 1];
    struct vec3 pos, look, goal;
    int64_t epoch;
    double speed, reach_m;
    bool has_options;
    char currency[ID_SIZE]; /* The one that it offers in trades, or "". */
    double balance;
    VEC(struct obstacle {
        char id[ID_SIZE]; /* "" for a solid. */
        struct body body;
    }) obstacles;
    bool more_solids;
    struct vec3 landmarks[BOT_LANDMARKS_MAX]; /* Where fixtures of the group's room stand. */
    int landmarks_seen;
    cJSON *view, *inventory;

    struct bot_menu {
        cJSON *rows; /* The usable ones; NULL with no menu open. */
        bool more_rows;
        char object[ID_SIZE]; /* "" for its own menu. */
        int steps_thinking, presses_left;
    } menu;
    struct bot_trade {
        bool open, accepted;
        int64_t version;
        int steps_thinking, steps_left;
    } trade;

    enum { BOT_WANDERING, BOT_APPROACHING, BOT_BUSY, BOT_BROWSING } activity;
    struct vec3 goal_look; /* When approaching. */
    int steps_left;        /* Until it tires of this goal or activity. */
    int steps_resting;     /* Until it presses anything again. */
    int steps_visiting;    /* Until it goes back to the group's room; 0 while it is there. */
    bool buying; /* What it has pressed is a row of an object's menu that gives something. */
};

/* With no `token` it comes as a guest. */
void bot_begin(struct bot *bot, const char *name, const char *token);
void bot_receive(struct bot *bot, const cJSON *message);
/* Call every BOT_STEP_MS, and never sooner. */
void bot_step(struct bot *bot);
void bot_fail(struct bot *bot, const char *why);
void bot_free(struct bot *bot);
void bot_group_free(struct bot_group *group);

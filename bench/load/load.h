/* The load generator. It plays the same game against every server.
 *
 *   main.c      takes commands, and prints what each measured
 *   play.c      decides what the players do and when, and keeps the score
 *   link.c      is a WebSocket client
 *   latch.c     speaks Latch's protocol, as do the Node peer and a host
 *   compact.c   reads and writes the binary frames of Latch's compact wire
 *   colyseus.c  speaks Colyseus's */
#pragma once

#include "base/buffer.h"
#include "base/geometry.h"
#include "base/vec.h"

/* A room is square plots, with a player walking laps round the middle of each. See hall.mjs. */
enum {
    PLOT_M = 12,
    PLOTS_ACROSS = 4,
    ROOM_PLAYERS = PLOTS_ACROSS * PLOTS_ACROSS,
    LAP_RADIUS_M = 3,
    LAP_MOVES = 50,
    MOVE_EVERY_MS = 100,
    HOLD_MS = 200,
    NAME_SIZE = 32,
};

/* A player's own socket, or a host's. */
struct link {
    int descriptor; /* -1 once the server has cut it. */
    struct player *players;
    int player_count;
    int awaited;  /* Replies and commits. Other frames are read and not looked at... */
    bool watches; /* ...unless it is the one in its room that checks the poses. */
    struct buffer input;
    char instance[NAME_SIZE]; /* In the last inventory that it heard. */
};

enum errand { ERRAND_NONE, ERRAND_JOIN, ERRAND_DROP, ERRAND_PICK_UP, ERRAND_HOLD };

struct player {
    struct link *link;
    int number;
    char id[NAME_SIZE], instance[NAME_SIZE];
    char dropped[NAME_SIZE]; /* The object, or "" while they carry it. */
    struct vec3 middle;      /* Of their plot. */

    enum errand errand;
    int errands;
    double errand_ms;
    bool errand_counts, holding;

    int moves, moves_heard;
    double move_ms[LAP_MOVES]; /* When each of the last lap's was due, or 0 if it does not count. */
};

struct dialect {
    const char *name;
    int players_per_link;
    bool compact;
    void (*connect)(struct link *link); /* NULL if to join is to connect. */
    void (*join)(struct link *link);
    /* For each of its players, at player_pos(). */
    void (*move)(struct link *link);
    void (*run_errand)(struct player *player);
    void (*hear)(struct link *link, const char *frame, size_t size);
};

extern const struct dialect json_dialect, json_host_dialect, compact_dialect, compact_host_dialect,
    colyseus_dialect;

extern struct settings {
    const struct dialect *dialect;
    VEC(int) ports; /* Each connection takes the next. */
    int room_players;
    const char *layout, *token_secret;
} settings;

/* main.c */
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);
double now_ms(void);
double server_cpu_ms(void);
bool command_waits(void);

/* play.c */
typedef VEC(double) samples;

struct score {
    double elapsed_ms, server_cpu_ms, own_cpu_ms;
    int64_t moves, delivered, delivered_exactly, succeeded, refused, cut, bytes;
    int64_t pose_messages, poses;
    double farthest_pose_m;
    double behind_ms; /* The most by which the generator itself began a millisecond late. */
    samples reply_ms, lateness_ms;
};

enum pastime {
    PASTIME_WALK,  /* Moving at 10 Hz, and dropping or picking up once a lap. */
    PASTIME_HOLD,  /* The same, but every other player holds a winch instead. */
    PASTIME_TRADE, /* Standing, and dropping or picking up as fast as replies come. */
    PASTIME_STAND,
    PASTIME_STROLL, /* Walking laps, and nothing else. */
    PASTIME_ROAM,   /* Walking east and west across several plots, and nothing else. */
    PASTIME_PROBE,  /* Standing, and dropping or picking up at 10 Hz. */
};

extern struct score score;
extern int player_count;
extern int64_t errands_done; /* Drops and pick-ups, in or out of a measured window. */

void play_join(int total);
/* They connect, and then all join at the same moment. Each join is a sample of `reply_ms`. */
void play_rush(int total);
/* The window ends early if another command comes. */
void play(enum pastime pastime, double window_ms);
struct player *player_numbered(long number);
struct vec3 player_pos(const struct player *player);
struct vec3 player_look(const struct player *player);

void heard_seat(struct player *player, struct vec3 middle);
void heard_reply(struct player *player, bool ok);
void heard_cut(struct link *link);
void heard_commit(struct player *player);
/* False if nobody's lap passes through that point. */
bool heard_pose(struct link *link, double x, double z);
/* The server has dealt with this many of the player's moves. */
void heard_moves(struct player *player, int count);

/* latch.c */
/* Takes the JSON of one message, or of a frame of them. */
void latch_hear(struct link *link, const char *text, size_t size);

/* compact.c */
void compact_move(struct link *link);
void compact_hear(struct link *link, const char *frame, size_t size);

/* link.c */
int connect_to_server(void);
void send_all(int descriptor, const void *bytes, size_t size);
void link_open(struct link *link, const char *path);
void link_send(struct link *link, bool binary, const void *bytes, size_t size);
/* Hands what has come on any link to the dialect. Returns whether anything had. */
bool links_listen(int timeout_ms);

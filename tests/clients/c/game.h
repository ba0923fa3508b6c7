/* A game with no network, for tests and the fuzzer. A script plays the server and the player.
 * At every event the game reads all that it can reach, and aborts if latch.h has not kept its word.
 *
 * Each line of a script is one of:
 *   {...}   messages, with commas between, as a text frame    t...  a text frame as it stands
 *   +{...}  a message as a compact record                     b...  a binary frame; %0a is a byte
 *   !name   a call of the library, from the table in game.c   ?name the same, from the next event
 *   @id     later calls are for that player of a host         .     a second passes
 *   ~       the socket is lost                                ;     a comment
 * A # in a message is the id of the oldest request on this socket that no # has yet stood for.
 * A script that begins with @ is a host's. */
#pragma once

#include <latch.h>

enum { GAME_TEXT_SIZE = 1 << 16, GAME_IDS_MAX = 256 };

struct game {
    /* These may be set before it starts. */
    struct latch_options options;
    long failing_allocation; /* Counted from 1. */
    bool keeps_failing;

    struct latch_client *client;
    int64_t now_ms;
    char player[LATCH_ID_SIZE];
    const struct call *deferred;
    bool socket_open, in_step, lights_on;
    long sockets, allocations, blocks;
    long requests, answers, enters, exits;
    enum latch_status status;
    int64_t ids[GAME_IDS_MAX];
    size_t ids_sent, ids_answered;

    /* Each is cut once it is full, and the test may empty it. */
    char sent[GAME_TEXT_SIZE]; /* Frames, a line each. A binary one is in hex. */
    char log[GAME_TEXT_SIZE];  /* Of statuses, refusals and phases. */
};

/* False if memory ran out. */
bool game_start(struct game *game);
void game_play(struct game *game, const char *script, size_t size);
void game_tick(struct game *game, int64_t elapsed_ms);
/* Checks that all that began has ended, and that all memory is back. */
void game_stop(struct game *game);
/* All three. */
void game_run(struct game *game, const char *script, size_t size);

/* The caller frees it. */
char *read_whole_file(const char *path);

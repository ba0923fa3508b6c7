/* The real app, world, store and encoder on a fake clock, for callgrind to count: see cost.mjs. */
#pragma once

#include "app/runtime.h"
#include "base/text.h"

#include <stdio.h>

enum { TICK_MS = 100 };

struct actor {
    struct client client;
    char id[16];
    char instance[GENERATED_ID_SIZE]; /* The first that they carry. */
    char dropped[GENERATED_ID_SIZE];  /* The object that they last dropped. */
    struct vec3 middle;               /* Where they joined. */
};

extern const struct client_calls actor_calls;
extern struct app *app;
extern int ticks, menus; /* How many have been heard. */
extern bool encoding;    /* Turning it off shortens what is not measured. */

void require(bool done, const char *otherwise);
void start_app(const char *pack_path, const char *folder);
/* A refusal ends the program. */
void submit(struct actor *actor, struct command command);
/* A host's request, and settle(). The actions are JSON, with single quotes for double ones. */
PRINTF_LIKE(2) void act(struct actor *actor, const char *format, ...);
/* Runs until all is saved and nothing is due. */
void settle(void);
void pass_ms(int64_t ms);
/* Each call leaves two dumps of callgrind's counts, of which the second is for `counted` alone. */
void measure(void (*counted)(void));

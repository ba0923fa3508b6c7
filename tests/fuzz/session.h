/* A new app, world and store for each input, on a fake clock. It aborts if the store refuses a
 * change, a request is not answered exactly once, a line of output is malformed or too long for a
 * frame, or the audit fails. */
#pragma once

#include "protocol/decode.h"

enum speaker { SPEAKER_ADA, SPEAKER_BOB, SPEAKER_HOST, SPEAKER_COUNT };

/* False, with no session, if the pack does not compile. It is borrowed until the session ends. */
bool session_begin(const cJSON *pack);
void session_end(void);
/* Stops without warning, and starts on what was saved. */
void session_restart(void);

/* Decodes a message as the game port does, and runs it if it is sound. */
void session_say(enum speaker speaker, const cJSON *message);
void session_wait(int64_t ms);

/* The last message of that type that anyone heard, or NULL. It lasts until the session ends. */
const cJSON *session_heard(const char *type);
/* The id of the object that a player was last heard to be, or NULL. */
const char *session_body_of(const char *player);

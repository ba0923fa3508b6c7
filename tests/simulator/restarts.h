/* Clocks that jump, and what a restart must leave as it was. */
#pragma once

#include <stdint.h>

/* The system's clock goes wrong, either way, or is put right. */
void restarts_set_clock(void);
/* A player gets an effect that lasts, and the server starts again with its clock an hour back. */
void restarts_set_back_under_effect(void);
/* A guest leaves, and the server starts again with its clock 40 days ahead. */
void restarts_set_ahead_of_guest(void);
/* Both of those, and then waits for the guest to be erased. Chance alone may miss all three. */
void restarts_try_the_rare(void);

/* The server is stopping, with nothing left to do: all who are in a room now must stay in one. */
void restarts_note_places(void);
/* It has just started, after so long, and with its clock so much further ahead of the true time. */
void restarts_check(int64_t down_ms, int64_t jump_ms);
void restarts_clear(void);

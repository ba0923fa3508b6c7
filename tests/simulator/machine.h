/* The real app and store, on a clock, threads and a disk that the simulator works by hand. */
#pragma once

#include "app/app.h"
#include "editing/edit.h"

/* How long the app keeps a receipt, and a guest who stays away. */
enum { RECEIPT_MS = 120000, GUEST_MS = 8000 };
enum { TICK_MS = 100 };

/* Starts on an empty database. `first_pack` is JSON, and is kept. */
void machine_open(const char *first_pack);
/* Shuts down, checks the disk, and deletes it. */
void machine_close(void);

struct app *machine_app(void);
struct content_queue *machine_content_queue(void);
/* The true time, which never jumps, and which the app cannot see. */
int64_t machine_now_ms(void);
/* When, by that, the app was last started, or NEVER_MS once it has stopped its timers. */
int64_t machine_running_since_ms(void);
/* Sets the system's clock so far ahead of the true time. The app's follows at its next start. */
void machine_set_clock(int64_t error_ms);
int64_t machine_clock_error_ms(void);

/* Turns the loop until it would sleep. */
void machine_turn(void);
/* Whether nothing is due: all that the next command seems to do is then its own doing. */
bool machine_is_calm(void);
/* Whether nothing waits to be saved or loaded. */
bool machine_is_settled(void);
void machine_pass_ms(int64_t ms);
void machine_sleep_until_woken(void);
/* Each takes one task half a step on: its work is done, or the loop hears that it was. */
void machine_run_store(void);
void machine_run_worker(void);
/* Runs both until nothing is left to do. */
void machine_settle(void);

/* A client is being told something, which its transport would hold behind app_pending_round().
 * Fails if the gate opens before the disk has all that is known now. */
void machine_note_output(void);

/* Each ends with a new app, on a disk that has been checked against the model. */
void machine_cut_power(void);
void machine_restart(void);

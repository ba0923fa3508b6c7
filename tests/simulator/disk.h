/* The real store, on a disk that forgets what was not synced when the power goes. */
#pragma once

#include "app/app.h"
#include "store/store.h"

void disk_create(void);
void disk_destroy(void);
struct store *disk_store(void);
const struct store_options *disk_options(void);

/* The power goes within the next few writes. */
void disk_fail_soon(void);
/* It goes now, if it has not, and comes back. The store is opened again. */
void disk_cut_power(void);

/* Each batch carries its number, which tells afterwards whether a commit in doubt held. */
void disk_mark(struct app *app, uint64_t batch);
bool disk_is_mark(const struct record *record);
bool disk_has_mark(uint64_t batch);

/* Something is being saved in the store of this address, which may be NULL. */
void disk_note_store(const char *address);
/* Fails unless what loads is exactly what the model has, and the store's own audit is clean. */
void disk_check(void);
/* A start moves saved deadlines to suit the clock and the downtime. The model takes them as they
 * now are: restarts.c and properties/clocks.c judge them by what then happens. */
void disk_accept_deadlines(void);

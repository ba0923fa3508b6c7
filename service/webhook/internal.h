/* What the files of webhook/ share. A batch is read, its extent is saved, it is sent until it is
 * taken, and then the cursor moves past it. */
#pragma once

#include "base/heap.h"
#include "base/log.h"
#include "base/text.h"
#include "webhook/batch.h"
#include "webhook/webhook.h"

struct webhook {
    struct webhook_options options;
    struct webhook_status status; /* Its backlog and its missed events are filled in on demand. */
    struct app *app;
    struct observer observer;
    uv_timer_t timer;
    int64_t wake_ms;

    bool acquiring; /* Its lease is being asked for, or its place loaded. */
    int64_t acquire_ms, history_version;

    /* As in its record. */
    struct {
        char *cursor;
        int batch_events;
        enum feed_gap gap;
        int64_t missed_events, missed_ms;
    } place;
    int64_t save_ms; /* When to save a cursor that has only passed over events, or NEVER_MS. */

    struct batch batch;
    uint64_t batch_round;  /* It is not sent until this is saved. */
    bool outdated;         /* The batch, or the read that is out, may name an erased player. */
    struct batch replaced; /* The outdated one, while its events are read again. */

    /* One query is out at a time, so that a count and a read cannot cross. */
    struct query_task query_task;
    bool querying, stopped;
    bool unread; /* The feed may have more than has been read. */
    int64_t read_ms;

    /* What lies beyond the batch, as far as it has been counted. */
    struct {
        char *counted_through;
        int64_t events, pruned;
        int64_t count_ms, warn_ms;
    } beyond;

    struct http_client *client;
    bool calling;
};

/* ---- place.c ---- */
/* Loads the place, or saves a first one. */
bool place_open(struct webhook *webhook, struct store *store,
                const struct store_options *store_options, char *error, size_t error_size);
/* Makes this node the sender, from the saved place, if no other node is. */
void place_try_taking_over(struct webhook *webhook);
void place_begin_sending(struct webhook *webhook);
void place_move(struct webhook *webhook, const char *cursor);
void place_save(struct webhook *webhook);

/* ---- reading.c ---- */
void reading_next_batch(struct webhook *webhook);
/* Drops any batch, so that its events are read again. */
void reading_begin_again(struct webhook *webhook);
/* While there is a batch: counts the events that wait behind it, and those that were pruned. */
void reading_count(struct webhook *webhook);

/* ---- sending.c ---- */
void sending_attempt(struct webhook *webhook);
/* Logs why, and sets when to try again. `asked_ms` is the receiver's Retry-After, or 0. */
void sending_failed(struct webhook *webhook, const char *why, int64_t asked_ms);
/* How long to wait after so many failures in a row. `chance` is random, from 0 to 1. */
int64_t sending_wait_ms(int64_t failures, int64_t asked_ms, double chance);

/* Posts the event feed to one address: in order, a batch at a time, and each batch until it is
 * taken. It follows the feed as any reader does, so it sends only what is saved, and a receiver
 * that is down costs the memory of one batch.
 *
 * Its place is a record in the store. In a cluster only the holder of its lease sends, and another
 * node takes over from that place. */
#pragma once

#include "app/cluster.h"
#include "base/http_client.h"
#include "store/store.h"
#include "webhook/signature.h"

struct webhook;

/* The strings are borrowed until webhook_free(). */
struct webhook_options {
    const char *url;            /* One that http_url_origin() takes. */
    struct webhook_key keys[2]; /* The present one, and perhaps the one before. */
    unsigned types;             /* Of enum feed_type. */
    const char *player, *room;  /* Each may be NULL. */
    bool from_oldest;           /* If it has no saved place. Otherwise it starts at the end. */
    int batch_events;
    int64_t timeout_ms;
};

struct webhook_status {
    bool sending; /* This node is the one that sends. If not, only `origin` means anything. */
    char origin[HTTP_ORIGIN_SIZE]; /* All of its address that may be shown. */
    int64_t backlog_events;        /* Up to a second behind. */
    int64_t oldest_ms;             /* When the first of them happened, or 0. */
    int64_t missed_events;         /* Pruned before they were read, in any run. */
    int64_t missed_ms;             /* When that last happened, or 0. */

    /* Of this run. */
    int64_t delivered_events, delivered_ms;
    int64_t failures, failures_in_a_row, failed_ms, retry_ms;
    char error[HTTP_ERROR_SIZE]; /* Of the last failure. */
};

/* Loads its place, or saves a first one. Call it before the app takes the store, so that a new
 * webhook misses nothing of this run. NULL, with a sentence in `error`, if the store fails. */
struct webhook *webhook_open(const struct webhook_options *options, struct store *store,
                             const struct store_options *store_options, char *error,
                             size_t error_size);
void webhook_start(struct webhook *webhook, uv_loop_t *uv, struct app *app);
/* At once, and before the app winds down. A batch that is out is sent again by the next run. */
void webhook_stop(struct webhook *webhook);
/* Once the loop has ended. It takes NULL. */
void webhook_free(struct webhook *webhook);

const struct webhook_options *webhook_options(const struct webhook *webhook);
struct webhook_status webhook_status(const struct webhook *webhook);

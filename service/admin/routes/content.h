/* What reading and editing content share. */
#pragma once

#include "admin/http/server.h"

/* Safe on any thread. */
void content_etag(const struct catalogue *catalogue, char etag[ETAG_SIZE]);
void content_rules_etag(const struct catalogue *catalogue, char etag[ETAG_SIZE]);
/* False, having set `refusal`. */
bool content_refuse_missing(const struct request *request, struct refusal *refusal);

/* Runs `work` on a worker, where it may write the request's reply and state; then, on the loop,
 * `then`. Refuses the request if too much is waiting. */
void content_read(struct request *request,
                  void (*work)(struct request *request, const struct catalogue *catalogue),
                  request_step *then);
void content_reply_busy(struct request *request);

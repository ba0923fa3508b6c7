/* Answering a request: add headers and write the body, and then make one call that answers. */
#pragma once

#include "admin/http/request.h"

void reply_header(struct request *request, const char *name, const char *value);
/* Sets the ETag, and answers 304 if the client has that already. */
bool reply_if_unchanged(struct request *request, const char *etag);
/* A success also puts its receipt and its line of the admin log in the round that is filling: so
 * answer from the callback that made the change. */
void reply_with(struct request *request, unsigned status);
void reply_ok(struct request *request);
/* Returns false, for `return reply_error(...)`. */
PRINTF_LIKE(3)
bool reply_error(struct request *request, enum reason reason, const char *format, ...);
/* `problems` may be NULL. */
void reply_refusal(struct request *request, const struct refusal *refusal,
                   const struct problems *problems);
/* For a refusal with more to say: between these, write `errors` and any other members. */
void reply_refusal_begin(struct request *request, const struct refusal *refusal);
void reply_refusal_end(struct request *request, const struct refusal *refusal);

/* A page: between these, write its entries. */
void reply_page_begin(struct request *request);
void reply_page_end(struct request *request, const char *next);

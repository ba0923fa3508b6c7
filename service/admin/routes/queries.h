/* Routes that the database answers. */
#pragma once

#include "admin/http/request.h"

/* Fills request->query_task.query from the path and the parameters. False, having refused the
 * request, if they are malformed. */
bool query_from_request(struct request *request, enum query_kind kind);
/* Asks request->query_task.query. A refusal answers the request, and `then` follows otherwise. */
void query_ask(struct request *request, request_step *then);
/* Answers the request with the JSON of its query's answer. */
void query_reply(struct request *request);
/* Fetches the revision that the path names into request->query_task.answer, and goes on to `then`.
 */
void query_revision(struct request *request, request_step *then);

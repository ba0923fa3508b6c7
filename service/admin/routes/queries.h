/* Routes that the database answers. */
#pragma once

#include "admin/http/request.h"

/* Fills request->query_task.query from the path and the parameters. False, having refused the
 * request, if they are malformed. */
bool query_from_request(struct request *request, enum query_kind kind);
/* Makes the query's answer the reply's body. */
void query_take_answer(struct request *request);
/* Fetches the revision that the path names into request->query_task.answer, and goes on to `then`.
 */
void query_revision(struct request *request, request_step *then);

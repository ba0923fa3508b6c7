/* Who is asking, and whether they may. */
#pragma once

#include "admin/http/request.h"

#define SESSION_COOKIE "latch_session"

/* Sets request->caller. False, having refused the request, unless it may take its route. */
bool authorize_request(struct request *request);

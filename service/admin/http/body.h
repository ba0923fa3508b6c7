/* A request's body, within the limits on the memory that all bodies may take together. */
#pragma once

#include "admin/http/request.h"

/* These two return false having refused the request. */
bool body_add(struct request *request, const char *bytes, size_t size);
/* Sets request->json, and holds it to the route's schema. */
bool body_parse(struct request *request);
/* Frees both forms of it. */
void body_drop(struct request *request);

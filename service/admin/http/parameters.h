/* Typed parameters of the query string. */
#pragma once

#include "admin/http/request.h"

/* These two refuse the request, and return false, if the parameter is there and malformed. */
bool parameter_flag(struct request *request, const char *name, bool *flag);
bool parameter_integer(struct request *request, const char *name, int64_t least, int64_t most,
                       int64_t *integer);

/* Limits on guessing at passwords, keys and the setup link. */
#pragma once

#include "admin/http/request.h"

/* False, having refused the request, if there have been too many wrong guesses. `name` is the
 * account that is aimed at, or NULL. */
bool guess_limits_allow(struct request *request, const char *name);
/* Follows guess_limits_allow(), and returns `right`. */
bool guess_limits_record(struct request *request, const char *name, bool right);

/* Who holds a bearer key. From an address that has guessed too often, a key that could be a guess
 * is nobody's, right or wrong, and a route that needs a caller is refused. */
struct caller guess_limits_check_key(struct request *request, const char *key);

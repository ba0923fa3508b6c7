/* The names by which browsers reach the service. */
#pragma once

#include "admin/http/server.h"

enum { ORIGIN_SIZE = 280 };

bool origin_check_options(const struct admin_options *options, char *error, size_t error_size);
/* The public URL, with no '/' at its end. False if there is none. */
bool origin_public(const struct admin *admin, char origin[ORIGIN_SIZE]);

/* Whether the Host header is a name of ours, and not one that a stranger has pointed here. */
bool origin_host_known(const struct request *request);
/* Whether the request comes from a page of ours, or from no page at all. */
bool origin_is_own(const struct request *request);
/* Whether the browser speaks TLS, to a proxy in front of us. */
bool origin_secure(const struct request *request);
/* Where this request's browser finds the game port. */
const char *origin_game_url(struct request *request);

/* Headers that may come in several lines, of which libmicrohttpd's lookup gives only the first. */
#pragma once

#include "admin/http/request.h"
#include "auth/address.h"

/* Each value that the request gives for this cookie, whatever the other cookies look like. */
text_list header_cookies(struct request *request, const char *name);
/* What to count the client as in a limit by address. It sees through the trusted proxies. */
void header_client_address(struct request *request, char key[ADDRESS_KEY_SIZE]);

/* ADDR:PORT, as typed. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

enum { HOST_SIZE = 256, ENDPOINT_TEXT_SIZE = HOST_SIZE + 8 };

struct endpoint {
    char host[HOST_SIZE]; /* An address, without brackets, or a name. */
    int port;
};

bool endpoint_parse(const char *text, struct endpoint *endpoint);
void endpoint_format(const struct endpoint *endpoint, char text[ENDPOINT_TEXT_SIZE]);
/* Prefers IPv4 for a name that has both. Prints an error if it has neither. */
bool endpoint_resolve(const struct endpoint *endpoint, struct sockaddr_storage *address);
/* Where a client on this machine reaches a server that listens there: loopback for 0.0.0.0 or ::.
 */
struct endpoint endpoint_reachable(const struct endpoint *endpoint);

/* Listening sockets. The libraries that serve them would not say why they could not listen. */
#pragma once

#include <netinet/in.h>
#include <stddef.h>

/* A socket that does not block, and the port that it got; or -1, with a sentence in `error`.
 * `name` is what the port and its flag are called. */
int listen_at(const struct sockaddr *address, const char *name, int *port, char *error,
              size_t error_size);

enum { LISTEN_HOST_SIZE = INET6_ADDRSTRLEN + 2 };

/* As in a URL. */
void listen_host(const struct sockaddr *address, char host[LISTEN_HOST_SIZE]);
int listen_port(const struct sockaddr *address);

/* Who is at the other end of a connection, for limits by address, also behind a proxy. */
#pragma once

#include "base/vec.h"

#include <netinet/in.h>

/* IPv6, with IPv4 in its mapped form. */
struct address {
    unsigned char bytes[16];
};

struct address address_of(const struct sockaddr *socket_address);

enum { ADDRESS_KEY_SIZE = INET6_ADDRSTRLEN + 3 };

/* What to count it as: an IPv4 address, or an IPv6 /64, since one household has all of that. */
void address_key(struct address address, char key[ADDRESS_KEY_SIZE]);

/* Empty when zeroed. */
struct proxies {
    VEC(struct address_range {
        struct address start;
        int bits;
    }) ranges;
};

/* Reads addresses and CIDR ranges with commas between, or NULL. False if one is malformed. */
bool proxies_parse(struct proxies *proxies, const char *list);
bool proxies_trust(const struct proxies *proxies, struct address address);
/* The client behind `peer`: the last address in X-Forwarded-For, which may be NULL, that a trusted
 * proxy vouches for. Whatever stands before that is the client's own word. */
struct address proxies_client(const struct proxies *proxies, struct address peer,
                              const char *forwarded_for);
void proxies_free(struct proxies *proxies);

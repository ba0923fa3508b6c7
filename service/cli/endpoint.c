/* ADDR:PORT, as typed. */
#include "cli/cli.h"

#include <netdb.h>

bool endpoint_parse(const char *text, struct endpoint *endpoint) {
    const char *colon = strrchr(text, ':');
    if (!colon) return false;
    const char *port = colon + 1;
    size_t digits = strspn(port, "0123456789"), size = (size_t)(colon - text);
    if (!digits || digits > 5 || port[digits]) return false;

    bool bracketed = size >= 2 && text[0] == '[' && text[size - 1] == ']';
    if (bracketed) text++, size -= 2;
    if (!size || size >= HOST_SIZE || strcspn(text, bracketed ? "[]/ " : "[]/ :") < size)
        return false;
    text_format(endpoint->host, sizeof endpoint->host, "%.*s", (int)size, text);
    endpoint->port = atoi(port);
    return endpoint->port <= UINT16_MAX;
}

void endpoint_format(const char *host, int port, char text[ENDPOINT_TEXT_SIZE]) {
    text_format(text, ENDPOINT_TEXT_SIZE, strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);
}

bool endpoint_resolve(const struct endpoint *endpoint, struct sockaddr_storage *address) {
    char port[8];
    text_format(port, sizeof port, "%d", endpoint->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int status = getaddrinfo(endpoint->host, port, &hints, &found);
    if (status)
        return cli_error("Cannot find the address %s: %s.", endpoint->host, gai_strerror(status));

    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next) chosen = chosen->ai_next;
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

struct endpoint endpoint_reachable(const struct endpoint *endpoint) {
    struct endpoint reachable = *endpoint;
    if (text_equal(endpoint->host, "0.0.0.0")) text_copy(reachable.host, HOST_SIZE, "127.0.0.1");
    if (text_equal(endpoint->host, "::")) text_copy(reachable.host, HOST_SIZE, "::1");
    return reachable;
}

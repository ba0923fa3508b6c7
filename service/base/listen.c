#include "base/listen.h"

#include "base/text.h"

#include <errno.h>
#include <netdb.h>
#include <unistd.h>

static socklen_t size_of(const struct sockaddr *address) {
    return address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6)
                                          : sizeof(struct sockaddr_in);
}

int listen_port(const struct sockaddr *address) {
    const void *any = address;
    return ntohs(address->sa_family == AF_INET6 ? ((const struct sockaddr_in6 *)any)->sin6_port
                                                : ((const struct sockaddr_in *)any)->sin_port);
}

void listen_host(const struct sockaddr *address, char host[LISTEN_HOST_SIZE]) {
    char digits[INET6_ADDRSTRLEN] = "";
    getnameinfo(address, size_of(address), digits, sizeof digits, NULL, 0, NI_NUMERICHOST);
    text_format(host, LISTEN_HOST_SIZE, address->sa_family == AF_INET6 ? "[%s]" : "%s", digits);
}

int listen_at(const struct sockaddr *address, const char *name, int *port, char *error,
              size_t error_size) {
    socklen_t size = size_of(address);
    struct sockaddr_storage bound;
    memcpy(&bound, address, size);
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&bound, &size) == 0) {
        *port = listen_port((struct sockaddr *)&bound);
        return listener;
    }

    int cause = errno;
    if (listener >= 0) close(listener);
    char host[LISTEN_HOST_SIZE], advice[80] = "";
    listen_host(address, host);
    if (cause == EADDRINUSE)
        text_format(advice, sizeof advice, " Stop what holds it, or choose another with --%s.",
                    name);
    text_format(error, error_size, "The %s port cannot listen on %s:%d: %s.%s", name, host,
                listen_port(address), strerror(cause), advice);
    return -1;
}

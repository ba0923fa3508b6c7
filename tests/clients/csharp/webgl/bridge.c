/* Stands where Unity's linker would, between WebGLSocket.cs and LatchSocket.jslib. Preloaded into
 * Mono, it passes each call to the test's browser, over the loopback port in BRIDGE_PORT.
 *
 * A call is the line "NAME NUMBER SIZE\n", and then SIZE bytes if it has a buffer. The answer is a
 * native int, and then the buffer as the call left it. SIZE is -1 for none. */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static FILE *to_browser, *from_browser;

static void connect_to_browser(void) {
    const char *port = getenv("BRIDGE_PORT");
    int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    if (!port || fd < 0) abort();
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (connect(fd, (struct sockaddr *)&address, sizeof address) ||
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on))
        abort();
    to_browser = fdopen(fd, "w");
    from_browser = fdopen(fd, "r");
}

static int call(const char *name, int number, unsigned char *buffer, int size) {
    if (!to_browser) connect_to_browser();
    size_t count = size < 0 ? 0 : (size_t)size;
    int result;
    if (fprintf(to_browser, "%s %d %d\n", name, number, size) < 0 ||
        (count && fwrite(buffer, count, 1, to_browser) != 1) || fflush(to_browser) ||
        fread(&result, sizeof result, 1, from_browser) != 1 ||
        (count && fread(buffer, count, 1, from_browser) != 1))
        abort();
    return result;
}

#define WITH_NUMBER(name)                                                                          \
    int name(int number);                                                                          \
    int name(int number) {                                                                         \
        return call(#name, number, NULL, -1);                                                      \
    }
#define WITH_BUFFER(name)                                                                          \
    int name(int number, unsigned char *buffer, int size);                                         \
    int name(int number, unsigned char *buffer, int size) {                                        \
        return call(#name, number, buffer, size);                                                  \
    }

WITH_BUFFER(LatchSocketOpen)
WITH_NUMBER(LatchSocketFailure)
WITH_BUFFER(LatchSocketSendText)
WITH_BUFFER(LatchSocketSendBinary)
WITH_NUMBER(LatchSocketNextSize)
WITH_BUFFER(LatchSocketTake)
WITH_NUMBER(LatchSocketClose)

#include "auth/address.h"

#include <arpa/inet.h>
#include <string.h>

enum { IPV4_START = 12, ADDRESS_BITS = 128, ENTRY_SIZE = 64 };

static const struct address_range all_ipv4 = {{{[10] = 0xFF, [11] = 0xFF}}, IPV4_START * 8};

static bool in_range(const struct address_range *range, struct address address) {
    int whole = range->bits / 8, rest = range->bits % 8;
    return memcmp(range->start.bytes, address.bytes, (size_t)whole) == 0 &&
           (!rest || (range->start.bytes[whole] ^ address.bytes[whole]) >> (8 - rest) == 0);
}

struct address address_of(const struct sockaddr *socket_address) {
    struct address address = all_ipv4.start;
    const void *any = socket_address;
    if (socket_address->sa_family == AF_INET6)
        memcpy(address.bytes, &((const struct sockaddr_in6 *)any)->sin6_addr, 16);
    else
        memcpy(address.bytes + IPV4_START, &((const struct sockaddr_in *)any)->sin_addr, 4);
    return address;
}

void address_key(struct address address, char key[ADDRESS_KEY_SIZE]) {
    if (in_range(&all_ipv4, address)) {
        inet_ntop(AF_INET, address.bytes + IPV4_START, key, INET6_ADDRSTRLEN);
        return;
    }
    memset(address.bytes + 8, 0, 8);
    inet_ntop(AF_INET6, address.bytes, key, INET6_ADDRSTRLEN);
    memcpy(key + strlen(key), "/64", sizeof "/64");
}

static bool parse_address(const char *text, struct address *address) {
    *address = all_ipv4.start;
    return inet_pton(AF_INET, text, address->bytes + IPV4_START) == 1 ||
           inet_pton(AF_INET6, text, address->bytes) == 1;
}

/* Copies one entry of a list without the spaces around it; "" if it is too long. */
static void copy_entry(char entry[ENTRY_SIZE], const char *start, const char *end) {
    while (start < end && *start == ' ') start++;
    while (start < end && end[-1] == ' ') end--;
    size_t size = end - start < ENTRY_SIZE ? (size_t)(end - start) : 0;
    memcpy(entry, start, size);
    entry[size] = '\0';
}

static bool parse_range(char *entry, struct address_range *range) {
    char *slash = strchr(entry, '/'), *end;
    if (slash) *slash = '\0';
    range->bits = ADDRESS_BITS;
    if (!parse_address(entry, &range->start)) return false;
    if (!slash) return true;
    int implied = strchr(entry, ':') ? 0 : all_ipv4.bits;
    long bits = strtol(slash + 1, &end, 10);
    if (end == slash + 1 || *end || bits < 0 || bits > ADDRESS_BITS - implied) return false;
    range->bits = implied + (int)bits;
    return true;
}

bool proxies_parse(struct proxies *proxies, const char *list) {
    while (list && *list) {
        const char *end = list + strcspn(list, ",");
        char entry[ENTRY_SIZE];
        struct address_range range;
        copy_entry(entry, list, end);
        if (!parse_range(entry, &range)) return false;
        VEC_PUSH(proxies->ranges, range);
        list = *end ? end + 1 : end;
    }
    return true;
}

bool proxies_trust(const struct proxies *proxies, struct address address) {
    EACH(const struct address_range, range, proxies->ranges)
        if (in_range(range, address)) return true;
    return false;
}

/* Some proxies add the port: 192.0.2.1:5000, [2001:db8::1]:5000. */
static bool parse_forwarded(char *entry, struct address *address) {
    if (parse_address(entry, address)) return true;
    bool bracketed = *entry == '[';
    entry[strcspn(entry, bracketed ? "]" : ":")] = '\0';
    return parse_address(entry + bracketed, address);
}

struct address proxies_client(const struct proxies *proxies, struct address peer,
                              const char *forwarded_for) {
    const char *end = forwarded_for ? strchr(forwarded_for, '\0') : NULL;
    while (end && proxies_trust(proxies, peer)) {
        const char *comma = memrchr(forwarded_for, ',', (size_t)(end - forwarded_for));
        char entry[ENTRY_SIZE];
        struct address before;
        copy_entry(entry, comma ? comma + 1 : forwarded_for, end);
        if (!parse_forwarded(entry, &before)) break;
        peer = before;
        end = comma;
    }
    return peer;
}

void proxies_free(struct proxies *proxies) {
    VEC_FREE(proxies->ranges);
}

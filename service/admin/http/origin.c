/* The names by which browsers reach the service. */
#include "admin/http/server.h"
#include "base/text.h"

#include <strings.h>

/* What is checked here ends up in a Content-Security-Policy, so it must hold nothing else. */
#define AUTHORITY_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:[]"
enum { AUTHORITY_BYTES_MAX = 260 };

/* What follows `scheme`, with or without an s, and "://"; or NULL. */
static const char *after_scheme(const char *url, const char *scheme) {
    if (!url || !text_starts_with(url, scheme)) return NULL;
    url += strlen(scheme);
    url += *url == 's';
    return text_starts_with(url, "://") ? url + 3 : NULL;
}

/* What follows a well-formed host and port; or NULL. */
static const char *after_authority(const char *text) {
    size_t size = text ? strspn(text, AUTHORITY_BYTES) : 0;
    return size > 0 && size <= AUTHORITY_BYTES_MAX ? text + size : NULL;
}

/* Of a host, without its port. */
static size_t name_size(const char *authority) {
    const char *bracket = *authority == '[' ? strchr(authority, ']') : NULL;
    return bracket ? (size_t)(bracket + 1 - authority) : strcspn(authority, ":/");
}

const char *origin_options_problem(const struct admin_options *options) {
    const char *rest = after_authority(after_scheme(options->public_url, "http"));
    if (options->public_url && !text_equal(rest, "") && !text_equal(rest, "/"))
        return "The public URL must be like https://latch.example.com, with no path.";
    rest = after_authority(after_scheme(options->game_url, "ws"));
    if (options->game_url && (!rest || rest[strspn(rest, AUTHORITY_BYTES "/")]))
        return "The game URL must be like wss://latch.example.com/game.";
    return NULL;
}

bool origin_public(const struct admin *admin, char origin[ORIGIN_SIZE]) {
    const char *url = admin->options.public_url;
    if (!url) return false;
    const char *end = after_authority(after_scheme(url, "http"));
    text_format(origin, ORIGIN_SIZE, "%.*s", (int)(end - url), url);
    return true;
}

/* NULL if it is missing or malformed. */
static const char *host_of(const struct request *request) {
    const char *host = request_header(request, "Host");
    return text_equal(after_authority(host), "") ? host : NULL;
}

static bool is_public_host(const struct admin *admin, const char *host) {
    const char *ours = after_scheme(admin->options.public_url, "http");
    return host && ours && name_size(host) == name_size(ours) &&
           strncasecmp(host, ours, name_size(host)) == 0;
}

bool origin_host_known(const struct request *request) {
    const char *host = host_of(request);
    if (!host) return !request_header(request, "Host"); /* No browser leaves it out. */
    char name[AUTHORITY_BYTES_MAX + 1];
    text_copy(name, name_size(host) + 1, host);
    struct in_addr ipv4;
    return *name == '[' || uv_inet_pton(AF_INET, name, &ipv4) == 0 ||
           strcasecmp(name, "localhost") == 0 || is_public_host(request->admin, host);
}

bool origin_is_own(const struct request *request) {
    const char *origin = request_header(request, "Origin"), *host = host_of(request);
    if (!origin) return true;
    char ours[ORIGIN_SIZE];
    if (origin_public(request->admin, ours) && strcasecmp(origin, ours) == 0) return true;
    const char *authority = after_scheme(origin, "http");
    return authority && host && strcasecmp(authority, host) == 0;
}

bool origin_secure(const struct request *request) {
    /* Whoever forges this header only gives themselves a cookie and an address that do not work. */
    return text_equal(request_header(request, "X-Forwarded-Proto"), "https") ||
           (is_public_host(request->admin, host_of(request)) &&
            text_starts_with(request->admin->options.public_url, "https:"));
}

const char *origin_game_url(struct request *request) {
    const struct admin_options *options = &request->admin->options;
    if (options->game_url) return options->game_url;
    const char *host = host_of(request);
    if (!host) host = "127.0.0.1";
    if (origin_secure(request)) return arena_format(&request->arena, "wss://%s/game", host);
    return arena_format(&request->arena, "ws://%.*s:%d", (int)name_size(host), host,
                        options->game_port);
}

/* Who is asking, and whether they may. */
#include "admin/http/server.h"
#include "base/text.h"

#include <sodium.h>
#include <strings.h>

static const char *bearer_key(const struct request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0) return NULL;
    header += strlen(scheme);
    return header + strspn(header, " ");
}

/* libmicrohttpd 1.0 stops reading cookies at the first that is not well-formed, and a browser sends
 * those of every program on the host. One may have our name, for a parent domain or a path. */
static struct caller caller_by_cookie(struct request *request) {
    const struct admin *admin = request->admin;
    char *rest = request_header_joined(request, "Cookie", ';');
    for (char *pair; (pair = strsep(&rest, ";"));) {
        pair += strspn(pair, " \t");
        if (!text_starts_with(pair, SESSION_COOKIE "=")) continue;
        char *value = pair + strlen(SESSION_COOKIE "=");
        value += *value == '"';
        value[strcspn(value, "\" \t")] = '\0';
        struct caller caller = access_by_session(&admin->access, value, app_now_ms(admin->app));
        if (caller.kind != CALLER_NOBODY) return caller;
    }
    return (struct caller){0};
}

static bool shows_csrf(const struct request *request) {
    const char *shown = request_header(request, "X-CSRF-Token"), *wanted = request->caller.csrf;
    return shown && strlen(shown) == strlen(wanted) &&
           sodium_memcmp(shown, wanted, strlen(wanted)) == 0;
}

bool authorize_request(struct request *request) {
    const struct route *route = request->route;
    if (route->access == FOR_ANY_HOST) return true;
    const char *key = bearer_key(request);
    const struct caller *caller = &request->caller;
    request->caller = key ? guess_limits_check_key(request, key) : caller_by_cookie(request);
    if (request->reply.status) return false;

    /* A browser adds its cookie to whatever a stranger's page sends here. A key it does not, so
     * those who hold one may call us by any name. */
    bool needs_caller = route->access != FOR_ANYONE, write = !request_is_read(request);
    if (needs_caller && caller->kind == CALLER_NOBODY && !following_is_current(request->admin))
        return reply_out_of_touch(request); /* Another node may have made that key or session. */
    if (needs_caller && caller->kind == CALLER_NOBODY)
        return reply_error(request, REASON_UNAUTHORIZED, "%s",
                           key ? "The key is wrong, or has been revoked."
                               : "Sign in, or send Authorization: Bearer KEY.");
    if (!(key && caller->kind != CALLER_NOBODY) && !origin_host_known(request))
        return reply_error(request, REASON_FORBIDDEN,
                           "Latch does not answer to this host name. To use it, start the server "
                           "with --public-url.");
    if (write && !origin_is_own(request))
        return reply_error(request, REASON_FORBIDDEN,
                           "The request comes from another site's page.");
    if (write && *caller->csrf && !shows_csrf(request)) {
        if (!route->signs_in)
            return reply_error(request, REASON_FORBIDDEN,
                               "A write with the cookie needs the session's X-CSRF-Token.");
        request->caller = (struct caller){0};
    }
    if (needs_caller && !role_includes(caller->role, (enum role)route->access))
        return reply_error(request, REASON_FORBIDDEN, "This needs the %s%s role, and yours is %s.",
                           role_names[route->access],
                           route->access == FOR_LOGIN || route->access == FOR_SUPPORT ? " or admin"
                                                                                      : "",
                           role_names[caller->role]);
    return true;
}

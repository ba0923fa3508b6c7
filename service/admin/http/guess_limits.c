/* Limits on guessing at passwords, keys and the setup link. */
#include "admin/http/server.h"

#include <ctype.h>

/* What to count the client as. It sees through the trusted proxies. */
static const char *client_address(struct request *request) {
    const struct sockaddr *peer =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    const char *forwarded_for = request_header_joined(request, "X-Forwarded-For", ',');
    char *key = arena_alloc(&request->arena, ADDRESS_KEY_SIZE);
    address_key(proxies_client(&request->admin->proxies, address_of(peer), forwarded_for), key);
    return key;
}

/* Every spelling of a name shares one allowance, since each signs in to the same account. */
static const char *name_key(struct request *request, const char *name) {
    char *key = arena_text(&request->arena, name);
    for (char *at = key; at && *at; at++) *at = (char)tolower((unsigned char)*at);
    return key;
}

static bool refuse_guess(struct request *request, int wait_s) {
    reply_header(request, "Retry-After", arena_format(&request->arena, "%d", wait_s));
    return reply_error(request, REASON_RATE_LIMITED,
                       "There have been too many wrong attempts. Try again in %d s.", wait_s);
}

static void log_wrong(struct admin *admin, const char *address) {
    if (log_allowed(&admin->failures_logged, "sign_in_failed", app_now_ms(admin->app)))
        log_line(LOG_WARN, "sign_in_failed", "A wrong secret came from %s.", address);
}

/* Every node keeps the whole count, so that a guesser gains nothing by the balancer, and costs the
 * database nothing. */
static void tell_peers(struct request *request, const char *address, const char *name, bool right) {
    struct message message;
    message_begin(&message, "guess", 0);
    write_text(&message.writer, "address", address);
    write_text(&message.writer, "name", name_key(request, name));
    write_bool(&message.writer, "right", right);
    message_broadcast(request->admin, &message);
}

void guess_limits_take_guess(struct admin *admin, const struct received *message) {
    const char *address = json_text(message->fields, "address", "");
    const char *name = json_text(message->fields, "name", NULL);
    if (json_bool(message->fields, "right", false))
        attempts_forgive(&admin->attempts, address, name);
    else
        attempts_add(&admin->attempts, address, name, app_now_ms(admin->app));
}

bool guess_limits_allow(struct request *request, const char *name) {
    struct admin *admin = request->admin;
    const char *address = client_address(request);
    int wait_s =
        attempts_begin(&admin->attempts, address, name_key(request, name), app_now_ms(admin->app));
    if (wait_s) return refuse_guess(request, wait_s);
    tell_peers(request, address, name, false);
    return true;
}

bool guess_limits_record(struct request *request, const char *name, bool right) {
    const char *address = client_address(request);
    if (right) {
        attempts_forgive(&request->admin->attempts, address, name_key(request, name));
        tell_peers(request, address, name, true);
    } else {
        log_wrong(request->admin, address);
    }
    return right;
}

/* These are counted apart from passwords, so that a person's typing cannot stop a backend. */
struct caller guess_limits_check_key(struct request *request, const char *key) {
    struct admin *admin = request->admin;
    struct caller caller = access_by_key(&admin->access, key);
    if (caller.kind != CALLER_NOBODY && !access_is_admin_key(&caller)) return caller;

    const char *address = client_address(request);
    int64_t now_ms = app_now_ms(admin->app);
    int wait_s = attempts_wait_s(&admin->bearer_attempts, address, now_ms);
    if (wait_s) {
        if (request->route->access != FOR_ANYONE) refuse_guess(request, wait_s);
        return (struct caller){0};
    }
    if (caller.kind == CALLER_NOBODY &&
        attempts_note_wrong(&admin->bearer_attempts, address, key, now_ms))
        log_wrong(admin, address);
    return caller;
}

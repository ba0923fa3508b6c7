/* `latch token`, `bots` and `health`: what a server's clients need or do. */
#include "cli/cli.h"
#include "tools/bots.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

static bool check_claims(const struct settings *settings) {
    const char *player = settings->operand, *name = settings->name;
    if (!player_id_valid(player) || !utf8_valid(player, strlen(player)))
        return cli_error("A player's id is 1 to %d bytes of printable text, with no '/'.",
                         PLAYER_ID_BYTES_MAX);
    if (settings->room && !id_valid(settings->room))
        return cli_error("A room's id is up to %d letters, digits, '_', '-' and '.'.",
                         ID_BYTES_MAX);
    if (name && (strlen(name) > PLAYER_NAME_BYTES_MAX || !utf8_valid(name, strlen(name))))
        return cli_error("A name is up to %d bytes of UTF-8.", PLAYER_NAME_BYTES_MAX);
    return true;
}

bool cli_token(const struct settings *settings) {
    char *secret;
    if (!check_claims(settings) || !token_secret_read(settings->data, &secret)) return false;
    if (!secret)
        return cli_error("There is no token secret in %s. Give the server's --data, or set "
                         "LATCH_TOKEN_SECRET as it has it.",
                         settings->data);
    token_secret_print_source(settings->data);

    struct token_claims claims = {.host = settings->role,
                                  .expires_s = (cli_now_ms() + settings->ttl_ms) / 1000};
    text_copy(claims.subject, sizeof claims.subject, settings->operand);
    text_copy(claims.name, sizeof claims.name, settings->name);
    text_copy(claims.room, sizeof claims.room, settings->room);
    char *token = token_sign(&(struct token_secrets){.current = secret}, &claims);
    puts(token);
    free(token);
    free(secret);
    return true;
}

bool cli_bots(const struct settings *settings) {
    char *secret = NULL;
    if (!settings->guests && !token_secret_read(settings->data, &secret)) return false;
    if (secret) token_secret_print_source(settings->data);
    struct endpoint game = endpoint_reachable(&settings->game);
    bool played = bots_run(&(struct bots_options){.host = game.host,
                                                  .port = game.port,
                                                  .room = settings->room,
                                                  .layout = settings->layout,
                                                  .count = (int)settings->count,
                                                  .duration_ms = settings->seconds * 1000,
                                                  .seed = (uint64_t)settings->seed,
                                                  .secrets.current = secret});
    free(secret);
    return played;
}

/* The HTTP status of /healthz, 0 for an answer that is not HTTP, or -1 with errno. */
static int ask_health(int peer, const struct sockaddr_storage *address, int64_t timeout_ms) {
    static const char request[] =
        "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    char start[sizeof "HTTP/1.1 200"] = "";
    if (setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) != 0 ||
        setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) != 0 ||
        connect(peer, (const struct sockaddr *)address, sizeof *address) != 0 ||
        send(peer, request, strlen(request), MSG_NOSIGNAL) < 0 ||
        recv(peer, start, sizeof start - 1, MSG_WAITALL) < 0)
        return -1;
    return text_starts_with(start, "HTTP/1.") ? atoi(start + strlen("HTTP/1.1 ")) : 0;
}

bool cli_health(const struct settings *settings) {
    struct endpoint admin = endpoint_reachable(&settings->admin);
    struct sockaddr_storage address;
    if (!endpoint_resolve(&admin, &address)) return false;
    int peer = socket(address.ss_family, SOCK_STREAM, 0);
    int status = peer < 0 ? -1 : ask_health(peer, &address, settings->timeout_ms);
    int cause = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (peer >= 0) close(peer);

    char where[ENDPOINT_TEXT_SIZE];
    endpoint_format(admin.host, admin.port, where);
    if (status < 0) return cli_error("No answer from %s: %s.", where, strerror(cause));
    if (status == 0) return cli_error("What listens on %s is not an admin port.", where);
    if (status != 200) return cli_error("%s answered with status %d.", where, status);
    puts("ok");
    return true;
}

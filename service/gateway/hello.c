/* Takes a connection from its hello to being a player or a host. Tokens are checked here, since the
 * app knows nothing of them. A hello may wait for its token's check, and then for the app. */
#include "gateway/internal.h"

#include <assert.h>

static bool make_guest(struct connection *connection, const char *name, struct token_claims *claims,
                       struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    if (!gateway->options.guests)
        return refuse(refusal, REASON_UNAUTHORIZED, "This server takes no guests. Send a token.");
    if (!address_spend_guest(connection))
        return refuse(refusal, REASON_RATE_LIMITED,
                      "This address has made too many guests. Come back with a guest's token.");
    char id[GENERATED_ID_SIZE];
    app_generate_id(gateway->app, id);
    *claims = (struct token_claims){.guest = true};
    text_format(claims->subject, sizeof claims->subject, GUEST_ID_PREFIX "%s", id);
    text_copy(claims->name, sizeof claims->name, name);
    gateway->stats.guests_made++;
    return true;
}

/* Each return renews a guest's token, so it would never run out by itself. */
static bool check_guests_allowed(const struct gateway *gateway, const struct token_claims *claims,
                                 struct refusal *refusal) {
    return !claims->guest || gateway->options.guests ||
           token_refuse(refusal, "The token is a guest's, and this server takes no guests.");
}

static bool read_guest_token(struct hello *hello, const char *token) {
    const struct gateway *gateway = hello->connection->gateway;
    struct token_claims claims;
    struct refusal cause;
    if (token_verify(&gateway->options.secrets, token, app_utc_ms(gateway->app), &claims, &cause) &&
        check_guests_allowed(gateway, &claims, &cause) &&
        ((claims.guest && !claims.host) || token_refuse(&cause, "The token is not a guest's."))) {
        text_copy(hello->guest_to_link, sizeof hello->guest_to_link, claims.subject);
        return true;
    }
    refuse(&hello->login.refusal, cause.reason, "In guest_token: %s", cause.message);
    refusal_add_text(&hello->login.refusal, "field", "guest_token");
    return false;
}

/* From its hello on, which is the first thing charged, a connection spends its player's rates. */
static bool charge_to_player(struct connection *connection, const char *player,
                             struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    struct rate rate = gateway->player_limits.messages;
    struct rate_usage *spent = rate_usage_hold(&gateway->rate_usage, player);
    if (!allowance_spend(&spent->messages, rate, command_specs[COMMAND_HELLO].cost,
                         gateway_now_ms(gateway))) {
        rate_usage_release(&gateway->rate_usage, spent);
        return rate_refuse(refusal, rate);
    }
    connection->spent = spent;
    return true;
}

static bool admits(struct hello *hello) {
    const struct token_claims *claims = &hello->login.claims;
    struct refusal *refusal = &hello->login.refusal;
    if (refusal->reason || !check_guests_allowed(hello->connection->gateway, claims, refusal))
        return false;
    if (*hello->guest_to_link && (claims->host || claims->guest))
        return refuse(refusal, REASON_BAD_REQUEST,
                      "With \"guest_token\", \"token\" must be a signed-in player's, not a %s's.",
                      claims->host ? "host" : "guest");
    return claims->host || charge_to_player(hello->connection, claims->subject, refusal);
}

static void answer_or_submit(struct hello *hello) {
    struct connection *connection = hello->connection;
    const struct token_claims *claims = &hello->login.claims;
    struct command command = {.type = COMMAND_HELLO, .reply_id = hello->reply_id};
    hello->stage = HELLO_OVER;
    if (!admits(hello)) {
        output_refusal(connection, &command, &hello->login.refusal);
        return;
    }
    connection->sender = claims->host ? SENDER_HOST : SENDER_PLAYER;
    connection->client.kind = claims->host ? CLIENT_HOST : CLIENT_PLAYER;
    connection->identity = mem_text(claims->subject);
    connection->only_room = *claims->room ? mem_text(claims->room) : NULL;
    if (claims->host) {
        connection->gateway->stats.hosts++;
        output_success(connection, &command);
        return;
    }
    command.player = claims->subject;
    command.name = *claims->name ? claims->name : NULL;
    command.guest = claims->guest;
    command.provider_subject = claims->from_provider ? claims->subject : NULL;
    command.guest_to_link = *hello->guest_to_link ? hello->guest_to_link : NULL;
    hello->stage = HELLO_SUBMITTED;
    connection_submit(connection, &command);
}

static void become_anonymous(struct connection *connection) {
    routes_free(connection);
    rate_usage_release(&connection->gateway->rate_usage, connection->spent);
    connection->spent = &connection->spent_alone;
    connection->sender = SENDER_ANONYMOUS;
    free(connection->identity);
    free(connection->only_room);
    connection->identity = connection->only_room = NULL;
}

void hello_continue(struct connection *connection) {
    struct hello *hello = connection->hello;
    if (hello->stage == HELLO_CHECKED && connection->stage == STAGE_OPEN) answer_or_submit(hello);
    if (hello->stage == HELLO_CHECKING || hello->stage == HELLO_SUBMITTED) return;
    if (hello->stage == HELLO_REFUSED) become_anonymous(connection);
    connection_end_hello(connection);
}

static void token_checked(struct login *login) {
    connection_wake_hello(CONTAINER_OF(login, struct hello, login)->connection, HELLO_CHECKED);
}

void hello_take(struct connection *connection, const struct command *command) {
    assert(!connection->hello);
    struct hello *hello = connection->hello = mem_alloc(sizeof *hello);
    hello->connection = connection;
    hello->reply_id = mem_text(command->reply_id);
    hello->compact = text_equal(command->wire, COMPACT_WIRE);
    hello->content_edition =
        content_history_find(&connection->gateway->content_history, command->content_digest);
    hello->login.done = token_checked;
    if (!command->token)
        make_guest(connection, command->name, &hello->login.claims, &hello->login.refusal);
    else if (!command->guest_token || read_guest_token(hello, command->guest_token))
        logins_check(connection->gateway->options.logins, command->token, &hello->login);
    hello->stage = hello->login.check ? HELLO_CHECKING : HELLO_CHECKED;
    hello_continue(connection);
}

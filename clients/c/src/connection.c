/* Stays logged in across sockets. */
#include "client.h"

#include <stdio.h>

enum { PROTOCOL_VERSION = 1, DOUBLINGS_MAX = 30, PING_ID = 0 };

/* Trying again would not help, or would fight the newer login. */
static bool is_final(const char *reason) {
    static const char *const reasons[] = {"replaced",     "kicked",    "banned",     "too_large",
                                          "unauthorized", "forbidden", "bad_request"};
    return has_text(reasons, COUNT_OF(reasons), reason);
}

static void replace_text(struct latch_heap *heap, char **text, const char *next) {
    char *copy = next ? latch_duplicate(heap, next) : NULL;
    if (next && !copy) return;
    latch_retire(heap, *text);
    *text = copy;
}

static const struct latch_error *lend_error(struct latch_client *client,
                                            const struct latch_error *error) {
    struct latch_error *copy = latch_allocate(&client->heap, sizeof *copy);
    latch_retire(&client->heap, copy);
    if (!copy) return NULL;
    *copy = (struct latch_error){.reason = latch_lend_text(client, error->reason),
                                 .message = latch_lend_text(client, error->message),
                                 .reply = error->reply};
    return copy;
}

static void set_status(struct latch_client *client, enum latch_status status,
                       const struct latch_error *error, struct notice *notice) {
    if (status == client->connection.status && !notice) return;
    client->connection.status = status;
    for (size_t i = 0; i < client->players.count; i++)
        if (status == LATCH_RECONNECTING || status == LATCH_CLOSED)
            latch_player_disconnected(client->players.entries[i].value);
    struct latch_event event = {.type = LATCH_EVENT_STATUS,
                                .status = status,
                                .player = latch_own_player(client),
                                .error = error};
    if (notice) {
        latch_queue(client, notice, event);
    } else {
        if (error) event.error = lend_error(client, error);
        latch_emit(client, event);
    }
    client->status_untold = !notice && client->heap.failed;
    latch_tell_listeners(client, event);
}

static void drop_socket(struct latch_client *client) {
    struct connection *connection = &client->connection;
    const struct latch_socket *socket = &client->options.socket;
    if (connection->socket == SOCKET_OPEN && !connection->reported_lost)
        latch_outbox_flush(&connection->outbox, socket);
    if (connection->socket != SOCKET_NONE) socket->close(socket->user);
    connection->socket = SOCKET_NONE;
    connection->reported_open = connection->reported_lost = false;
    connection->preparing = 0;
    latch_outbox_clear(&connection->outbox);
    latch_decoder_reset(&connection->decoder);
    EACH(link, &client->moving) list_remove(link);
}

void latch_connection_close(struct latch_client *client, const struct latch_error *error,
                            struct notice *notice) {
    static const struct latch_error by_the_game = {.reason = LATCH_REASON_DISCONNECTED,
                                                   .message = "The connection was closed."};
    if (client->connection.status == LATCH_CLOSED && !(notice && client->status_untold)) return;
    drop_socket(client);
    set_status(client, LATCH_CLOSED, error, notice);
    latch_requests_fail_all(client, error ? error : &by_the_game);
    /* A server that is at fault may have sent a room with nobody in it. */
    while (client->rooms.count) latch_room_forget(client, client->rooms.entries[0].value);
}

/* Spread out, so that a restarted server is not met by everybody at once. */
static int64_t next_delay_ms(struct latch_client *client) {
    struct connection *connection = &client->connection;
    int64_t delay_ms = (int64_t)client->options.reconnect_min_ms << connection->failures;
    if (delay_ms > client->options.reconnect_max_ms) delay_ms = client->options.reconnect_max_ms;
    if (connection->failures < DOUBLINGS_MAX) connection->failures++;
    connection->random = latch_mix(connection->random + (uint64_t)client->now_ms);
    return delay_ms - (int64_t)(connection->random % (uint64_t)(delay_ms / 2 + 1));
}

void latch_connection_lose(struct latch_client *client, const struct latch_error *error) {
    struct connection *connection = &client->connection;
    bool first = connection->status == LATCH_CONNECTING;
    bool retry = same_text(error->reason, "moved") || (!client->options.no_reconnect && !first);
    if (!retry || is_final(error->reason)) {
        latch_connection_close(client, error, NULL);
        return;
    }
    drop_socket(client);
    connection->retry_at_ms = client->now_ms + next_delay_ms(client);
    if (!first) set_status(client, LATCH_RECONNECTING, error, NULL);
    latch_requests_unsend(client, &(struct latch_error){.reason = LATCH_REASON_DISCONNECTED,
                                                        .message = error->message});
}

static void lose_socket(struct latch_client *client, const char *what, const char *why) {
    char message[2 * WHY_SIZE];
    char url[WHY_SIZE / 2];
    COPY_TEXT(url, client->connection.url);
    snprintf(message, sizeof message, "%s: %s%s.", url, what, why);
    latch_connection_lose(
        client, &(struct latch_error){.reason = LATCH_REASON_DISCONNECTED, .message = message});
}

void latch_connection_closing(struct latch_client *client,
                              const struct latch_closing_message *closing) {
    if (closing->url) replace_text(&client->heap, &client->connection.url, closing->url);
    latch_connection_lose(
        client, &(struct latch_error){.reason = closing->reason, .message = closing->message});
}

void latch_connection_prepared(struct latch_client *client) {
    if (client->connection.socket != SOCKET_OPEN || --client->connection.preparing > 0) return;
    client->connection.failures = 0;
    set_status(client, LATCH_ONLINE, NULL, NULL);
    latch_requests_send_all(client);
}

static void on_hello(struct request *request, const struct latch_reply_message *reply,
                     const struct latch_error *error) {
    struct latch_client *client = request->client;
    struct connection *connection = &client->connection;
    if (error) {
        latch_connection_lose(client, error);
        return;
    }
    if (!same_text(reply->role, client->options.host ? "host" : "player")) {
        const char *message = client->options.host
                                  ? "This needs a host's token, and was given a player's."
                                  : "This needs a player's token, and was given a host's.";
        latch_connection_close(
            client, &(struct latch_error){.reason = LATCH_REASON_FORBIDDEN, .message = message},
            NULL);
        return;
    }
    replace_text(&client->heap, &connection->guest_token, reply->token);
    /* It may expire now that it has worked, and would then spoil a hello. */
    replace_text(&client->heap, &connection->guest_to_link, NULL);
    if (reply->has_now_ms) connection->server_ahead_ms = reply->now_ms - client->now_ms;
    latch_requests_start_keys(client, reply->now_ms);

    struct latch_player *own = latch_own_player(client);
    if (own && reply->player) latch_player_name(player_of(own), reply->player);
    for (size_t i = 0; i < client->players.count; i++)
        latch_player_rejoin(client->players.entries[i].value);
}

static void say_hello(struct latch_client *client) {
    struct connection *connection = &client->connection;
    struct request *hello = latch_request_begin(client, NULL, "hello", on_hello);
    if (!hello) return;
    const char *token = connection->guest_token ? connection->guest_token : connection->token;
    latch_write_integer(&hello->body, "protocol", PROTOCOL_VERSION);
    latch_write_text(&hello->body, token ? "token" : "guest", token ? token : connection->guest);
    if (token) latch_write_text(&hello->body, "guest_token", connection->guest_to_link);
    if (*client->content.digest)
        latch_write_text(&hello->body, "content_digest", client->content.digest);
    if (!client->options.json_only) latch_write_text(&hello->body, "wire", "compact");
    latch_request_prepare(hello);
}

static void hear(struct latch_client *client) {
    client->connection.heard_ms = client->awake_ms;
    client->connection.pinged = false;
}

static void take_reports(struct latch_client *client) {
    struct connection *connection = &client->connection;
    if (connection->reported_lost) {
        lose_socket(client, "", connection->why_lost);
    } else if (connection->reported_open && connection->socket == SOCKET_OPENING) {
        connection->socket = SOCKET_OPEN;
        hear(client);
        say_hello(client);
    }
}

static void watch_for_silence(struct latch_client *client) {
    static const char ping[] = "{\"type\":\"ping\"";
    struct connection *connection = &client->connection;
    int64_t silent_ms = client->awake_ms - connection->heard_ms;
    if (silent_ms > client->options.silence_ms) {
        lose_socket(client, "", "the server went silent");
    } else if (silent_ms >= client->options.silence_ms / 2 && connection->socket == SOCKET_OPEN &&
               !connection->pinged) {
        connection->pinged = true;
        latch_outbox_add(&connection->outbox, (struct latch_json){ping, sizeof ping - 1}, PING_ID);
    }
}

void latch_connection_tick(struct latch_client *client) {
    struct connection *connection = &client->connection;
    if (connection->status == LATCH_CLOSED) return;
    if (connection->socket == SOCKET_NONE && client->now_ms >= connection->retry_at_ms) {
        connection->socket = SOCKET_OPENING;
        hear(client);
        client->options.socket.open(client->options.socket.user, connection->url);
    }
    take_reports(client);
    if (connection->socket != SOCKET_NONE) watch_for_silence(client);
}

/* Only a tick opens a socket, so one that is open between two messages is the frame's own. */
void latch_connection_receive(struct latch_client *client, const void *frame, size_t size,
                              bool binary) {
    struct connection *connection = &client->connection;
    take_reports(client);
    if (connection->socket != SOCKET_OPEN) return;
    hear(client);
    struct latch_buffer messages = {.heap = &client->heap};
    if (latch_decode(&connection->decoder, frame, size, binary, &messages)) {
        for (size_t at = 0;
             at < messages.size && connection->socket == SOCKET_OPEN && !client->heap.failed;) {
            struct latch_json message = {messages.bytes + at, strlen(messages.bytes + at)};
            at += message.size + 1;
            latch_apply_message(client, message);
            latch_raise_events(client);
        }
    } else if (!client->heap.failed) {
        lose_socket(client, "a frame cannot be read: ", connection->decoder.fault);
    }
    latch_buffer_free(&messages);
}

void latch_send_move(struct player *player) {
    struct connection *connection = &player->api.client->connection;
    if (!is_linked(&player->moving)) return;
    list_remove(&player->moving);
    /* The server takes binary frames once it has sent one. */
    latch_outbox_add_move(&connection->outbox, &player->move, connection->decoder.phrases != NULL);
}

void latch_connection_flush(struct latch_client *client) {
    struct connection *connection = &client->connection;
    if (connection->socket != SOCKET_OPEN || connection->reported_lost) return;
    if (!list_is_empty(&client->moving) && client->now_ms >= connection->moves_at_ms) {
        connection->moves_at_ms = client->now_ms + client->options.move_interval_ms;
        EACH(link, &client->moving) latch_send_move(CONTAINER_OF(link, struct player, moving));
    }
    latch_outbox_flush(&connection->outbox, &client->options.socket);
}

void latch_connect(struct latch_client *client) {
    if (client->connection.status != LATCH_CLOSED) return;
    client->connection.retry_at_ms = INT64_MIN;
    set_status(client, LATCH_CONNECTING, NULL, NULL);
}

void latch_disconnect(struct latch_client *client) {
    latch_connection_close(client, NULL, NULL);
}

void latch_set_token(struct latch_client *client, const char *token) {
    if (!token || !*token) return;
    replace_text(&client->heap, &client->connection.token, token);
    replace_text(&client->heap, &client->connection.guest_token, NULL);
}

void latch_socket_opened(struct latch_client *client) {
    if (client->connection.socket == SOCKET_OPENING) client->connection.reported_open = true;
}

void latch_socket_lost(struct latch_client *client, const char *why) {
    struct connection *connection = &client->connection;
    if (connection->socket == SOCKET_NONE || connection->reported_lost) return;
    connection->reported_lost = true;
    COPY_TEXT(connection->why_lost, why && *why ? why : "the socket closed");
}

enum latch_status latch_client_status(const struct latch_client *client) {
    return client->connection.status;
}

const char *latch_guest_token(const struct latch_client *client) {
    return client->connection.guest_token;
}

int64_t latch_server_now_ms(const struct latch_client *client) {
    return client->now_ms + client->connection.server_ahead_ms;
}

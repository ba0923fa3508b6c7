/* The requests that have no answer yet. Each gets exactly one, and until then is sent on every
 * socket that comes online. */
#include "client.h"

#include <stdio.h>

static struct request *request_of(struct link *link) {
    return CONTAINER_OF(link, struct request, link);
}

static struct latch_key id_key(const latch_request_id *id) {
    return (struct latch_key){id, sizeof *id};
}

static void write_head(struct latch_buffer *body, const char *type, const struct player *player) {
    latch_add_byte(body, '{');
    latch_write_text(body, "type", type);
    if (player) latch_write_text(body, "player", player->acting);
}

struct request *latch_request_begin(struct latch_client *client, struct player *player,
                                    const char *type, answer_handler *on_answer) {
    if (player && player->retired) return NULL;
    struct request *request = latch_allocate(&client->heap, sizeof *request);
    latch_request_id id = ++client->last_id;
    if (!latch_map_put(&client->heap, &client->requests_by_id, id_key(&id), request)) return NULL;
    request->client = client;
    request->player = player;
    request->id = id;
    request->type = type;
    request->body.heap = &client->heap;
    request->on_answer = on_answer;
    request->deadline_ms = client->awake_ms + client->options.request_timeout_ms;
    list_append(&client->requests, &request->link);
    if (player) player->requests++;
    write_head(&request->body, type, player);
    return request;
}

struct request *latch_request_of(struct latch_player *player, const char *type,
                                 const struct latch_layout *layout, const void *fields,
                                 answer_handler *on_answer) {
    struct request *request =
        latch_request_begin(player->client, player_of(player), type, on_answer);
    if (!request) return NULL;
    request->malformed = !latch_write_fields(&request->body, layout, fields);
    request->needs_key = latch_find_field(layout, "idempotency_key") &&
                         !latch_text_field(layout, fields, "idempotency_key");
    return request;
}

/* Keys begin with the server's time at the first login. So they differ from those of every earlier
 * run, whatever the game's seed, and they rise in order, which the server's index likes. */
void latch_requests_start_keys(struct latch_client *client, int64_t server_now_ms) {
    if (*client->key_prefix) return;
    snprintf(client->key_prefix, sizeof client->key_prefix, "%011llx%016llx",
             (unsigned long long)server_now_ms & 0xfffffffffffu,
             (unsigned long long)client->connection.random);
}

static void add_key(struct request *request) {
    if (!request->needs_key || !*request->client->key_prefix) return;
    char key[LATCH_ID_SIZE];
    snprintf(key, sizeof key, "%s%08llx", request->client->key_prefix,
             (unsigned long long)request->id);
    latch_write_text(&request->body, "idempotency_key", key);
    request->needs_key = false;
}

static void transmit(struct request *request) {
    struct latch_outbox *outbox = &request->client->connection.outbox;
    request->sent = true;
    add_key(request);
    if (!request->looking) {
        latch_outbox_add(outbox, json_of(&request->body), request->id);
        return;
    }
    struct latch_buffer refresh = {.heap = request->body.heap};
    write_head(&refresh, "refresh", request->player);
    latch_outbox_add(outbox, json_of(&refresh), request->id);
    latch_buffer_free(&refresh);
}

/* A release that overtook a press that is still looking would leave its hold running. */
static void send_in_turn(struct request *request) {
    struct player *player = request->player;
    if (request->sent || request->client->connection.status != LATCH_ONLINE) return;
    /* It is about to be answered with a timeout, and must not take effect after that. */
    if (request->deadline_ms <= request->client->awake_ms) return;
    if (player) {
        if (player->looking) return;
        if (request->looking) player->looking = request;
        /* A press is judged from where the player stands now. */
        latch_send_move(player);
    }
    transmit(request);
}

static void end_look(struct request *request) {
    struct player *player = request->player;
    if (!player || player->looking != request) return;
    player->looking = NULL;
    EACH(link, &request->client->requests)
        if (request_of(link)->player == player) send_in_turn(request_of(link));
}

void latch_request_resume(struct request *request) {
    request->looking = request->sent = false;
    end_look(request);
}

void latch_requests_send_all(struct latch_client *client) {
    EACH(link, &client->requests) send_in_turn(request_of(link));
}

/* Sent as it is, it would cost the other requests in its frame, or the socket. */
static bool is_well_formed(struct request *request) {
    struct latch_buffer *body = &request->body;
    size_t size = body->size;
    latch_add_byte(body, '}');
    bool well_formed = !request->malformed && latch_json_check(body->bytes, body->size).size > 0;
    latch_buffer_cut(body, size);
    return well_formed;
}

/* Answers it, if it cannot be sent. */
static bool admit(struct request *request) {
    const struct latch_client *client = request->client;
    struct latch_error error = {0};
    if (client->connection.status == LATCH_CLOSED) {
        error.reason = LATCH_REASON_DISCONNECTED;
        error.message = "Not connected: call latch_connect() or latch_join().";
    } else if (!is_well_formed(request) && !client->heap.failed) {
        error.reason = LATCH_REASON_BAD_REQUEST;
        error.message = "A text is not UTF-8, a JSON text is not JSON, or a param has no name.";
    }
    if (error.reason) latch_request_answer(request, NULL, &error);
    return !error.reason;
}

latch_request_id latch_request_submit(struct request *request) {
    if (!request) return 0;
    add_key(request);
    if (admit(request)) send_in_turn(request);
    return request->id;
}

void latch_request_prepare(struct request *request) {
    if (!request) return;
    request->silent = request->preparing = true;
    request->client->connection.preparing++;
    if (admit(request)) transmit(request);
}

static void forget(struct request *request) {
    list_remove(&request->link);
    latch_map_remove(&request->client->heap, &request->client->requests_by_id,
                     id_key(&request->id));
    if (request->player && --request->player->requests == 0 && request->player->removing)
        latch_player_touch(request->player);
}

static const struct latch_error *keep_error(struct request *request,
                                            const struct latch_error *error) {
    COPY_TEXT(request->reason, error->reason);
    COPY_TEXT(request->why, error->message);
    latch_json_string(latch_json_member(json_of(&request->body), "idempotency_key"), request->key,
                      sizeof request->key);
    request->error = (struct latch_error){.reason = request->reason,
                                          .message = error->reply ? error->message : request->why,
                                          .request = request->type,
                                          .idempotency_key = *request->key ? request->key : NULL,
                                          .reply = error->reply};
    return &request->error;
}

void latch_request_answer(struct request *request, const struct latch_reply_message *reply,
                          const struct latch_error *error) {
    struct latch_client *client = request->client;
    forget(request);
    if (error) error = keep_error(request, error);
    /* The handler may add a use and a handle. */
    struct latch_event *event = &request->answered.event;
    *event = (struct latch_event){.type = LATCH_EVENT_ANSWERED,
                                  .player = request->player ? &request->player->api : NULL,
                                  .request = request->id,
                                  .reply = reply,
                                  .error = error};
    if (request->on_answer) request->on_answer(request, reply, error);
    latch_buffer_free(&request->body);
    end_look(request);
    if (request->silent) return;
    if (error) {
        struct latch_event refused = *event;
        refused.type = LATCH_EVENT_REFUSED;
        latch_emit(client, refused);
    }
    latch_queue(client, &request->answered, *event);
}

struct latch_error latch_error_of(const struct latch_reply_message *reply) {
    return (struct latch_error){.reason = reply->reason ? reply->reason : LATCH_REASON_BAD_REQUEST,
                                .message = reply->message ? reply->message : "Refused.",
                                .request = reply->request,
                                .reply = reply};
}

void latch_requests_receive(struct latch_client *client, latch_request_id id,
                            const struct latch_reply_message *reply) {
    struct request *request = latch_map_get(&client->requests_by_id, id_key(&id));
    if (!request || !request->sent) return;
    struct latch_error error = latch_error_of(reply);
    bool busy = same_text(error.reason, LATCH_REASON_OVERLOADED) ||
                same_text(error.reason, LATCH_REASON_RATE_LIMITED);
    if (request->preparing && !reply->ok && busy) {
        latch_connection_lose(client, &error);
    } else if (request->looking && reply->ok) {
        latch_press_looked(request, reply);
    } else {
        latch_request_answer(request, reply->ok ? reply : NULL, reply->ok ? NULL : &error);
        if (request->preparing) latch_connection_prepared(client);
    }
}

void latch_requests_expire(struct latch_client *client) {
    EACH(link, &client->requests) {
        struct request *request = request_of(link);
        if (request->deadline_ms > client->awake_ms) break;
        if (request->preparing) continue;
        char message[WHY_SIZE];
        snprintf(message, sizeof message, "No answer to %s came in time.", request->type);
        latch_request_answer(
            request, NULL,
            &(struct latch_error){.reason = LATCH_REASON_TIMEOUT, .message = message});
    }
}

static void drop(struct request *request) {
    forget(request);
    latch_buffer_free(&request->body);
}

void latch_requests_unsend(struct latch_client *client, const struct latch_error *error) {
    EACH(link, &client->requests) {
        struct request *request = request_of(link);
        /* Every other request has a key, or does no more the second time than the first. */
        bool repeatable = request->player || !request->sent;
        request->sent = false;
        if (request->player) request->player->looking = NULL;
        if (request->preparing)
            drop(request);
        else if (!repeatable)
            latch_request_answer(request, NULL, error);
    }
}

void latch_requests_fail_all(struct latch_client *client, const struct latch_error *error) {
    struct latch_error cause = {.reason = error->reason, .message = error->message};
    EACH(link, &client->requests) {
        if (request_of(link)->preparing)
            drop(request_of(link));
        else
            latch_request_answer(request_of(link), NULL, &cause);
    }
}

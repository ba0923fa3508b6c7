/* How a connection becomes a link:
 *
 *   dialler   GREETING   {"from": ID, "to": ID, "started_ms": N, "nonce": HEX}
 *   acceptor  CHALLENGE  random bytes
 *   dialler   PROOF      an HMAC of its role and those two, by each secret that it has
 *   acceptor  PROOF      likewise; or a REFUSAL
 *   lower id  CHOSEN     unless it already has a link to that node, and then it closes
 *
 * So a proof holds for one connection, one direction and one pair of nodes. Two clusters may share
 * a secret and have the same ids, but `started_ms` is from the acceptor's row in the dialler's
 * database. */
#include "peer/internal.h"
#include "json/writer.h"

#include <inttypes.h>
#include <sodium.h>

enum { NONCE_BYTES = 32, MAC_BYTES = crypto_auth_hmacsha256_BYTES, SENTENCE_SIZE = 256 };

static const char wrong_secret[] =
    "The two have different secrets. Give every node the same LATCH_TOKEN_SECRET.";
static const char not_a_node[] = "It does not speak as a node of Latch does.";

struct proofs {
    unsigned char macs[2][MAC_BYTES];
    size_t count;
};

/* No token's signed text has a space, so a proof is of no use as a token's signature. */
static struct proofs prove(const struct peer_socket *socket, bool as_dialler) {
    const struct peers_options *options = &socket->peers->options;
    const char *secrets[] = {options->secret, options->previous_secret};
    struct buffer text = {0};
    buffer_format(&text, "latch peer %s %zu ", as_dialler ? "dialler" : "acceptor",
                  socket->greeting.size);
    buffer_add(&text, socket->greeting.bytes, socket->greeting.size);
    buffer_add(&text, socket->challenge.bytes, socket->challenge.size);
    struct proofs proofs = {0};
    for (; proofs.count < COUNT_OF(secrets) && secrets[proofs.count]; proofs.count++) {
        const char *secret = secrets[proofs.count];
        crypto_auth_hmacsha256_state state;
        crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret, strlen(secret));
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)text.bytes, text.size);
        crypto_auth_hmacsha256_final(&state, proofs.macs[proofs.count]);
    }
    buffer_free(&text);
    return proofs;
}

static void send_proof(struct peer_socket *socket) {
    struct proofs own = prove(socket, socket->dialled);
    peer_socket_write_frame(
        socket, (struct peer_frame){FRAME_PROOF, (const char *)own.macs, own.count * MAC_BYTES});
}

static bool proof_holds(const struct peer_socket *socket, struct peer_frame frame) {
    struct proofs expected = prove(socket, !socket->dialled);
    for (size_t at = 0; at + MAC_BYTES <= MIN(frame.size, sizeof expected.macs); at += MAC_BYTES)
        for (size_t i = 0; i < expected.count; i++)
            if (sodium_memcmp(frame.bytes + at, expected.macs[i], MAC_BYTES) == 0) return true;
    return false;
}

/* Returns false. */
static bool refuse_socket(struct peer_socket *socket, const char *cause) {
    struct peers *peers = socket->peers;
    if (!socket->dialled &&
        log_allowed(&peers->log_limit, "peer_refused", (int64_t)uv_now(peers->uv)))
        log_line(LOG_WARN, "peer_refused", "From %s: %s", socket->address, cause);
    peer_socket_write_frame(socket, (struct peer_frame){FRAME_REFUSAL, cause, strlen(cause)});
    peer_link_fail_socket(socket, cause);
    return false;
}

/* Its sender has proved nothing, so only plain text gets into the log. */
static void take_refusal(struct peer_socket *socket, struct peer_frame frame) {
    char cause[SENTENCE_SIZE];
    text_format(cause, sizeof cause, "It refused this node: %.*s", (int)frame.size, frame.bytes);
    for (char *at = cause; *at; at++)
        if (*at < ' ' || *at > '~') *at = '?';
    struct link *link = peer_link_find(socket->peers, socket->node);
    if (link) link->rest_sweeps = SILENCE_SWEEPS;
    peer_link_fail_socket(socket, cause);
}

void proving_greet(struct peer_socket *socket, const struct node_record *node) {
    unsigned char nonce[NONCE_BYTES];
    char hex[2 * NONCE_BYTES + 1];
    randombytes_buf(nonce, sizeof nonce);
    struct writer writer = {.out = &socket->greeting};
    write_object(&writer, NULL);
    write_integer(&writer, "from", app_node(socket->peers->app));
    write_integer(&writer, "to", node->id);
    write_integer(&writer, "started_ms", node->started_ms);
    write_text(&writer, "nonce", sodium_bin2hex(hex, sizeof hex, nonce, sizeof nonce));
    write_object_end(&writer);
    peer_socket_write_frame(
        socket, (struct peer_frame){FRAME_GREETING, socket->greeting.bytes, socket->greeting.size});
}

static void take_greeting(struct peer_socket *socket, struct peer_frame frame) {
    buffer_add(&socket->greeting, frame.bytes, frame.size);
    randombytes_buf(buffer_reserve(&socket->challenge, NONCE_BYTES), NONCE_BYTES);
    socket->challenge.size = NONCE_BYTES;
    socket->stage = AWAITS_PROOF;
    peer_socket_write_frame(
        socket, (struct peer_frame){FRAME_CHALLENGE, socket->challenge.bytes, NONCE_BYTES});
}

static void take_challenge(struct peer_socket *socket, struct peer_frame frame) {
    buffer_add(&socket->challenge, frame.bytes, frame.size);
    socket->stage = AWAITS_PROOF;
    send_proof(socket);
}

/* Reads the greeting, now that it is proved. False, having closed it, if it is for another. */
static bool admit(struct peer_socket *socket) {
    struct app *app = socket->peers->app;
    cJSON *greeting = json_parse(socket->greeting.bytes, socket->greeting.size, NULL);
    int64_t from = json_integer(greeting, "from", 0), to = json_integer(greeting, "to", 0);
    int64_t started_ms = json_integer(greeting, "started_ms", 0);
    cJSON_Delete(greeting);

    const struct node_record *self = app_find_node(app, app_node(app));
    if (!self) return refuse_socket(socket, "This node has been taken over.");
    if (from <= 0 || from == to) return refuse_socket(socket, not_a_node);
    if (to != self->id || started_ms != self->started_ms) {
        char cause[SENTENCE_SIZE];
        text_format(cause, sizeof cause,
                    "Node %" PRId64 " was wanted, but this address is that of %s. Either the one "
                    "wanted has stopped, or it advertises a wrong address.",
                    to, to == self->id ? "a node of another cluster" : "another node");
        return refuse_socket(socket, cause);
    }
    socket->node = from;
    return true;
}

static bool is_dead(const struct peers *peers, int64_t node) {
    EACH(const int64_t, dead, peers->dead)
        if (*dead == node) return true;
    return false;
}

static void take_proof(struct peer_socket *socket, struct peer_frame frame) {
    struct peers *peers = socket->peers;
    if (!proof_holds(socket, frame)) {
        refuse_socket(socket, wrong_secret);
        return;
    }
    if (!socket->dialled && !admit(socket)) return;
    if (!socket->dialled) send_proof(socket);
    socket->stage = AWAITS_CHOICE;
    if (is_dead(peers, socket->node)) {
        peer_socket_write_frame(socket, (struct peer_frame){FRAME_DEAD});
        peer_socket_close(socket);
    } else if (app_node(peers->app) < socket->node) {
        struct link *link = peer_link_to(peers, socket->node);
        if (link->socket) {
            peer_socket_close(socket);
            return;
        }
        peer_socket_write_frame(socket, (struct peer_frame){FRAME_CHOSEN});
        peer_link_adopt(link, socket);
    }
}

void proving_take(struct peer_socket *socket, struct peer_frame frame) {
    if (frame.kind == FRAME_REFUSAL && socket->dialled)
        take_refusal(socket, frame);
    else if (frame.kind == FRAME_GREETING && socket->stage == AWAITS_GREETING)
        take_greeting(socket, frame);
    else if (frame.kind == FRAME_CHALLENGE && socket->stage == AWAITS_CHALLENGE)
        take_challenge(socket, frame);
    else if (frame.kind == FRAME_PROOF && socket->stage == AWAITS_PROOF)
        take_proof(socket, frame);
    else if (frame.kind == FRAME_CHOSEN && socket->stage == AWAITS_CHOICE)
        peer_link_adopt(peer_link_to(socket->peers, socket->node), socket);
    else
        proving_refuse_stranger(socket);
}

void proving_refuse_stranger(struct peer_socket *socket) {
    refuse_socket(socket, not_a_node);
}

#include "auth/token.h"

#include "base/text.h"
#include "json/writer.h"

#include <sodium.h>

enum {
    BASE64URL = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    MAC_BYTES = crypto_auth_hmacsha256_BYTES,
    CLOCK_SKEW_S = 60, /* A login whose clock runs ahead must not have its new tokens refused. */
};

/* Some logins write times in milliseconds. From here up they are read so: as seconds this would be
 * the year 33658, and as milliseconds it is 2001. */
static const int64_t least_time_in_ms = 1000000000000;

/* The one-shot form takes only keys of 32 bytes. */
static void authenticate(unsigned char mac[MAC_BYTES], const char *secret, const char *text,
                         size_t size) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)text, size);
    crypto_auth_hmacsha256_final(&state, mac);
}

static void add_encoded(struct buffer *out, const void *bytes, size_t size) {
    size_t room = sodium_base64_encoded_len(size, BASE64URL);
    out->size += strlen(sodium_bin2base64(buffer_reserve(out, room), room, bytes, size, BASE64URL));
}

char *token_sign(const struct token_secrets *secrets, const struct token_claims *claims) {
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    struct buffer payload = {0}, token = {0};
    struct writer writer = {.out = &payload};
    write_object(&writer, NULL);
    write_text(&writer, "sub", claims->subject);
    write_integer(&writer, "exp", MIN(claims->expires_s, least_time_in_ms - 1));
    if (*claims->name) write_text(&writer, "name", claims->name);
    if (*claims->room) write_text(&writer, "room", claims->room);
    if (claims->host) write_text(&writer, "role", "host");
    if (claims->guest) write_bool(&writer, "guest", true);
    write_object_end(&writer);

    add_encoded(&token, header, strlen(header));
    buffer_add_byte(&token, '.');
    add_encoded(&token, payload.bytes, payload.size);
    unsigned char mac[MAC_BYTES];
    authenticate(mac, secrets->current, token.bytes, token.size);
    buffer_add_byte(&token, '.');
    add_encoded(&token, mac, sizeof mac);
    buffer_free(&payload);
    return buffer_text(&token);
}

/* The size decoded, or 0 if it is not base64url or does not fit. */
static size_t decode(unsigned char *to, size_t capacity, const char *from, const char *end) {
    size_t size;
    bool good =
        !sodium_base642bin(to, capacity, from, (size_t)(end - from), NULL, &size, NULL, BASE64URL);
    return good ? size : 0;
}

static cJSON *decode_json(const char *from, const char *end) {
    unsigned char text[TOKEN_BYTES_MAX];
    size_t size = decode(text, sizeof text, from, end);
    return json_parse((const char *)text, size, NULL);
}

static bool signed_with(const char *secret, const char *token, const char *last_dot) {
    unsigned char given[MAC_BYTES], expected[MAC_BYTES];
    if (!secret || !*secret) return false;
    if (decode(given, sizeof given, last_dot + 1, strchr(last_dot, '\0')) != MAC_BYTES)
        return false;
    authenticate(expected, secret, token, (size_t)(last_dot - token));
    return crypto_verify_32(given, expected) == 0;
}

#define OTHER_ALGORITHM(name)                                                                      \
    { name, "The token is " name ", not HS256 with this server's secret." }

/* The sentences are fixed, since the header is a stranger's text until the signature is checked. */
static const char *check_algorithm(const char *algorithm) {
    static const struct {
        const char *name, *fault;
    } algorithms[] = {
        {"HS256", NULL},          {"none", "The token is not signed: its alg is none, not HS256."},
        OTHER_ALGORITHM("HS384"), OTHER_ALGORITHM("HS512"),
        OTHER_ALGORITHM("RS256"), OTHER_ALGORITHM("RS384"),
        OTHER_ALGORITHM("RS512"), OTHER_ALGORITHM("PS256"),
        OTHER_ALGORITHM("ES256"), OTHER_ALGORITHM("ES384"),
        OTHER_ALGORITHM("EdDSA"),
    };
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        if (text_equal(algorithm, algorithms[i].name)) return algorithms[i].fault;
    return "The token is not HS256.";
}

static const char *check_header(const char *token, const char *first_dot) {
    cJSON *header = decode_json(token, first_dot);
    const char *fault = check_algorithm(json_text(header, "alg", NULL));
    if (!cJSON_IsObject(header)) fault = "The token is not a JWT.";
    if (!fault && json_get(header, "crit"))
        fault = "The token has a crit header, and none is understood.";
    cJSON_Delete(header);
    return fault;
}

static double time_in_ms(const cJSON *time) {
    double value = time->valuedouble;
    return value >= (double)least_time_in_ms ? value : value * 1000;
}

static const char *check_times(const cJSON *payload, int64_t now_ms) {
    const cJSON *expires = json_get(payload, "exp"), *starts = json_get(payload, "nbf");
    if (!cJSON_IsNumber(expires)) return "The token needs exp, in seconds.";
    if (time_in_ms(expires) <= (double)now_ms) return "The token has expired.";
    if (starts &&
        (!cJSON_IsNumber(starts) || time_in_ms(starts) - CLOCK_SKEW_S * 1000 > (double)now_ms))
        return "The token is not valid yet.";
    return NULL;
}

/* A claim that limits the bearer is refused, never passed over, when it has the wrong type. */
static const char *read_claims(const cJSON *payload, struct token_claims *claims) {
    const char *subject = json_text(payload, "sub", "");
    const char *room = json_text(payload, "room", "");
    const char *role = json_get(payload, "role") ? json_text(payload, "role", "") : "player";
    if (!player_id_valid(subject))
        return "The token needs sub: printable text of at most 128 bytes, without a '/'.";
    if (json_get(payload, "room") && !id_valid(room)) return "The token's room is not a room's id.";
    if (!text_equal(role, "player") && !text_equal(role, "host"))
        return "The token's role is neither player nor host.";

    *claims = (struct token_claims){
        .host = text_equal(role, "host"),
        .guest = json_bool(payload, "guest", false),
        .expires_s = (int64_t)fmin(ceil(time_in_ms(json_get(payload, "exp")) / 1000), 0x1p53),
    };
    text_copy(claims->subject, sizeof claims->subject, subject);
    text_copy(claims->name, sizeof claims->name, json_text(payload, "name", ""));
    text_copy(claims->room, sizeof claims->room, room);
    return NULL;
}

const char *token_verify(const struct token_secrets *secrets, const char *token, int64_t now_ms,
                         struct token_claims *claims) {
    /* libsodium's decoder lets bytes above 127 through. */
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
    size_t size = strspn(token, alphabet);
    const char *first_dot = strchr(token, '.');
    const char *last_dot = first_dot ? strchr(first_dot + 1, '.') : NULL;
    _Static_assert(TOKEN_BYTES_MAX == 4096, "The next sentence names the limit.");
    if (size > TOKEN_BYTES_MAX) return "The token is longer than 4096 bytes. Give it fewer claims.";
    if (token[size] || !last_dot) return "The token is not a JWT.";
    const char *fault = check_header(token, first_dot);
    if (fault) return fault;
    if (!signed_with(secrets->current, token, last_dot) &&
        !signed_with(secrets->previous, token, last_dot))
        return "The token is not signed, as HS256, with this server's secret.";

    cJSON *payload = decode_json(first_dot + 1, last_dot);
    fault = check_times(payload, now_ms);
    if (!fault) fault = read_claims(payload, claims);
    cJSON_Delete(payload);
    return fault;
}

/* The input is tried as a token, which must be refused. Then, so as to get past the signature, it
 * is signed: as the claims, and as the header. */
#include "auth/token.h"
#include "base/text.h"
#include "fuzz/fuzz.h"

#include <sodium.h>

#define SECRET "thirty-two bytes of token secret"

static const struct token_secrets secrets = {"the secret that came after it", SECRET};
static const int64_t now_ms = 1800000000000;

static void add_part(struct buffer *token, const void *bytes, size_t size) {
    int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    size_t room = sodium_base64_encoded_len(size, variant);
    if (token->bytes) buffer_add_byte(token, '.');
    token->size +=
        strlen(sodium_bin2base64(buffer_reserve(token, room), room, bytes, size, variant));
}

/* Claims that are accepted must survive being signed again, as a returning guest's are. */
static void check_claims(const struct token_claims *claims) {
    struct token_claims again;
    char *token = token_sign(&secrets, claims);
    assert(*claims->subject && !strchr(claims->subject, '/'));
    assert(!token_verify(&secrets, token, now_ms, &again));
    assert(text_equal(again.subject, claims->subject) && text_equal(again.name, claims->name) &&
           text_equal(again.room, claims->room) && again.host == claims->host);
    free(token);
}

static void try_signed(const char *header, const char *payload) {
    struct buffer token = {0};
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    add_part(&token, header, strlen(header));
    add_part(&token, payload, strlen(payload));
    crypto_auth_hmacsha256(mac, (unsigned char *)token.bytes, token.size, (unsigned char *)SECRET);
    add_part(&token, mac, sizeof mac);
    struct token_claims claims;
    if (!token_verify(&secrets, buffer_text(&token), now_ms, &claims)) check_claims(&claims);
    buffer_free(&token);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct buffer input = {0};
    struct token_claims claims;
    buffer_add(&input, bytes, size);
    const char *text = buffer_text(&input);
    assert(sodium_init() >= 0 && token_verify(&secrets, text, now_ms, &claims));
    try_signed("{\"alg\": \"HS256\"}", text);
    try_signed(text, "{\"sub\": \"ada\", \"exp\": 1900000000}");
    buffer_free(&input);
    return 0;
}

/* Game tokens: HS256 JWTs, which a studio's own login can issue. Call sodium_init() first. */
#pragma once

#include "base/buffer.h"
#include "model/id.h"

enum { TOKEN_BYTES_MAX = 4096, PLAYER_NAME_BYTES_MAX = 64 };

/* The bytes of each string are the HMAC key. */
struct token_secrets {
    const char *current;  /* Signs and verifies. */
    const char *previous; /* Only verifies, during a rotation; or NULL. */
};

/* An empty string is a claim left out. */
struct token_claims {
    char subject[PLAYER_ID_BYTES_MAX + 1]; /* The player's id, or the host's name. */
    char name[PLAYER_NAME_BYTES_MAX + 1];
    char room[ID_SIZE]; /* The only room allowed. */
    bool host, guest;
    int64_t expires_s; /* UTC. */
};

/* For free(). */
NEVER_NULL char *token_sign(const struct token_secrets *secrets, const struct token_claims *claims);
/* NULL, having filled `claims`, if the token is good. Otherwise a sentence that says why not.
 * `now_ms` is by the system's clock, which is what the token's maker went by. */
const char *token_verify(const struct token_secrets *secrets, const char *token, int64_t now_ms,
                         struct token_claims *claims);

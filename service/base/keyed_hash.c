#include "base/keyed_hash.h"

#include "base/hash.h"

#include <sodium.h>

uint64_t keyed_hash(const char *key, const char *message) {
    unsigned char digest[crypto_generichash_BYTES_MIN];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)message, strlen(message),
                       (const unsigned char *)key, strnlen(key, HASH_KEY_SIZE));
    return hash_word_at(digest);
}

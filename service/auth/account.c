/* Names and passwords of the admin's accounts. */
#include "auth/access.h"
#include "base/log.h"
#include "base/text.h"

#include <sodium.h>

_Static_assert(PASSWORD_HASH_SIZE == crypto_pwhash_STRBYTES, "a hash must fit");

bool account_name_check(const char *name, struct refusal *refusal) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.@+";
    size_t size = strlen(name);
    if (size > 0 && size <= ID_BYTES_MAX && name[0] != '.' && strspn(name, allowed) == size)
        return true;
    return refuse(refusal, REASON_BAD_REQUEST,
                  "A name is 1 to %d letters, digits and any of _ - . @ +, with no dot first.",
                  ID_BYTES_MAX);
}

bool password_check(const char *password, struct refusal *refusal) {
    size_t size = strlen(password);
    if (size >= PASSWORD_BYTES_MIN && size <= PASSWORD_BYTES_MAX) return true;
    return refuse(refusal, REASON_BAD_REQUEST, "A password is %d to %d bytes long.",
                  PASSWORD_BYTES_MIN, PASSWORD_BYTES_MAX);
}

void password_hash(const char *password, char hash[PASSWORD_HASH_SIZE]) {
    if (crypto_pwhash_str_alg(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                              crypto_pwhash_MEMLIMIT_INTERACTIVE,
                              crypto_pwhash_ALG_ARGON2ID13) == 0)
        return;
    log_line(LOG_ERROR, "out_of_memory", "There is not enough memory to hash a password.");
    abort();
}

bool password_matches(const char *password, const char *hash) {
    return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
}

static void collect(void *changes, const struct record *record) {
    records_add(changes, record);
}

bool account_reset(const struct records *saved, const char *name, const char *password,
                   enum role role, int64_t now_ms, struct records *changes,
                   struct refusal *refusal) {
    if (!account_name_check(name, refusal) || !password_check(password, refusal)) return false;
    char hash[PASSWORD_HASH_SIZE];
    password_hash(password, hash);

    struct access access = {.save = collect, .context = changes};
    access_open(&access, saved, NULL);
    access_put_account(&access, name, role, hash, now_ms);
    access_end_sessions(&access, name, NULL);
    access_close(&access);
    return true;
}

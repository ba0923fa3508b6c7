/* Names and passwords of the admin's accounts, and names of its keys. */
#include "auth/access.h"
#include "base/log.h"
#include "base/text.h"

#include <sodium.h>
#include <unictype.h>
#include <unistr.h>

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

bool key_name_check(const char *name, struct refusal *refusal) {
    ucs4_t character;
    for (const uint8_t *rest = (const uint8_t *)name; (rest = u8_next(&character, rest));)
        if (uc_is_graph(character) && !uc_is_property_white_space(character) &&
            !uc_is_property_default_ignorable_code_point(character))
            return true;
    return refuse(refusal, REASON_BAD_REQUEST, "A name needs more than spaces.");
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

bool account_reset(const struct records *saved, struct account_record *wanted, const char *password,
                   struct records *changes, struct refusal *refusal) {
    if (!account_name_check(wanted->name, refusal) || !password_check(password, refusal))
        return false;
    struct access access = {.save = collect, .context = changes};
    access_open(&access, saved, NULL);
    const struct account *account = access_find_account(&access, wanted->name);
    bool clear = account || !access_find_namesake(&access, wanted->name);
    if (clear) {
        char hash[PASSWORD_HASH_SIZE];
        password_hash(password, hash);
        const char *name = account ? account->name : wanted->name;
        /* Resetting a password must not make a viewer an admin. */
        if (wanted->role == ROLE_COUNT) wanted->role = account ? account->role : ROLE_ADMIN;
        access_put_account(&access, name, wanted->role, hash, wanted->created_ms);
        access_end_sessions(&access, name, NULL);
    }
    access_close(&access);
    return clear ||
           refuse(refusal, REASON_BAD_REQUEST,
                  "Several accounts are named %s in other cases. Spell one exactly.", wanted->name);
}

#include "auth/access.h"

#include "base/text.h"

#include <sodium.h>
#include <strings.h>

/* A session's owner is an account's name or one of these, which no name can be. */
static const char owner_admin_key[] = ":admin-key", owner_setup[] = ":setup";
static const char owner_key_prefix[] = ":key:";
/* A setup secret is saved as a session of this owner, who is nobody, so that every node has it. */
static const char owner_setup_link[] = ":setup-link";

struct credential {
    struct credential_record record;
    struct arena arena;
};

/* Secrets are long and random, so a fast hash will do. `binding` is mixed in. */
static void digest_of(const char *secret, const char *binding, char digest[DIGEST_SIZE]) {
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret, strlen(secret),
                       (const unsigned char *)binding, strlen(binding));
    sodium_bin2hex(digest, DIGEST_SIZE, hash, sizeof hash);
}

static bool digests_equal(const char a[DIGEST_SIZE], const char b[DIGEST_SIZE]) {
    return sodium_memcmp(a, b, DIGEST_SIZE) == 0;
}

static void random_text(char text[SECRET_SIZE], const char *prefix, size_t random_bytes) {
    unsigned char bytes[(SECRET_SIZE - 1) / 2];
    randombytes_buf(bytes, random_bytes);
    char *digits = stpcpy(text, prefix);
    sodium_bin2hex(digits, SECRET_SIZE - strlen(prefix), bytes, random_bytes);
}

static struct account *keep_account(struct access *access, const struct account_record *record) {
    struct account *account = mem_alloc(sizeof *account);
    *account = (struct account){.role = record->role, .created_ms = record->created_ms};
    text_copy(account->name, sizeof account->name, record->name);
    text_copy(account->password_hash, sizeof account->password_hash, record->password_hash);
    map_put(&access->accounts, account->name, account);
    return account;
}

static void save_account(struct access *access, const struct account *account, bool deleted) {
    struct record record = {.kind = RECORD_ACCOUNT, .deleted = deleted};
    record.account = (struct account_record){account->name, account->role, account->password_hash,
                                             account->created_ms};
    access->save(access->context, &record);
}

static struct credential_record *keep_credential(struct access *access,
                                                 const struct credential_record *record) {
    struct credential *credential = mem_alloc(sizeof *credential);
    struct credential_record *copy = &credential->record;
    *copy = *record;
    copy->id = arena_text(&credential->arena, record->id);
    copy->name = arena_text(&credential->arena, record->name);
    copy->secret_hash = arena_text(&credential->arena, record->secret_hash);
    map_put(&access->credentials, copy->secret_hash, copy);
    if (copy->kind == CREDENTIAL_API_KEY) map_put(&access->keys, copy->id, copy);
    return copy;
}

static void free_credential(struct credential_record *record) {
    struct credential *credential = CONTAINER_OF(record, struct credential, record);
    arena_free(&credential->arena);
    free(credential);
}

/* Gives `record` an id and the hash of `secret`. */
static struct credential_record *add_credential(struct access *access,
                                                struct credential_record record, const char *secret,
                                                const char *binding) {
    char id[SECRET_SIZE], digest[DIGEST_SIZE];
    random_text(id, "", 8);
    digest_of(secret, binding, digest);
    record.id = id;
    record.secret_hash = digest;
    access->save(access->context,
                 &(struct record){.kind = RECORD_CREDENTIAL, .credential = record});
    return keep_credential(access, &record);
}

static void delete_credential(struct access *access, struct credential_record *record) {
    access->save(
        access->context,
        &(struct record){.kind = RECORD_CREDENTIAL, .deleted = true, .credential = *record});
    map_remove(&access->credentials, record->secret_hash);
    map_remove(&access->keys, record->id);
    free_credential(record);
}

void access_open(struct access *access, const struct records *saved, const char *admin_key) {
    if (admin_key && *admin_key) digest_of(admin_key, "", access->admin_key_digest);
    EACH(const struct record, record, saved->list) {
        if (record->kind == RECORD_ACCOUNT) keep_account(access, &record->account);
        if (record->kind == RECORD_CREDENTIAL) keep_credential(access, &record->credential);
    }
}

void access_close(struct access *access) {
    MAP_EACH(struct account, account, &access->accounts) free(account);
    MAP_EACH(struct credential_record, record, &access->credentials) free_credential(record);
    map_free(&access->accounts);
    map_free(&access->keys);
    map_free(&access->credentials);
}

/* What an owner may do today. */
static struct caller caller_for(const struct access *access, const char *owner) {
    struct caller caller = {.role = ROLE_ADMIN};
    const struct account *account = map_get(&access->accounts, owner);
    const struct credential_record *key =
        text_starts_with(owner, owner_key_prefix)
            ? map_get(&access->keys, owner + strlen(owner_key_prefix))
            : NULL;
    if (account) {
        caller = (struct caller){.kind = CALLER_ACCOUNT, .role = account->role};
        text_copy(caller.name, sizeof caller.name, account->name);
    } else if (key) {
        caller = (struct caller){.kind = CALLER_KEY, .role = key->role};
        text_format(caller.name, sizeof caller.name, "%s (key)", key->name);
    } else if (text_equal(owner, owner_admin_key) && *access->admin_key_digest) {
        caller.kind = CALLER_KEY;
        text_copy(caller.name, sizeof caller.name, "admin key");
    } else if (text_equal(owner, owner_setup) && access->accounts.count == 0) {
        caller.kind = CALLER_SETUP;
        text_copy(caller.name, sizeof caller.name, "setup link");
    } else {
        return (struct caller){0};
    }
    text_copy(caller.owner, sizeof caller.owner, owner);
    return caller;
}

static void key_owner(const char *id, char owner[ID_SIZE]) {
    text_format(owner, ID_SIZE, "%s%s", owner_key_prefix, id);
}

static struct caller caller_by_digest(const struct access *access, const char digest[DIGEST_SIZE],
                                      enum credential_kind kind, int64_t now_ms) {
    const struct credential_record *record = map_get(&access->credentials, digest);
    char owner[ID_SIZE] = "";
    if (kind == CREDENTIAL_API_KEY && digests_equal(digest, access->admin_key_digest))
        text_copy(owner, sizeof owner, owner_admin_key);
    else if (!record || record->kind != kind)
        return (struct caller){0};
    else if (kind == CREDENTIAL_API_KEY)
        key_owner(record->id, owner);
    else if (now_ms < record->expires_ms)
        text_copy(owner, sizeof owner, record->name);

    struct caller caller = caller_for(access, owner);
    if (caller.kind != CALLER_NOBODY) memcpy(caller.digest, digest, DIGEST_SIZE);
    return caller;
}

struct caller access_by_key(const struct access *access, const char *secret) {
    char digest[DIGEST_SIZE];
    digest_of(secret, "", digest);
    return caller_by_digest(access, digest, CREDENTIAL_API_KEY, 0);
}

bool access_is_admin_key(const struct caller *caller) {
    return text_equal(caller->owner, owner_admin_key);
}

/* A session of the admin key is bound to it: changing the key ends the session, and the database
 * holds nothing from which to guess the key. */
static const char *session_binding(const struct access *access, const char *owner) {
    return text_equal(owner, owner_admin_key) ? access->admin_key_digest : "";
}

struct caller access_by_session(const struct access *access, const char *secret, int64_t now_ms) {
    char digest[DIGEST_SIZE];
    digest_of(secret, "", digest);
    if (!map_get(&access->credentials, digest))
        digest_of(secret, session_binding(access, owner_admin_key), digest);
    struct caller caller = caller_by_digest(access, digest, CREDENTIAL_SESSION, now_ms);
    if (caller.kind != CALLER_NOBODY) digest_of(secret, "proof against forgery", caller.csrf);
    return caller;
}

struct caller access_by_setup(const struct access *access, const char *secret, int64_t now_ms) {
    char digest[DIGEST_SIZE];
    digest_of(secret, "", digest);
    const struct credential_record *link = map_get(&access->credentials, digest);
    bool good = link && link->kind == CREDENTIAL_SESSION &&
                text_equal(link->name, owner_setup_link) && now_ms < link->expires_ms;
    return good ? caller_for(access, owner_setup) : (struct caller){0};
}

struct caller access_by_account(const struct access *access, const char *name) {
    return map_get(&access->accounts, name) ? caller_for(access, name) : (struct caller){0};
}

bool access_still_good(const struct access *access, const struct caller *caller, int64_t now_ms) {
    enum credential_kind kind = *caller->csrf ? CREDENTIAL_SESSION : CREDENTIAL_API_KEY;
    return caller->kind != CALLER_NOBODY &&
           caller_by_digest(access, caller->digest, kind, now_ms).kind != CALLER_NOBODY;
}

/* Names are ASCII, so strcasecmp() is enough. */
const struct account *access_find_namesake(const struct access *access, const char *name) {
    const struct account *found = map_get(&access->accounts, name);
    MAP_EACH(const struct account, account, &access->accounts)
        if (!found && strcasecmp(account->name, name) == 0) found = account;
    return found;
}

const struct account *access_find_account(const struct access *access, const char *name) {
    const struct account *found = access_find_namesake(access, name);
    if (!found || text_equal(found->name, name)) return found;
    MAP_EACH(const struct account, other, &access->accounts)
        if (other != found && strcasecmp(other->name, name) == 0) return NULL;
    return found;
}

const struct account *access_put_account(struct access *access, const char *name, enum role role,
                                         const char *hash, int64_t now_ms) {
    struct account *account = map_get(&access->accounts, name);
    if (!account)
        account =
            keep_account(access, &(struct account_record){.name = name, .created_ms = now_ms});
    account->role = role;
    if (hash) text_copy(account->password_hash, sizeof account->password_hash, hash);
    save_account(access, account, false);

    access_withdraw_setup(access);
    access_end_sessions(access, owner_setup, NULL);
    return account;
}

void access_delete_account(struct access *access, const char *name) {
    struct account *account = map_remove(&access->accounts, name);
    if (!account) return;
    access_end_sessions(access, account->name, NULL);
    save_account(access, account, true);
    free(account);
}

bool access_is_last_admin(const struct access *access, const struct account *account) {
    MAP_EACH(const struct account, other, &access->accounts)
        if (other != account && other->role == ROLE_ADMIN) return false;
    return account->role == ROLE_ADMIN;
}

const struct credential_record *access_make_key(struct access *access, const char *name,
                                                enum role role, int64_t now_ms,
                                                char secret[SECRET_SIZE]) {
    random_text(secret, "latch_", 24);
    struct credential_record key = {
        .kind = CREDENTIAL_API_KEY, .name = name, .role = role, .created_ms = now_ms};
    return add_credential(access, key, secret, "");
}

bool access_revoke_key(struct access *access, const char *id) {
    struct credential_record *key = map_get(&access->keys, id);
    if (!key) return false;
    char owner[ID_SIZE];
    key_owner(id, owner);
    access_end_sessions(access, owner, NULL);
    delete_credential(access, key);
    return true;
}

/* Only the count deletes a session. One that looks expired may be good again when the clock is put
 * right. */
static void make_room_for_session(struct access *access, const char *owner) {
    struct credential_record *oldest = NULL;
    size_t owned = 0;
    MAP_EACH(struct credential_record, record, &access->credentials) {
        if (record->kind != CREDENTIAL_SESSION || !text_equal(record->name, owner)) continue;
        owned++;
        if (!oldest || record->created_ms < oldest->created_ms) oldest = record;
    }
    if (owned >= SESSIONS_PER_OWNER_MAX) delete_credential(access, oldest);
}

void access_start_session(struct access *access, const struct caller *caller, int64_t now_ms,
                          char secret[SECRET_SIZE]) {
    make_room_for_session(access, caller->owner);
    random_text(secret, "", 24);
    struct credential_record session = {.kind = CREDENTIAL_SESSION,
                                        .name = caller->owner,
                                        .created_ms = now_ms,
                                        .expires_ms = now_ms + (int64_t)SESSION_LIFE_S * 1000};
    add_credential(access, session, secret, session_binding(access, caller->owner));
}

void access_offer_setup(struct access *access, int64_t now_ms, char secret[SECRET_SIZE]) {
    make_room_for_session(access, owner_setup_link);
    random_text(secret, "", 16);
    struct credential_record link = {.kind = CREDENTIAL_SESSION,
                                     .name = owner_setup_link,
                                     .created_ms = now_ms,
                                     .expires_ms = now_ms + SETUP_LIFE_S * 1000};
    add_credential(access, link, secret, "");
}

void access_withdraw_setup(struct access *access) {
    access_end_sessions(access, owner_setup_link, NULL);
}

void access_end_session(struct access *access, const struct caller *caller) {
    struct credential_record *record = map_get(&access->credentials, caller->digest);
    if (record && record->kind == CREDENTIAL_SESSION) delete_credential(access, record);
}

void access_end_sessions(struct access *access, const char *owner, const char *kept) {
    pointer_vec ended = {0};
    MAP_EACH(struct credential_record, record, &access->credentials) {
        if (record->kind == CREDENTIAL_SESSION && text_equal(record->name, owner) &&
            !text_equal(record->secret_hash, kept))
            VEC_PUSH(ended, record);
    }
    EACH(void *, record, ended) delete_credential(access, *record);
    VEC_FREE(ended);
}

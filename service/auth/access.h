/* Who may use the admin port: accounts, API keys, sessions and setup secrets, all in memory.
 * Of each secret only a hash is kept. Every change is handed to `save` as a record. */
#pragma once

#include "base/map.h"
#include "model/record.h"
#include "model/refusal.h"

enum { PASSWORD_BYTES_MIN = 8, PASSWORD_BYTES_MAX = 256, PASSWORD_HASH_SIZE = 128 };
enum {
    SECRET_SIZE = 64,
    DIGEST_SIZE = 65,
    SESSIONS_PER_OWNER_MAX = 32,
    SESSION_LIFE_S = 14 * 24 * 3600,
    SETUP_LIFE_S = 30 * 60,
};

struct account {
    char name[ID_SIZE], password_hash[PASSWORD_HASH_SIZE];
    enum role role;
    int64_t created_ms;
};

/* Zeroed but for `save` and `context`, then opened. */
struct access {
    void (*save)(void *context, const struct record *record);
    void *context;

    struct map accounts;    /* Of struct account, by name. */
    struct map keys;        /* Of struct credential_record, by id. */
    struct map credentials; /* Keys, sessions and setup secrets, by the hash of their secret. */
    char admin_key_digest[DIGEST_SIZE]; /* Or "". */
};

/* Who is asking. It borrows nothing, and is nobody when zeroed. */
struct caller {
    enum caller_kind { CALLER_NOBODY, CALLER_ACCOUNT, CALLER_KEY, CALLER_SETUP } kind;
    enum role role;
    char name[ID_SIZE + 8];   /* For the ledger and the log. */
    char owner[ID_SIZE];      /* The same for an account or key and for all its sessions. */
    char digest[DIGEST_SIZE]; /* Of the key or session that was shown. */
    char csrf[DIGEST_SIZE];   /* What a session must send with a write; "" for a key. */
};

/* `admin_key` may be NULL. */
void access_open(struct access *access, const struct records *saved, const char *admin_key);
void access_close(struct access *access);

/* Each gives nobody for a secret that is wrong, revoked or expired. */
struct caller access_by_key(const struct access *access, const char *secret);
struct caller access_by_session(const struct access *access, const char *secret, int64_t now_ms);
struct caller access_by_setup(const struct access *access, const char *secret, int64_t now_ms);
/* For one whose password has been checked. */
struct caller access_by_account(const struct access *access, const char *name);
/* Whether a key or session that was good still is. */
bool access_still_good(const struct access *access, const struct caller *caller, int64_t now_ms);

/* Adds a setup secret, which is good for a while and only until there is an account. */
void access_offer_setup(struct access *access, int64_t now_ms, char secret[SECRET_SIZE]);
/* Ends those that were offered. */
void access_withdraw_setup(struct access *access);

/* An account whose name is `name` in any case, or NULL. An older database may have several, and
 * then it is the one that is spelt exactly so, if one is. */
const struct account *access_find_namesake(const struct access *access, const char *name);
/* The account that `name` means: as above, but NULL if it could mean several. */
const struct account *access_find_account(const struct access *access, const char *name);
/* Makes the account, or changes it. A NULL `hash` keeps its password. */
const struct account *access_put_account(struct access *access, const char *name, enum role role,
                                         const char *hash, int64_t now_ms);
void access_delete_account(struct access *access, const char *name);
/* That key is the only one that a person chooses, and so the only one that could be guessed. */
bool access_is_admin_key(const struct caller *caller);
bool access_is_last_admin(const struct access *access, const struct account *account);

const struct credential_record *access_make_key(struct access *access, const char *name,
                                                enum role role, int64_t now_ms,
                                                char secret[SECRET_SIZE]);
/* False if there is no such key. */
bool access_revoke_key(struct access *access, const char *id);

/* Also ends the caller's oldest session, if it has too many. */
void access_start_session(struct access *access, const struct caller *caller, int64_t now_ms,
                          char secret[SECRET_SIZE]);
void access_end_session(struct access *access, const struct caller *caller);
/* All of an owner's, but for the one of the digest `kept`, which may be NULL. */
void access_end_sessions(struct access *access, const char *owner, const char *kept);

/* ---- account.c: safe on any thread, after sodium_init() ---- */
bool account_name_check(const char *name, struct refusal *refusal);
bool key_name_check(const char *name, struct refusal *refusal);
bool password_check(const char *password, struct refusal *refusal);

/* Argon2id: each takes 64 MiB and about a tenth of a second, so keep them off the loop. */
void password_hash(const char *password, char hash[PASSWORD_HASH_SIZE]);
bool password_matches(const char *password, const char *hash);

/* For a stopped server's database. Adds to `changes` the records that make the account, or give
 * it a new password and role and end its sessions. `saved` is what store_load_access() gave.
 * A `wanted` role of ROLE_COUNT is replaced by the account's own, or for a new one by admin. */
bool account_reset(const struct records *saved, struct account_record *wanted, const char *password,
                   struct records *changes, struct refusal *refusal);

/* Names and passwords of the admin's accounts. Safe on any thread, after sodium_init(). */
#pragma once

#include "model/record.h"
#include "model/refusal.h"

enum { PASSWORD_BYTES_MIN = 8, PASSWORD_BYTES_MAX = 256, PASSWORD_HASH_SIZE = 128 };

bool account_name_check(const char *name, struct refusal *refusal);
bool password_check(const char *password, struct refusal *refusal);

/* Argon2id: each takes 64 MiB and about a tenth of a second, so keep them off the loop. */
void password_hash(const char *password, char hash[PASSWORD_HASH_SIZE]);
bool password_matches(const char *password, const char *hash);

/* For a stopped server's database. Adds to `changes` the records that make the account, or give
 * it a new password and role and end its sessions. `saved` is what store_load_access() gave. */
bool account_reset(const struct records *saved, const char *name, const char *password,
                   enum role role, int64_t now_ms, struct records *changes,
                   struct refusal *refusal);

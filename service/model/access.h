/* Who may use the admin port, and what they did there. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Support and designer each add to viewer, and neither includes the other. Admin includes all.
 * Login is only for API keys, and stands apart: it mints players' tokens, and does nothing else. */
enum role { ROLE_VIEWER, ROLE_SUPPORT, ROLE_DESIGNER, ROLE_ADMIN, ROLE_LOGIN, ROLE_COUNT };
extern const char *const role_names[ROLE_COUNT];
bool role_includes(enum role held, enum role needed);

struct account_record {
    const char *name;
    enum role role;
    const char *password_hash;
    int64_t created_ms;
};

enum credential_kind { CREDENTIAL_API_KEY, CREDENTIAL_SESSION };

/* A random secret, of which only a hash is kept. */
struct credential_record {
    const char *id;
    enum credential_kind kind;
    const char *name; /* An API key's label, or a session's account. */
    enum role role;   /* An API key's. A session has its account's. */
    const char *secret_hash;
    int64_t created_ms;
    int64_t expires_ms; /* 0 for never. */
};

struct admin_log_record {
    int64_t at_ms;
    const char *actor;
    const char *action; /* Like "PUT /items/wire". */
    const char *detail; /* JSON, or NULL. */
};

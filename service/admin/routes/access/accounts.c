/* Accounts and API keys, as an admin manages them. */
#include "admin/routes/routes.h"
#include "base/text.h"

enum { ACCOUNTS_MAX = 1000, KEYS_MAX = 1000 };

/* The body's schema has checked it. */
static enum role asked_role(const struct request *request, enum role otherwise) {
    int role = text_index(role_names, ROLE_COUNT, json_text(request->json, "role", ""));
    return role < 0 ? otherwise : (enum role)role;
}

static void write_account_fields(struct writer *writer, const struct account *account) {
    write_text(writer, "name", account->name);
    write_text(writer, "role", role_names[account->role]);
    write_integer(writer, "created_ms", account->created_ms);
}

static void write_account(struct writer *writer, const void *account) {
    write_object(writer, NULL);
    write_account_fields(writer, account);
    write_object_end(writer);
}

void handle_list_accounts(struct request *request) {
    listing entries = {0};
    MAP_EACH(const struct account, account, &request->admin->access.accounts)
        VEC_PUSH(entries, (struct listed){account->name, account});
    reply_listing(request, &entries, write_account);
}

/* For the log, which tells a new password from a new role. NULL if there was neither. */
static const char *describe_update(struct request *request, const struct account *account,
                                   enum role previous, bool password_set) {
    if (account->role == previous && !password_set) return NULL;
    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    write_account_fields(&writer, account);
    if (account->role != previous) write_text(&writer, "previous_role", role_names[previous]);
    write_bool(&writer, "password_set", password_set);
    write_object_end(&writer);
    const char *kept = arena_text(&request->arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void reply_created(struct request *request, const struct account *account) {
    write_account(&request->writer, account);
    request->reply.log_detail = buffer_text(&request->reply.body);
    reply_with(request, MHD_HTTP_CREATED);
}

static void finish_creating(struct request *request) {
    const struct password_work *work = request->state;
    struct access *access = &request->admin->access;
    const char *name = json_text(request->json, "name", "");
    enum role role = asked_role(request, ROLE_VIEWER);
    const struct account *namesake = access_find_namesake(access, name);
    if (namesake)
        reply_error(request, REASON_IN_USE, "There is already an account named %s.",
                    namesake->name);
    else if (access->accounts.count >= ACCOUNTS_MAX)
        reply_error(request, REASON_LIMIT_REACHED, "There are %d accounts already.", ACCOUNTS_MAX);
    else if (access->accounts.count == 0 && role != ROLE_ADMIN)
        reply_error(request, REASON_BAD_REQUEST, "The first account must be an admin.");
    else
        reply_created(request, access_put_account(access, name, role, work->hash,
                                                  app_now_ms(request->admin->app)));
}

void handle_create_account(struct request *request) {
    struct refusal refusal;
    if (!account_name_check(json_text(request->json, "name", ""), &refusal))
        reply_refusal(request, &refusal, NULL);
    else
        passwords_work(request,
                       (struct password_work){.password = json_text(request->json, "password", ""),
                                              .then = finish_creating});
}

/* NULL, having refused the request, if there is none. */
static const struct account *named_account(struct request *request) {
    const struct account *account = access_find_account(&request->admin->access, request->id);
    if (!account)
        reply_error(request, REASON_NOT_FOUND, "There is no account named %s.", request->id);
    return account;
}

static bool is_not_last_admin(struct request *request, const struct account *account) {
    return !access_is_last_admin(&request->admin->access, account) ||
           reply_error(request, REASON_IN_USE, "%s is the last admin. Make another first.",
                       account->name);
}

static void finish_updating(struct request *request) {
    const struct password_work *work = request->state;
    struct access *access = &request->admin->access;
    const struct account *account = named_account(request);
    if (!account) return;
    enum role previous = account->role, role = asked_role(request, previous);
    if (role != ROLE_ADMIN && !is_not_last_admin(request, account)) return;
    access_put_account(access, account->name, role, work ? work->hash : NULL, 0);
    if (work) access_end_sessions(access, account->name, request->caller.digest);
    write_account(&request->writer, account);
    request->reply.log_detail = describe_update(request, account, previous, work);
    reply_ok(request);
}

void handle_update_account(struct request *request) {
    const char *password = json_text(request->json, "password", NULL);
    if (password)
        passwords_work(request,
                       (struct password_work){.password = password, .then = finish_updating});
    else
        leases_take_job(request, JOB_ACCESS, finish_updating);
}

static void delete_account(struct request *request) {
    const struct account *account = named_account(request);
    if (!account || !is_not_last_admin(request, account)) return;
    access_delete_account(&request->admin->access, account->name);
    request->reply.log_detail = "{}";
    reply_with(request, MHD_HTTP_NO_CONTENT);
}

void handle_delete_account(struct request *request) {
    leases_take_job(request, JOB_ACCESS, delete_account);
}

static void write_key(struct writer *writer, const struct credential_record *key,
                      const char *secret) {
    write_object(writer, NULL);
    write_text(writer, "id", key->id);
    write_text(writer, "name", key->name);
    write_text(writer, "role", role_names[key->role]);
    write_integer(writer, "created_ms", key->created_ms);
    write_optional_text(writer, "key", secret);
    write_object_end(writer);
}

static void write_listed_key(struct writer *writer, const void *key) {
    write_key(writer, key, NULL);
}

static const char *describe_key(struct request *request, const struct credential_record *key) {
    struct buffer text = {0};
    write_key(&(struct writer){.out = &text}, key, NULL);
    const char *kept = arena_text(&request->arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

void handle_list_keys(struct request *request) {
    listing entries = {0};
    MAP_EACH(const struct credential_record, key, &request->admin->access.keys)
        VEC_PUSH(entries, (struct listed){key->id, key});
    reply_listing(request, &entries, write_listed_key);
}

static void create_key(struct request *request) {
    struct access *access = &request->admin->access;
    if (access->keys.count >= KEYS_MAX) {
        reply_error(request, REASON_LIMIT_REACHED, "There are %d keys already.", KEYS_MAX);
        return;
    }
    const char *name = json_text(request->json, "name", "");
    struct refusal refusal;
    if (!key_name_check(name, &refusal)) {
        reply_refusal(request, &refusal, NULL);
        return;
    }
    char secret[SECRET_SIZE];
    const struct credential_record *key = access_make_key(
        access, name, asked_role(request, ROLE_VIEWER), app_now_ms(request->admin->app), secret);
    write_key(&request->writer, key, secret);
    request->reply.log_detail = request->reply.body_to_keep = describe_key(request, key);
    reply_with(request, MHD_HTTP_CREATED);
}

void handle_create_key(struct request *request) {
    leases_take_job(request, JOB_ACCESS, create_key);
}

static void revoke_key(struct request *request) {
    const struct credential_record *key = map_get(&request->admin->access.keys, request->id);
    if (!key) {
        reply_error(request, REASON_NOT_FOUND, "There is no key with that id.");
        return;
    }
    request->reply.log_detail = describe_key(request, key);
    access_revoke_key(&request->admin->access, request->id);
    reply_with(request, MHD_HTTP_NO_CONTENT);
}

void handle_revoke_key(struct request *request) {
    leases_take_job(request, JOB_ACCESS, revoke_key);
}

/* Signing in and out, and the first run. */
#include "admin/routes/routes.h"

static const char *const caller_kind_names[] = {
    [CALLER_ACCOUNT] = "account", [CALLER_KEY] = "key", [CALLER_SETUP] = "setup"};

void handle_get_session(struct request *request) {
    const struct caller *caller = &request->caller;
    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_bool(writer, "signed_in", caller->kind != CALLER_NOBODY);
    write_bool(writer, "setup_needed", request->admin->access.accounts.count == 0);
    if (caller->kind != CALLER_NOBODY) {
        write_text(writer, "name", caller->name);
        write_text(writer, "role", role_names[caller->role]);
        write_text(writer, "kind", caller_kind_names[caller->kind]);
        if (*caller->csrf) write_text(writer, "csrf", caller->csrf);
    }
    write_object_end(writer);
    reply_ok(request);
}

static void set_cookie(struct request *request, const char *secret, int life_s) {
    reply_header(request, "Set-Cookie",
                 arena_format(&request->arena,
                              SESSION_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                              secret, life_s, origin_secure(request) ? "; Secure" : ""));
}

static void start_session(struct request *request, struct caller caller) {
    struct access *access = &request->admin->access;
    int64_t now_ms = app_now_ms(request->admin->app);
    char secret[SECRET_SIZE];
    access_end_session(access, &request->caller);
    access_start_session(access, &caller, now_ms, secret);
    set_cookie(request, secret, SESSION_LIFE_S);
    request->caller = access_by_session(access, secret, now_ms);
    if (!request->reply.log_detail) request->reply.log_detail = "{}";
    handle_get_session(request);
}

static void finish_sign_in(struct request *request) {
    const struct password_work *work = request->state;
    if (guess_limits_record(request, work->account, work->right))
        start_session(request, access_by_account(&request->admin->access, work->account));
    else
        reply_error(request, REASON_UNAUTHORIZED, "The name or the password is wrong.");
}

static struct caller holder_of_key(const struct request *request) {
    return access_by_key(&request->admin->access, json_text(request->json, "key", ""));
}

static void sign_in_by_key(struct request *request) {
    struct caller caller = holder_of_key(request);
    if (!guess_limits_record(request, NULL, caller.kind != CALLER_NOBODY))
        reply_error(request, REASON_UNAUTHORIZED, "The key is wrong, or has been revoked.");
    else if (caller.role == ROLE_LOGIN)
        reply_error(request, REASON_FORBIDDEN,
                    "A key with the login role only mints players' tokens, and cannot sign in.");
    else
        start_session(request, caller);
}

/* The account's own spelling of a name that was typed in another case. */
static const char *as_saved(struct request *request, const char *typed) {
    const struct account *account = access_find_account(&request->admin->access, typed);
    return account ? arena_text(&request->arena, account->name) : typed;
}

void handle_sign_in(struct request *request) {
    const char *key = json_text(request->json, "key", NULL);
    const char *name = json_text(request->json, "name", NULL);
    const char *password = json_text(request->json, "password", NULL);
    if (key ? name || password : !name || !password)
        reply_error(request, REASON_BAD_REQUEST, "Send a name and a password, or else a key.");
    else if ((!key && !passwords_admit(request, NULL)) || !guess_limits_allow(request, name))
        return;
    else if (key && holder_of_key(request).kind == CALLER_NOBODY)
        sign_in_by_key(request); /* It is refused, which needs no lease. */
    else if (key)
        leases_take_job(request, JOB_ACCESS, sign_in_by_key);
    else
        passwords_work(request, (struct password_work){.account = as_saved(request, name),
                                                       .guess = password,
                                                       .then = finish_sign_in});
}

static void sign_out(struct request *request) {
    access_end_session(&request->admin->access, &request->caller);
    set_cookie(request, "", 0);
    reply_with(request, MHD_HTTP_NO_CONTENT);
}

void handle_sign_out(struct request *request) {
    if (*request->caller.csrf)
        leases_take_job(request, JOB_ACCESS, sign_out);
    else
        sign_out(request); /* There is no session to end. */
}

static bool awaits_setup(struct request *request) {
    return request->admin->access.accounts.count == 0 ||
           reply_error(request, REASON_FORBIDDEN, "Latch is already set up. Sign in instead.");
}

static void finish_setup(struct request *request) {
    const struct password_work *work = request->state;
    struct access *access = &request->admin->access;
    const char *name = json_text(request->json, "name", "");
    if (!awaits_setup(request)) return;
    access_put_account(access, name, ROLE_ADMIN, work->hash, app_now_ms(request->admin->app));
    request->reply.log_detail = "{\"first_account\":true}";
    start_session(request, access_by_account(access, name));
}

/* The holder of the link, or nobody, having refused the request. */
static struct caller setup_caller(struct request *request) {
    if (request->caller.kind == CALLER_SETUP) return request->caller;
    if (!awaits_setup(request)) return (struct caller){0};
    struct caller caller =
        access_by_setup(&request->admin->access, json_text(request->json, "token", ""),
                        app_now_ms(request->admin->app));
    if (!guess_limits_record(request, NULL, caller.kind != CALLER_NOBODY))
        reply_error(request, REASON_UNAUTHORIZED,
                    "The setup link is wrong or has expired. Restart the server for a new one.");
    return caller;
}

static void set_up(struct request *request) {
    struct caller caller = setup_caller(request);
    if (caller.kind == CALLER_NOBODY) return;
    const char *name = json_text(request->json, "name", "");
    const char *password = json_text(request->json, "password", "");
    struct refusal refusal;
    if (!json_get(request->json, "name") && !json_get(request->json, "password"))
        start_session(request, caller);
    else if (!account_name_check(name, &refusal))
        reply_refusal(request, &refusal, NULL);
    else
        passwords_work(request, (struct password_work){.password = password, .then = finish_setup});
}

/* The link is checked under the lease, since another node may only just have printed it. */
void handle_set_up(struct request *request) {
    if (request->caller.kind == CALLER_SETUP ||
        (awaits_setup(request) && guess_limits_allow(request, NULL)))
        leases_take_job(request, JOB_ACCESS, set_up);
}

static void finish_password_change(struct request *request) {
    const struct password_work *work = request->state;
    struct access *access = &request->admin->access;
    if (!guess_limits_record(request, work->account, work->right)) {
        reply_error(request, REASON_FORBIDDEN, "The current password is wrong.");
        return;
    }
    access_put_account(access, work->account, access_by_account(access, work->account).role,
                       work->hash, 0);
    access_end_sessions(access, work->account, request->caller.digest);
    request->reply.log_detail = "{}";
    reply_with(request, MHD_HTTP_NO_CONTENT);
}

void handle_change_password(struct request *request) {
    const char *password = json_text(request->json, "password", "");
    if (request->caller.kind != CALLER_ACCOUNT)
        reply_error(request, REASON_BAD_REQUEST, "Only an account has a password.");
    else if (passwords_admit(request, password) &&
             guess_limits_allow(request, request->caller.owner))
        passwords_work(request,
                       (struct password_work){.account = request->caller.owner,
                                              .guess = json_text(request->json, "current", ""),
                                              .password = password,
                                              .then = finish_password_change});
}

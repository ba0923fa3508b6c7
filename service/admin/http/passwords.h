/* Checks and hashes passwords on a worker, one request at a time: each takes 64 MiB. */
#pragma once

#include "admin/http/server.h"

struct password_work {
    /* If set, `guess` is checked against this account's password. */
    const char *account, *guess;
    /* If set, and any guess was right, it is hashed into `hash`. */
    const char *password;
    /* Runs once the work is done, and finds this as request->state. */
    request_step *then;

    bool right; /* The guess is the account's password, still. */
    char hash[PASSWORD_HASH_SIZE];

    struct request *request;
    char saved_hash[PASSWORD_HASH_SIZE];
    struct task task;
};

/* False, having refused the request, if `password` is given and not fit to be one, or too many are
 * waiting. Ask before counting a guess, so that only one that is checked counts. */
bool passwords_admit(struct request *request, const char *password);
/* Refuses the request likewise. */
void passwords_work(struct request *request, struct password_work work);

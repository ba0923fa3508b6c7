#include "model/access.h"

const char *const role_names[] = {"viewer", "support", "designer", "admin", "login"};

bool role_includes(enum role held, enum role needed) {
    if (held == ROLE_ADMIN || held == needed) return true;
    return needed == ROLE_VIEWER && held != ROLE_LOGIN;
}

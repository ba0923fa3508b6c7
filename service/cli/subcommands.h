/* Each returns whether it succeeded, having said why if not. */
#pragma once

#include "cli/settings.h"

bool cli_serve(const struct settings *settings);

bool cli_check(const struct settings *settings);
bool cli_convert(const struct settings *settings);

bool cli_audit(const struct settings *settings);
bool cli_backup(const struct settings *settings);
bool cli_restore(const struct settings *settings);
bool cli_admin(const struct settings *settings);

bool cli_token(const struct settings *settings);
bool cli_bots(const struct settings *settings);
bool cli_health(const struct settings *settings);

/* UTC. */
int64_t cli_now_ms(void);

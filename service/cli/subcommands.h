/* Each returns whether it succeeded, having said why if not. */
#pragma once

#include "cli/settings.h"

bool run_serve(const struct settings *settings);

bool run_check(const struct settings *settings);
bool run_convert(const struct settings *settings);

bool run_audit(const struct settings *settings);
bool run_backup(const struct settings *settings);
bool run_restore(const struct settings *settings);
bool run_admin(const struct settings *settings);

bool run_token(const struct settings *settings);
bool run_bots(const struct settings *settings);
bool run_health(const struct settings *settings);

/* UTC. */
int64_t wall_clock_ms(void);

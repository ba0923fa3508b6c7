/* Where each instance is, how many units it has, and its charges and variables, going by the ledger
 * alone. */
#pragma once

#include "model/record.h"
#include "simulator/name.h"

/* A digest of what something is and where. */
uint64_t whereabouts(const char *item, const struct location *at);
/* A digest of a variable. Those of a set add up. */
uint64_t var_digest(const char *name, struct scalar value);

/* Fails if the line takes units from where they are not, or mistakes what they are like. */
void ledger_post(const struct ledger_record *line);
/* `count` is 0 for an instance that does not exist. */
void ledger_check_count(const char *instance, int64_t count);
/* Its place, charges and variables. */
void ledger_check_instance(const struct instance_record *instance);
/* Only between changes. */
void ledger_check_line(const struct ledger_record *line);
/* One that a recent line was about. It may have ended, or been lost in a crash. */
struct name ledger_recent_instance(void);
void ledger_forget_recent(void);

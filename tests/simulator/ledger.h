/* Where each instance is and how many units it has, going by the ledger alone. */
#pragma once

#include "model/record.h"

/* A digest of what something is and where. */
uint64_t whereabouts(const char *item, const struct location *at);

/* Fails if the line takes units from where they are not. */
void ledger_post(const struct ledger_record *line);
/* `count` is 0 for an instance that does not exist. */
void ledger_check_count(const char *instance, int64_t count);
void ledger_check_place(const struct instance_record *instance);

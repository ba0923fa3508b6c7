/* Secrets come from the environment or from files, never from flags, which `ps` shows to all.
 * Each call leaves a string for free(), or NULL if there is none, and says why if it fails. */
#pragma once

#include "auth/token.h"

/* The variable's value, or what is in the file that its _FILE form names. */
bool secret_read(const char *variable, char **secret);
/* LATCH_TOKEN_SECRET, or else the one kept in the data folder. */
bool token_secret_read(const char *data, char **secret);
/* Says on standard error where token_secret_read() found it. */
void token_secret_print_source(const char *data);
/* Puts the data folder's secret aside if the server will refuse what it signs, so that `latch
 * token` does not use it. The caller has locked the folder. */
void token_secret_retire(const char *data, const struct token_secrets *in_use);
/* Draws one and keeps it in the data folder, which the caller has locked. */
bool token_secret_make(const char *data, char **secret);

/* The data folder, and durable ways to write the files in it. */
#pragma once

#include "store/error.h"

#include <limits.h>

#define DATABASE_FILE "latch.db"
#define BACKUPS_FOLDER "backups"

struct file_path {
    char text[PATH_MAX];
};

struct file_path file_path_join(const char *directory, const char *name);
/* Fails with errno's reason, as in "Cannot `verb` `path`: ...". */
bool file_fail(struct first_error *error, const char *verb, const char *path);
bool file_sync(struct first_error *error, const char *path);
/* Durably renames a finished file. If anything has failed, now or before, removes it instead. */
bool file_publish(struct first_error *error, const char *partial, const char *path);

/* Makes it and any missing parents, for their owner alone. */
bool folder_make(struct first_error *error, const char *directory);
/* Makes it, and keeps other writers out until the descriptor is closed. -1 on failure. */
int folder_lock(struct first_error *error, const char *directory);

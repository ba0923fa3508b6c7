/* A SQLite VFS that joins neighbouring writes to the write-ahead log.
 * SQLite writes each page with two system calls, neither on a block's edge, which is a good part of
 * a commit's cost. What is gathered goes out before any other use of the file, a sync above all.
 * That is safe only with synchronous=FULL, where no reader is told of a commit before its sync. */
#pragma once

#include <sqlite3.h>

/* It must stay put while registered. */
struct gathering_vfs {
    sqlite3_vfs vfs;
    sqlite3_vfs *beneath;
    char name[32];
};

/* Returns the name to open databases with. `beneath` is NULL for the system's VFS; one that does
 * not exist is handed back, for opening to fail on. */
const char *gathering_vfs_register(struct gathering_vfs *gathering, const char *beneath);
/* Once its databases have closed. Harmless on a zeroed one. */
void gathering_vfs_unregister(struct gathering_vfs *gathering);

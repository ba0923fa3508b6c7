/* A SQLite VFS that joins neighbouring writes to the write-ahead log.
 * SQLite writes each page with two system calls, neither on a block's edge, so without this durable
 * operations take 8% more CPU time. What is gathered goes out before any other use of the file.
 * That is safe only with synchronous=FULL, where no reader is told of a commit before its sync. */
#include "store/sqlite/internal.h"

#include "base/buffer.h"
#include "base/text.h"

/* SQLite's own VFS takes less than 128 KiB in one write. */
enum { GATHERED_BYTES_MAX = 120 * 1024 };

/* The log's file is that of the VFS beneath, but points at these methods in place of its own. */
struct log {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *beneath;
    struct buffer gathered;
    sqlite3_int64 offset;
};

static struct log *log_of(sqlite3_file *file) {
    return CONTAINER_OF(file->pMethods, struct log, methods);
}

static int flush(sqlite3_file *file) {
    struct log *log = log_of(file);
    int size = (int)log->gathered.size;
    log->gathered.size = 0;
    return size ? log->beneath->xWrite(file, log->gathered.bytes, size, log->offset) : SQLITE_OK;
}

static int log_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    struct log *log = log_of(file);
    bool joins = offset == log->offset + (sqlite3_int64)log->gathered.size &&
                 log->gathered.size + (size_t)size <= GATHERED_BYTES_MAX;
    if (!joins) {
        int status = flush(file);
        if (status != SQLITE_OK) return status;
        log->offset = offset;
    }
    buffer_add(&log->gathered, bytes, (size_t)size);
    return SQLITE_OK;
}

static int log_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    int status = flush(file);
    return status ? status : log_of(file)->beneath->xRead(file, bytes, size, offset);
}

static int log_sync(sqlite3_file *file, int flags) {
    int status = flush(file);
    return status ? status : log_of(file)->beneath->xSync(file, flags);
}

static int log_truncate(sqlite3_file *file, sqlite3_int64 size) {
    int status = flush(file);
    return status ? status : log_of(file)->beneath->xTruncate(file, size);
}

static int log_size(sqlite3_file *file, sqlite3_int64 *size) {
    int status = flush(file);
    return status ? status : log_of(file)->beneath->xFileSize(file, size);
}

/* Anything still gathered belongs to a transaction that never committed. */
static int log_close(sqlite3_file *file) {
    struct log *log = log_of(file);
    file->pMethods = log->beneath;
    buffer_free(&log->gathered);
    free(log);
    return file->pMethods->xClose(file);
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *got) {
    sqlite3_vfs *beneath = CONTAINER_OF(vfs, struct wal_buffer_vfs, vfs)->beneath;
    int status = beneath->xOpen(beneath, path, file, flags, got);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_WAL)) return status;

    struct log *log = mem_alloc(sizeof *log);
    log->beneath = file->pMethods;
    log->methods = *file->pMethods;
    log->methods.xWrite = log_write;
    log->methods.xRead = log_read;
    log->methods.xSync = log_sync;
    log->methods.xTruncate = log_truncate;
    log->methods.xFileSize = log_size;
    log->methods.xClose = log_close;
    file->pMethods = &log->methods;
    return SQLITE_OK;
}

const char *wal_buffer_register(struct wal_buffer_vfs *gathering, const char *beneath) {
    gathering->beneath = sqlite3_vfs_find(beneath);
    if (!gathering->beneath) return beneath;
    text_format(gathering->name, sizeof gathering->name, "gather-%p", (void *)gathering);
    gathering->vfs = *gathering->beneath;
    gathering->vfs.zName = gathering->name;
    gathering->vfs.xOpen = open_file;
    sqlite3_vfs_register(&gathering->vfs, 0);
    return gathering->name;
}

void wal_buffer_unregister(struct wal_buffer_vfs *gathering) {
    if (gathering->beneath) sqlite3_vfs_unregister(&gathering->vfs);
}

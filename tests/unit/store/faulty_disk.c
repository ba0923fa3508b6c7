#include "unit/store/faulty_disk.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"

#include <sqlite3.h>
#include <stdio.h>

enum { SECTOR_BYTES = 512 };

/* A write or, with no bytes, a truncation. */
struct change {
    size_t offset;
    struct buffer bytes;
};

/* What the platter holds of one file, and what is still in the system's cache. */
struct image {
    char *path;
    struct buffer synced;
    VEC(struct change) unsynced;
    int64_t size;
};

struct file {
    sqlite3_file base;
    struct image *image;
    sqlite3_file real[]; /* The system VFS's own. */
};

static struct faulty_disk disk;
static pointer_vec images;
static sqlite3_vfs *system_vfs;

static void resize(struct buffer *buffer, size_t size) {
    if (size > buffer->size)
        memset(buffer_reserve(buffer, size - buffer->size), 0, size - buffer->size);
    buffer->size = size;
}

/* Applies the first `size` bytes of it. */
static void apply(struct image *image, const struct change *change, size_t size) {
    if (!change->bytes.size || change->offset + size > image->synced.size)
        resize(&image->synced, change->offset + size);
    if (size) memcpy(image->synced.bytes + change->offset, change->bytes.bytes, size);
}

static void drop_unsynced(struct image *image) {
    EACH(struct change, change, image->unsynced) buffer_free(&change->bytes);
    VEC_FREE(image->unsynced);
}

static void forget(struct image *image) {
    VEC_DISCARD(images, image);
    drop_unsynced(image);
    buffer_free(&image->synced);
    free(image->path);
    free(image);
}

static struct image *find_image(const char *path) {
    EACH(void *, image, images)
        if (text_equal(((struct image *)*image)->path, path)) return *image;
    return NULL;
}

static bool is_dead(void) {
    return disk.die_at && disk.writes + disk.syncs + 1 > disk.die_at;
}

static bool strikes(int64_t *counter) {
    ++*counter;
    bool struck = is_dead() || disk.writes + disk.syncs == disk.fail_at;
    disk.faults += struck;
    return struck;
}

static bool overflows(int64_t growth) {
    int64_t used = 0;
    EACH(void *, image, images) used += ((struct image *)*image)->size;
    bool full = disk.capacity && growth > 0 && used + growth > disk.capacity;
    disk.faults += full;
    return full;
}

#define REAL(base) (((struct file *)(base))->real)
#define PASS(base, method, ...) REAL(base)->pMethods->method(REAL(base), __VA_ARGS__)

static int file_write(sqlite3_file *base, const void *bytes, int size, sqlite3_int64 offset) {
    struct image *image = ((struct file *)base)->image;
    if (strikes(&disk.writes)) return SQLITE_IOERR_WRITE;
    if (overflows(offset + size - image->size)) return SQLITE_FULL;
    struct change change = {.offset = (size_t)offset};
    buffer_add(&change.bytes, bytes, (size_t)size);
    VEC_PUSH(image->unsynced, change);
    image->size = MAX(image->size, offset + size);
    return PASS(base, xWrite, bytes, size, offset);
}

static int file_truncate(sqlite3_file *base, sqlite3_int64 size) {
    struct image *image = ((struct file *)base)->image;
    if (strikes(&disk.writes)) return SQLITE_IOERR_TRUNCATE;
    VEC_PUSH(image->unsynced, (struct change){.offset = (size_t)size});
    image->size = size;
    return PASS(base, xTruncate, size);
}

/* The image stands for the platter, so the real file needs no sync. */
static int file_sync_image(sqlite3_file *base, int flags) {
    (void)flags;
    struct image *image = ((struct file *)base)->image;
    if (strikes(&disk.syncs)) return SQLITE_IOERR_FSYNC;
    EACH(struct change, change, image->unsynced) apply(image, change, change->bytes.size);
    drop_unsynced(image);
    return SQLITE_OK;
}

// clang-format off
static int file_close(sqlite3_file *f) { return REAL(f)->pMethods->xClose(REAL(f)); }
static int file_read(sqlite3_file *f, void *to, int size, sqlite3_int64 at) { return PASS(f, xRead, to, size, at); }
static int file_size(sqlite3_file *f, sqlite3_int64 *size) { return PASS(f, xFileSize, size); }
static int file_lock(sqlite3_file *f, int level) { return PASS(f, xLock, level); }
static int file_unlock(sqlite3_file *f, int level) { return PASS(f, xUnlock, level); }
static int file_reserved(sqlite3_file *f, int *held) { return PASS(f, xCheckReservedLock, held); }
static int file_control(sqlite3_file *f, int what, void *value) { return PASS(f, xFileControl, what, value); }
static int file_sector(sqlite3_file *f) { return REAL(f)->pMethods->xSectorSize(REAL(f)); }
static int file_traits(sqlite3_file *f) { return REAL(f)->pMethods->xDeviceCharacteristics(REAL(f)); }
static int shared_map(sqlite3_file *f, int page, int size, int grow, void volatile **at) { return PASS(f, xShmMap, page, size, grow, at); }
static int shared_lock(sqlite3_file *f, int at, int count, int flags) { return PASS(f, xShmLock, at, count, flags); }
static void shared_barrier(sqlite3_file *f) { REAL(f)->pMethods->xShmBarrier(REAL(f)); }
static int shared_unmap(sqlite3_file *f, int remove) { return PASS(f, xShmUnmap, remove); }

static const sqlite3_io_methods methods = {
    2, file_close, file_read, file_write, file_truncate, file_sync_image, file_size, file_lock,
    file_unlock, file_reserved, file_control, file_sector, file_traits,
    shared_map, shared_lock, shared_barrier, shared_unmap, NULL, NULL,
};
// clang-format on

static struct image *read_image(const char *path, sqlite3_file *base) {
    struct image *image = mem_alloc(sizeof *image);
    sqlite3_int64 size = 0;
    file_size(base, &size);
    image->path = mem_text(path);
    image->size = size;
    resize(&image->synced, (size_t)size);
    if (size) file_read(base, image->synced.bytes, (int)size, 0);
    VEC_PUSH(images, image);
    return image;
}

static int disk_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *base, int flags, int *got) {
    (void)vfs;
    if (!path) return system_vfs->xOpen(system_vfs, path, base, flags, got); /* A sorter's. */
    struct file *file = (struct file *)base;
    int status = system_vfs->xOpen(system_vfs, path, file->real, flags, got);
    base->pMethods = status == SQLITE_OK ? &methods : NULL;
    if (status != SQLITE_OK) return status;
    file->image = find_image(path);
    if (!file->image) file->image = read_image(path, base);
    return SQLITE_OK;
}

static int disk_delete(sqlite3_vfs *vfs, const char *path, int sync_folder) {
    (void)vfs, (void)sync_folder;
    if (is_dead()) return SQLITE_IOERR_DELETE;
    struct image *image = find_image(path);
    if (image) forget(image);
    return system_vfs->xDelete(system_vfs, path, false);
}

struct faulty_disk *faulty_disk_reset(void) {
    static sqlite3_vfs vfs;
    if (!system_vfs) {
        system_vfs = sqlite3_vfs_find(NULL);
        vfs = *system_vfs;
        vfs.zName = FAULTY_DISK;
        vfs.szOsFile += (int)sizeof(struct file);
        vfs.xOpen = disk_open;
        vfs.xDelete = disk_delete;
        sqlite3_vfs_register(&vfs, false);
    }
    while (images.count) forget(images.at[0]);
    VEC_FREE(images);
    disk = (struct faulty_disk){0};
    return &disk;
}

void faulty_disk_cut_power(void) {
    disk.die_at = -1;
}

static void apply_some(struct image *image, uint64_t *random) {
    EACH(struct change, change, image->unsynced) {
        *random = hash_integer(*random, 1);
        size_t size = change->bytes.size;
        if (*random % 16 == 1) size = MIN(size, SECTOR_BYTES);
        if (*random % 16 != 0) apply(image, change, size);
    }
}

void faulty_disk_restore_power(uint64_t seed) {
    EACH(void *, entry, images) {
        struct image *image = *entry;
        if (seed) apply_some(image, &seed);
        FILE *file = fopen(image->path, "w");
        if (!file) continue; /* Renamed since, as a finished backup is. */
        fwrite(buffer_text(&image->synced), 1, image->synced.size, file);
        fclose(file);
    }
    faulty_disk_reset();
}

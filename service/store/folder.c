#include "store/folder.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_path file_path_join(const char *directory, const char *name) {
    struct file_path path;
    /* SQLite would take a relative path that starts "file:" for a URI. */
    text_format(path.text, sizeof path.text, "%s%s/%s",
                text_starts_with(directory, "file:") ? "./" : "", directory, name);
    return path;
}

bool file_fail(struct first_error *error, const char *verb, const char *path) {
    return first_error_set(error, "Cannot %s %s: %s.", verb, path, strerror(errno));
}

bool file_sync(struct first_error *error, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return file_fail(error, "open", path);
    bool synced = fsync(file) == 0 || file_fail(error, "sync", path);
    close(file);
    return synced;
}

static struct file_path parent_of(const char *path) {
    struct file_path copy, parent;
    text_copy(copy.text, sizeof copy.text, path);
    text_copy(parent.text, sizeof parent.text, dirname(copy.text));
    return parent;
}

bool file_publish(struct first_error *error, const char *partial, const char *path) {
    if (!error->failed && file_sync(error, partial) && rename(partial, path) != 0)
        file_fail(error, "write", path);
    if (!error->failed) return file_sync(error, parent_of(path).text);
    unlink(partial);
    return false;
}

bool folder_make(struct first_error *error, const char *directory) {
    if (access(directory, F_OK) == 0) return true;
    struct file_path parent = parent_of(directory);
    if (!text_equal(parent.text, directory) && !folder_make(error, parent.text)) return false;
    if (mkdir(directory, S_IRWXU) != 0 && errno != EEXIST)
        return file_fail(error, "make the folder", directory);
    return file_sync(error, parent.text);
}

int folder_lock(struct first_error *error, const char *directory) {
    if (!folder_make(error, directory)) return -1;
    /* Not the database itself: closing a descriptor for that would drop SQLite's own locks. */
    int lock = open(file_path_join(directory, "lock").text, O_RDWR | O_CREAT | O_CLOEXEC,
                    S_IRUSR | S_IWUSR);
    if (lock < 0) {
        file_fail(error, "write in", directory);
        return -1;
    }
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;

    if (errno == EWOULDBLOCK)
        first_error_set(error, "Another server is using the data folder %s. Stop it first.",
                        directory);
    else
        file_fail(error, "lock", directory);
    close(lock);
    return -1;
}

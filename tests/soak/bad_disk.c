/* Preloaded into the server, it makes the disk misbehave while a file exists in $BAD_DISK:
 *   slow    each sync takes 10 ms more
 *   hold    a sync renames it to `held`, and waits until that is removed
 *   broken  a sync fails, though what was written stays
 *   full    a write fails */
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *path_of(const char *fault, char path[PATH_MAX]) {
    (void)snprintf(path, PATH_MAX, "%s/%s", getenv("BAD_DISK"), fault);
    return path;
}

static bool is(const char *fault) {
    char path[PATH_MAX];
    return access(path_of(fault, path), F_OK) == 0;
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

static int sync_badly(long call, int descriptor) {
    char hold[PATH_MAX], held[PATH_MAX];
    (void)rename(path_of("hold", hold), path_of("held", held));
    while (is("held")) usleep(1000);
    if (is("slow")) usleep(10000);
    return is("broken") ? fail(EIO) : (int)syscall(call, descriptor);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fsync(int descriptor) {
    return sync_badly(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    return sync_badly(SYS_fdatasync, descriptor);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t offset) {
    return is("full") ? fail(ENOSPC) : syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

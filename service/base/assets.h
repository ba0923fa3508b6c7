/* Files built into the binary: schema/..., migrations/... and web/..., sorted by path. */
#pragma once

#include <stddef.h>

struct asset {
    const char *path;
    const char *bytes; /* Followed by a NUL, which `size` leaves out. */
    size_t size;
};

extern const struct asset assets[];
extern const size_t asset_count;

const struct asset *asset_find(const char *path);

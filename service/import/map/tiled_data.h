/* The tiles of a Tiled layer, in each way that Tiled stores them. */
#pragma once

#include "import/map/level.h"

/* A gid without the four bits that flip and turn its tile. */
static inline uint32_t tiled_plain_gid(int64_t gid) {
    return (uint32_t)gid & 0x0FFFFFFFu;
}

/* The `count` gids in `data`, which belongs to `layer` or to one of its chunks. Release them with
 * free(). NULL after an error. */
uint32_t *tiled_decode(struct import_job *job, const cJSON *layer, const cJSON *data, size_t count,
                       const char *path);

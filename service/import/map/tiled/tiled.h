/* Tiled's maps. Its XML is first made into its JSON, so that there is one reader of its model. */
#pragma once

#include "import/map/level.h"

bool tiled_recognise(const cJSON *json);
void tiled_read(struct levels *levels, const cJSON *json);

/* ---- from_xml.c ---- */
/* Whether text starts as a map, a tileset or a template does in XML. */
bool tiled_recognise_xml(const char *start);
/* Any of those as Tiled would save it in JSON, or NULL after an error. `path` is for notes. */
cJSON *tiled_from_xml(struct import_job *job, const char *path, struct buffer *text);

/* ---- tile_data.c ---- */
/* A gid without the four bits that flip and turn its tile. */
static inline uint32_t tiled_plain_gid(int64_t gid) {
    return (uint32_t)gid & 0x0FFFFFFFu;
}

/* The `count` gids in `data`, which belongs to `layer` or to one of its chunks. Release them with
 * free(). NULL after an error. */
uint32_t *tiled_decode(struct import_job *job, const cJSON *layer, const cJSON *data, size_t count,
                       const char *path);

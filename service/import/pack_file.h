/* A content pack as a file to import. */
#pragma once

#include "import/job.h"

bool pack_file_recognise(const cJSON *json);
/* Moves the definitions out of `json` into the result, and decodes the icons. */
void pack_file_import(struct import_job *job, cJSON *json);

/* The bytes that `text` spells in base64, or NULL. Whitespace is passed over. */
void *import_decode_base64(struct arena *arena, const char *text, size_t *size);

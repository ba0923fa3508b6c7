/* Pictures for items and options, kept in the database. */
#pragma once

#include "app/app.h"

/* PNG, JPEG or WebP, as its bytes say; NULL for anything else, or if it is too large. */
const char *icon_media_type(const void *bytes, size_t size);
/* An upload's id is its hash. False if `id` is such a hash, of another picture. */
bool icon_id_fits(const char *id, const void *bytes, size_t size);
/* It must have a media type. */
void icon_save(struct app *app, const char *id, const void *bytes, size_t size);

/* Pictures for items and options, kept in the database. */
#include "admin/routes/routes.h"
#include "base/hash.h"
#include "base/text.h"

#include <sodium.h>

enum { HEADER_BYTES = 16, HASH_BYTES = crypto_generichash_BYTES_MIN, HASH_DIGITS = 2 * HASH_BYTES };

const char *icon_media_type(const void *bytes, size_t size) {
    const char *at = bytes;
    if (size < HEADER_BYTES || size > ICON_BYTES_MAX) return NULL;
    if (memcmp(at, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", HEADER_BYTES) == 0) return "image/png";
    if (memcmp(at, "\xff\xd8\xff", 3) == 0) return "image/jpeg";
    if (memcmp(at, "RIFF", 4) == 0 && memcmp(at + 8, "WEBPVP8", 7) == 0) return "image/webp";
    return NULL;
}

static void id_of(const void *bytes, size_t size, char id[HASH_DIGITS + 1]) {
    unsigned char hash[HASH_BYTES];
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    sodium_bin2hex(id, HASH_DIGITS + 1, hash, sizeof hash);
}

bool icon_id_fits(const char *id, const void *bytes, size_t size) {
    if (strspn(id, "0123456789abcdef") != HASH_DIGITS || id[HASH_DIGITS]) return true;
    char own[HASH_DIGITS + 1];
    id_of(bytes, size, own);
    return text_equal(id, own);
}

void icon_save(struct app *app, const char *id, const void *bytes, size_t size) {
    struct icon_record icon = {id, icon_media_type(bytes, size), bytes, size};
    app_save(app, &(struct record){.kind = RECORD_ICON, .icon = icon});
}

void handle_upload_icon(struct request *request) {
    const struct buffer *body = &request->body;
    const char *media_type = icon_media_type(body->bytes, body->size);
    if (!media_type) {
        reply_error(request, REASON_INVALID_CONTENT, "An icon is a PNG, JPEG or WebP image.");
        return;
    }
    char id[HASH_DIGITS + 1];
    id_of(body->bytes, body->size, id);
    icon_save(request->admin->app, id, body->bytes, body->size);

    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_text(writer, "id", id);
    write_text(writer, "url", arena_format(&request->arena, API_ROOT "/icons/%s", id));
    write_text(writer, "media_type", media_type);
    write_integer(writer, "bytes", (int64_t)body->size);
    write_object_end(writer);
    request->reply.log_detail = buffer_text(&request->reply.body);
    reply_with(request, MHD_HTTP_CREATED);
}

static void reply_icon(struct request *request) {
    const struct icon_record *image = &request->query_task.answer.rows.at->record.icon;
    const char *etag = etag_of_hash(request, hash_bytes(0, image->bytes, image->size));
    request->reply.caching = "public, max-age=3600";
    reply_header(request, "Access-Control-Allow-Origin", "*"); /* For games in a browser. */
    if (reply_if_unchanged(request, etag)) return;
    request->reply.media_type = image->media_type;
    buffer_add(&request->reply.body, image->bytes, image->size);
    reply_ok(request);
}

void handle_get_icon(struct request *request) {
    if (query_from_request(request, QUERY_ICON)) query_ask(request, reply_icon);
}

/* Files that are built into the binary: pages, schemas and examples. No path reaches the disk. */
#include "admin/routes/routes.h"
#include "base/assets.h"
#include "base/hash.h"
#include "base/text.h"

static const struct {
    const char *extension, *media_type;
} media_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".woff2", "font/woff2"},
};

/* The asset, or the compressed copy that the bundler has left beside it, if the client reads that.
 */
static const struct asset *encoded(struct request *request, const struct asset *asset) {
    const struct asset *compressed =
        asset_find(arena_format(&request->arena, "%s.gz", asset->path));
    if (!compressed) return asset;
    reply_header(request, "Vary", "Accept-Encoding");
    if (!request_accepts_gzip(request)) return asset;
    reply_header(request, "Content-Encoding", "gzip");
    return compressed;
}

static void reply_asset(struct request *request, const struct asset *asset) {
    /* The bundler names these for their content. */
    if (text_starts_with(asset->path, "web/assets/")) {
        request->reply.caching = "public, max-age=31536000, immutable";
    } else {
        const char *etag = etag_of_hash(request, hash_bytes(0, asset->bytes, asset->size));
        request->reply.caching = "no-cache";
        if (reply_if_unchanged(request, etag)) return;
    }
    request->reply.media_type = "application/octet-stream";
    for (size_t i = 0; i < COUNT_OF(media_types); i++)
        if (text_equal(strrchr(asset->path, '.'), media_types[i].extension))
            request->reply.media_type = media_types[i].media_type;
    const struct asset *sent = encoded(request, asset);
    buffer_add(&request->reply.body, sent->bytes, sent->size);
    reply_ok(request);
}

static const char *page_policy(struct request *request) {
    const char *game = origin_game_url(request);
    /* A policy cannot name an IPv6 address, so any host on that port must do. */
    const char *bracket = strchr(game, ']');
    if (bracket)
        game = arena_format(&request->arena, "%.*s*%s", (int)strcspn(game, "["), game, bracket + 1);
    return arena_format(&request->arena,
                        "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' %s; "
                        "object-src 'none'; base-uri 'none'; form-action 'self'; "
                        "frame-ancestors 'none'",
                        game);
}

void handle_get_page(struct request *request) {
    const char *path = request->path + (*request->path == '/');
    const struct asset *asset = asset_find(arena_format(&request->arena, "web/%s", path));
    /* What does not look like a file is a place within a page. */
    if (!asset && !strchr(path, '.')) {
        asset = asset_find(
            arena_format(&request->arena, "web/%.*s.html", (int)strcspn(path, "/"), path));
        if (!asset) asset = asset_find("web/index.html");
    }
    if (!asset) {
        reply_error(request, REASON_NOT_FOUND, "There is no such page.");
        return;
    }
    request->reply.policy = page_policy(request);
    reply_asset(request, asset);
}

void handle_get_schema(struct request *request) {
    static const char *const endings[] = {"", ".json", ".schema.json"};
    const struct asset *asset = NULL;
    for (size_t i = 0; !asset && i < COUNT_OF(endings); i++)
        asset = asset_find(arena_format(&request->arena, "schema/%s%s", request->id, endings[i]));
    if (asset)
        reply_asset(request, asset);
    else
        reply_error(request, REASON_NOT_FOUND,
                    "The schemas are content, protocol, openapi and asyncapi.");
}

void handle_get_example(struct request *request) {
    const struct asset *asset =
        asset_find(arena_format(&request->arena, "schema/examples/%s.json", request->id));
    if (asset)
        reply_asset(request, asset);
    else
        reply_error(request, REASON_NOT_FOUND,
                    "The examples are station, outpost, extraction and scripted.");
}

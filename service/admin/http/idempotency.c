/* Idempotency-Key. The first success is saved in the transaction of its effect, and told again. */
#include "admin/http/server.h"
#include "base/hash.h"
#include "base/text.h"

static enum MHD_Result hash_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      const char *value) {
    (void)kind;
    *(uint64_t *)context += hash_text(hash_text(0, name), value); /* In any order. */
    return MHD_YES;
}

/* A POST's key is strict: it may not be used for another request. Programs may send any key
 * with a PUT, PATCH or DELETE, so those keep their receipts apart, take such a request as new, and
 * ignore a key that a POST would refuse. */
static bool is_post(const struct request *request) {
    return text_equal(request->method, "POST");
}

static uint64_t fingerprint(const struct request *request) {
    uint64_t hash = hash_text(0, request->path);
    if (!is_post(request)) hash = hash_text(hash, request->method);
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, hash_parameter, &hash);
    if (!request->json) return hash_bytes(hash, request->body.bytes, request->body.size);

    /* A quick hash of a password must never reach the disk. */
    JSON_EACH(member, request->json)
        if (!text_equal(member->string, "password") && !text_equal(member->string, "current"))
            hash += hash_text(json_hash(member), member->string);
    return hash;
}

static void on_receipt(void *context, const struct receipt_record *receipt) {
    struct request *request = context;
    bool same = receipt && receipt->fingerprint == request->receipt.fingerprint;
    if (!receipt || (!same && !is_post(request))) {
        request->step = request->route->handle;
        return;
    }
    request->receipt.key = NULL;
    if (!same) {
        reply_error(request, REASON_KEY_REUSED,
                    "This Idempotency-Key was used for a different request.");
        return;
    }
    char *body;
    unsigned status = (unsigned)strtoul(receipt->answer, &body, 10);
    int etag_size = (int)strcspn(body, " ");
    if (etag_size)
        reply_header(request, "ETag", arena_format(&request->arena, "%.*s", etag_size, body));
    buffer_add_text(&request->reply.body, body + etag_size + 1);
    reply_header(request, "Idempotent-Replayed", "true");
    reply_with(request, status);
}

static void find_receipt(struct request *request) {
    app_find_receipt(request->admin->app, request->receipt.scope, request->receipt.key, on_receipt,
                     request);
}

void idempotency_run(struct request *request) {
    if (request->receipt.key)
        leases_take_key(request, find_receipt);
    else
        request->route->handle(request);
}

void idempotency_begin(struct request *request) {
    const char *key = request_header(request, "Idempotency-Key");
    const struct route *route = request->route;
    bool keeps_receipt = !request_is_read(request) && !route->signs_in && !route->no_receipt;
    bool is_usable =
        key && *key && strlen(key) <= IDEMPOTENCY_KEY_BYTES_MAX && utf8_valid(key, strlen(key));
    if (!key || !keeps_receipt || request->dry_run || (!is_usable && !is_post(request))) {
        route->handle(request);
        return;
    }
    if (!is_usable) {
        reply_error(request, REASON_BAD_REQUEST, "An Idempotency-Key is 1 to %d bytes of text.",
                    IDEMPOTENCY_KEY_BYTES_MAX);
        return;
    }

    request->receipt.scope =
        arena_format(&request->arena, "%s%s", is_post(request) ? "/" : "//", request->caller.owner);
    request->receipt.key = arena_text(&request->arena, key);
    request->receipt.fingerprint = fingerprint(request);
    idempotency_run(request);
}

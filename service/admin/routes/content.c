/* Reading content, and what saving it shares with that. */
#include "admin/routes/routes.h"
#include "base/hash.h"
#include "content/pack.h"

const char *etag_of_pack(struct request *request, const struct catalogue *catalogue) {
    return arena_format(&request->arena, "\"%lld\"", (long long)catalogue->revision);
}

static uint64_t hash_part(uint64_t hash, const cJSON *part) {
    return hash_integer(hash, part && part->child ? json_hash(part) : 0);
}

const char *etag_of_rules(struct request *request, const struct catalogue *catalogue) {
    uint64_t hash = hash_part(0, json_get(catalogue->pack, "rules"));
    return etag_of_hash(request, hash_part(hash, json_get(catalogue->pack, "encumbrance")));
}

const char *etag_of_definition(struct request *request, const struct catalogue *catalogue) {
    const struct definition *found = catalogue_find(catalogue, request->collection, request->id);
    return found ? etag_of_hash(request, found->fingerprint) : NULL;
}

bool content_refuse_missing(const struct request *request, struct refusal *refusal) {
    return refuse(refusal, REASON_NOT_FOUND, "There is no \"%s\" among the %s.", request->id,
                  collection_names[request->collection]);
}

struct pack_read {
    struct content_job job;
    struct request *request;
    void (*work)(struct request *request, const struct catalogue *catalogue);
    request_step *then;
};

static void read_on_worker(struct content_job *job, const struct catalogue *present) {
    struct pack_read *reading = CONTAINER_OF(job, struct pack_read, job);
    reading->work(reading->request, present);
}

static void finish_read(struct content_job *job) {
    struct pack_read *reading = CONTAINER_OF(job, struct pack_read, job);
    reading->then(reading->request);
}

static bool is_queued(const struct request *request) {
    return request->pack_turn != PACK_TURN_NONE && request->connection && !request->reply.status;
}

static size_t queue_length(const struct admin *admin) {
    size_t length = 0;
    EACH(void *, it, admin->requests) length += is_queued(*it);
    return length;
}

/* The holder of the turn, or else the oldest that waits for it. */
static const struct request *first_queued(const struct admin *admin) {
    const struct request *first = NULL;
    EACH(void *, it, admin->requests) {
        const struct request *other = *it;
        if (is_queued(other) && (!first || other->pack_turn == PACK_TURN_HELD)) first = other;
    }
    return first;
}

/* Reads share the queue of saves, since a save frees the catalogue that it replaces. They join it
 * one at a time, so that a save waits for one read at most. */
static void take_turn(struct request *request) {
    struct admin *admin = request->admin;
    if (first_queued(admin) != request) {
        request->retry = take_turn;
        admin_keep_ticking(admin);
        return;
    }
    request->pack_turn = PACK_TURN_HELD;
    if (!content_enqueue(&admin->content, &request->pack_read->job)) content_reply_busy(request);
}

void content_read(struct request *request,
                  void (*work)(struct request *request, const struct catalogue *catalogue),
                  request_step *then) {
    if (!request->pack_turn && queue_length(request->admin) >= CONTENT_JOBS_MAX) {
        content_reply_busy(request);
        return;
    }
    request->pack_read = ARENA_NEW(&request->arena, struct pack_read, 1);
    *request->pack_read =
        (struct pack_read){{.work = read_on_worker, .done = finish_read}, request, work, then};
    if (!request->pack_turn) request->pack_turn = PACK_TURN_AWAITED;
    take_turn(request);
}

void content_end_turn(struct request *request) {
    request->pack_turn = PACK_TURN_NONE;
    requests_retry(request->admin);
}

void content_reply_busy(struct request *request) {
    reply_error(request, REASON_OVERLOADED, "%d requests for content are waiting already.",
                CONTENT_JOBS_MAX);
}

static void write_pack(struct request *request, const struct catalogue *catalogue) {
    reply_header(request, "ETag", etag_of_pack(request, catalogue));
    write_json(&request->writer, NULL, catalogue->pack);
}

void handle_get_content(struct request *request) {
    const char *etag = etag_of_pack(request, app_catalogue(request->admin->app));
    if (etag_listed(request_header(request, "If-None-Match"), etag))
        reply_if_unchanged(request, etag);
    else
        content_read(request, write_pack, reply_ok);
}

static void write_part(struct writer *writer, const cJSON *pack, const char *key,
                       const char *otherwise) {
    if (json_get(pack, key))
        write_json(writer, key, json_get(pack, key));
    else
        write_raw(writer, key, otherwise);
}

void handle_get_rules(struct request *request) {
    const struct catalogue *catalogue = app_catalogue(request->admin->app);
    if (reply_if_unchanged(request, etag_of_rules(request, catalogue))) return;
    write_object(&request->writer, NULL);
    write_part(&request->writer, catalogue->pack, "rules", "{}");
    write_part(&request->writer, catalogue->pack, "encumbrance", "[]");
    write_object_end(&request->writer);
    reply_ok(request);
}

static void write_source(struct writer *writer, const void *source) {
    write_json(writer, NULL, source);
}

void handle_list_definitions(struct request *request) {
    listing entries = {0};
    definition_list all = app_catalogue(request->admin->app)->definitions[request->collection];
    EACH(const struct definition *const, it, all)
        VEC_PUSH(entries, (struct listed){(*it)->id, (*it)->source});
    reply_listing(request, &entries, write_source);
}

/* NULL, having refused the request, if there is none. */
static const struct definition *named_definition(struct request *request) {
    const struct definition *definition =
        catalogue_find(app_catalogue(request->admin->app), request->collection, request->id);
    if (!definition) {
        struct refusal refusal;
        content_refuse_missing(request, &refusal);
        reply_refusal(request, &refusal, NULL);
    }
    return definition;
}

void handle_get_definition(struct request *request) {
    const struct definition *definition = named_definition(request);
    if (!definition) return;
    if (reply_if_unchanged(request, etag_of_hash(request, definition->fingerprint))) return;
    write_json(&request->writer, NULL, definition->source);
    reply_ok(request);
}

static void write_references(struct request *request, const struct catalogue *catalogue) {
    cJSON *references = pack_references(catalogue->pack, request->collection, request->id);
    write_object(&request->writer, NULL);
    write_json(&request->writer, "data", references);
    write_text(&request->writer, "next", NULL);
    write_object_end(&request->writer);
    cJSON_Delete(references);
}

void handle_list_references(struct request *request) {
    if (named_definition(request)) content_read(request, write_references, reply_ok);
}

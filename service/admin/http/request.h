/* One HTTP request, from its headers to its answer.
 *
 * A request moves by steps. A step answers it, or starts work whose callback answers it or names
 * the next step. Steps run outside the app's callbacks, so they may submit commands. Until it is
 * answered its connection is suspended, and so the request outlives the work that it started. */
#pragma once

#include "admin/http/stream.h"
#include "app/app.h"
#include "auth/access.h"
#include "json/writer.h"

#include <microhttpd.h>

struct admin;
struct download;
struct request;
typedef void request_step(struct request *request);

struct header {
    const char *name, *value;
};

struct reply {
    unsigned status; /* 0 until it is answered. */
    uint64_t round;  /* It goes out once this round is saved. */
    struct buffer body;
    struct download *download; /* A file to send in place of `body`, or NULL. */
    const char *media_type;    /* NULL for JSON. */
    const char *caching;       /* Cache-Control; NULL for no-store. */
    const char *policy;        /* Content-Security-Policy; NULL to allow nothing. */
    VEC(struct header) headers;
    const char *body_to_keep; /* For its receipt, if `body` holds a secret. */
    const char *log_detail;   /* JSON. If set, a success goes in the admin log. */
};

struct request {
    struct admin *admin;
    struct MHD_Connection *connection; /* NULL once it has closed. */
    const char *method, *path;
    const struct route *route;
    const char *id;             /* The path's {id}. */
    const char *key;            /* The path's {key}. */
    enum collection collection; /* The path's {collection}. */
    struct caller caller;
    bool dry_run;

    size_t received_bytes;
    struct buffer body;
    struct {
        struct MHD_PostProcessor *parser; /* While such a body arrives. */
        size_t file_count;                /* 0 for any other kind of body. */
        size_t last_offset;               /* Of the last file, in `body`. */
    } multipart;
    cJSON *json; /* The body, checked, for a route that names a schema. */
    size_t json_values;

    request_step *step;  /* To run next, or NULL. */
    request_step *retry; /* Becomes `step` when any other request is answered. */
    bool suspended;
    bool refused_early; /* Refused before its body was read. */
    bool querying;      /* A stream's query, or a download's read, is with a worker. */
    /* Requests read the whole pack in turns, and one holds its turn until it is answered. */
    enum { PACK_TURN_NONE, PACK_TURN_AWAITED, PACK_TURN_HELD } pack_turn;
    struct pack_read *pack_read;

    struct {
        const char *scope;
        const char *key; /* Set while no other request may use it. */
        uint64_t fingerprint;
    } receipt;

    struct client client;
    struct query_task query_task;
    request_step *after_query;
    struct stream stream;
    void *state; /* The handler's, from request_state(). */
    void (*free_state)(void *state);

    struct reply reply;
    struct writer writer; /* Into reply.body. */
    struct arena arena;
};

/* Each is NULL when absent. */
const char *request_header(const struct request *request, const char *name);
const char *request_parameter(const struct request *request, const char *name);
/* For a list, which some clients send by repeating the parameter: all of its values, with commas
 * between; or "". request_parameter() gives only the first. */
const char *request_parameter_list(struct request *request, const char *name);
/* A copy of all of a header's lines, of which request_header() gives only the first. Or NULL. */
char *request_header_joined(struct request *request, const char *name, char separator);
bool request_accepts_gzip(struct request *request);
bool request_is_read(const struct request *request);
/* Has a success logged, with the JSON body as its detail. */
void request_log_body(struct request *request);

const char *etag_of_hash(struct request *request, uint64_t hash);
/* Whether the header lists `etag`, or is `*`. A NULL `etag` is of something that does not exist. */
bool etag_listed(const char *header, const char *etag);

/* Gives each request that is waiting for another a new try. */
void requests_retry(struct admin *admin);

/* Zeroed storage that lasts as long as the request. `release`, or NULL, frees what it holds. */
NEVER_NULL void *request_state(struct request *request, size_t size, void (*release)(void *state));
/* libmicrohttpd leaves a suspended connection alone until it is resumed. */
void request_suspend(struct request *request);
/* Lets a suspended request go on, in a moment. */
void request_resume(struct request *request);

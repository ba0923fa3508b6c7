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
struct request;
typedef void request_step(struct request *request);

struct header {
    const char *name, *value;
};

struct reply {
    unsigned status; /* 0 until it is answered. */
    uint64_t round;  /* It goes out once this round is saved. */
    struct buffer body;
    const char *media_type; /* NULL for JSON. */
    const char *caching;    /* Cache-Control; NULL for no-store. */
    const char *policy;     /* Content-Security-Policy; NULL to allow nothing. */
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
    enum collection collection; /* The path's {collection}. */
    struct caller caller;
    bool dry_run;

    struct buffer body;
    cJSON *json; /* The body, checked, for a route that names a schema. */
    size_t json_values;

    request_step *step;  /* To run next, or NULL. */
    request_step *retry; /* Becomes `step` when any other request is answered. */
    bool suspended;
    bool cut_short; /* Refused before its body was read. */
    bool querying;  /* A stream's query is out. */
    /* Requests read the whole pack in turns, and one holds its turn until it is answered. */
    enum { PACK_TURN_NONE, PACK_TURN_AWAITED, PACK_TURN_HELD } pack_turn;
    struct pack_reading *pack_reading;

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
/* These two refuse the request, and return false, if the parameter is there and malformed. */
bool request_flag(struct request *request, const char *name, bool *flag);
bool request_integer(struct request *request, const char *name, int64_t least, int64_t most,
                     int64_t *integer);
bool request_is_read(const struct request *request);
/* Has a success logged, with the JSON body as its detail. */
void request_log_body(struct request *request);

enum { ETAG_SIZE = 24 };

void etag_of_hash(uint64_t hash, char etag[ETAG_SIZE]);
/* Whether the header lists `etag`, or is `*`. A NULL `etag` is of something that does not exist. */
bool etag_listed(const char *header, const char *etag);

/* Gives each request that is waiting for another a new try. */
void requests_retry(struct admin *admin);

/* Zeroed storage that lasts as long as the request. `release`, or NULL, frees what it holds. */
NEVER_NULL void *request_state(struct request *request, size_t size, void (*release)(void *state));
/* Asks request->query_task.query. A refusal answers the request, and `then` follows otherwise. */
void request_query(struct request *request, request_step *then);

/* Work on the reply, and then one call that answers. */
void reply_header(struct request *request, const char *name, const char *value);
/* Sets the ETag, and answers 304 if the client has that already. */
bool reply_if_unchanged(struct request *request, const char *etag);
/* A success also puts its receipt and its line of the admin log in the round that is filling: so
 * answer from the callback that made the change. */
void reply_with(struct request *request, unsigned status);
void reply_ok(struct request *request);
/* Returns false, for `return reply_error(...)`. */
PRINTF_LIKE(3)
bool reply_error(struct request *request, enum reason reason, const char *format, ...);
/* `problems` may be NULL. */
void reply_refusal(struct request *request, const struct refusal *refusal,
                   const struct problems *problems);
/* For a refusal with more to say: between these, write `errors` and any other members. */
void reply_refusal_begin(struct request *request, const struct refusal *refusal);
void reply_refusal_end(struct request *request, const struct refusal *refusal);

/* A page: between these, write its entries. */
void reply_page_begin(struct request *request);
void reply_page_end(struct request *request, const char *next);

/* Hands the reply to libmicrohttpd. */
enum MHD_Result reply_send(struct request *request);

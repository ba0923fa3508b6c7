/* One HTTP request, from its headers to its answer.
 *
 * A request moves by steps. A step answers it, or starts work whose callback answers it or names
 * the next step. Steps run outside the app's callbacks, so they may submit commands. Until it is
 * answered its connection is suspended, and so the request outlives the work that it started. */
#pragma once

#include "admin/http/stream.h"
#include "app/cluster.h"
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

struct request_lease {
    enum request_lease_stage {
        LEASE_STAGE_NONE,
        LEASE_STAGE_WANTED,
        LEASE_STAGE_CLAIMED, /* No other request of this node's has it. */
        LEASE_STAGE_HELD,    /* Nor has another node. A single server stops short of this. */
    } stage;
    enum lease_kind kind;
    request_step *then;
    int64_t since_ms;
    char id[ID_SIZE];
};

struct peer_answer {
    int64_t node;
    cJSON *json; /* Or NULL. */
    bool awaited;
};

struct request {
    struct admin *admin;
    struct MHD_Connection *connection; /* NULL once it has closed, and if it has a `front`. */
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
    request_step *poll;  /* Becomes `step` at the next tick, or when the cluster changes. */
    uint64_t step_round; /* `step` waits until this is saved. */
    int64_t held_ms;     /* When it began to wait for this node to catch up, or 0. */
    bool suspended;
    bool refused_early; /* Refused before its body was read. */
    bool querying;      /* It is answered, but a query, a load or a read of its own is still out. */
    /* Requests read the whole pack in turns, and one holds its turn until it is answered. */
    enum { PACK_TURN_NONE, PACK_TURN_AWAITED, PACK_TURN_HELD } pack_turn;
    struct pack_read *pack_read;

    struct {
        const char *scope;
        const char *key; /* NULL if no receipt is to be kept. */
        uint64_t fingerprint;
    } receipt;

    /* These are for the files of cluster/. */
    struct request_lease key_lease, job_lease;
    enum shared_job job;
    struct {
        bool awaited; /* The answer waits for the other nodes. */
        int64_t version, until_ms;
    } spread;
    struct {
        enum relay_stage {
            RELAY_NONE,
            RELAY_PINGED,
            RELAY_SENT,
            RELAY_PAUSED,
            RELAY_STREAMING
        } stage;
        int64_t node, serial, retry_ms, until_ms;
        bool may_have_run;
    } relay;
    struct {
        int64_t node; /* The one that relayed it here, until it is finished; else 0. */
        int64_t serial;
        cJSON *parameters; /* Pairs of a name and a value. */
        bool gone;
    } front;
    struct {
        request_step *then; /* Set while it waits. */
        int64_t serial, until_ms;
        VEC(struct peer_answer) answers; /* One for each other node. */
    } gather;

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

/* Adds it to the admin's requests. */
NEVER_NULL struct request *request_create(struct admin *admin, const char *method,
                                          const char *path);
/* Runs the steps that are due, and returns whether its answer may go out. */
bool request_run_steps(struct request *request);
/* Whether that would do anything. */
bool request_is_due(const struct request *request);
/* In the filling round. */
void request_release_leases(struct request *request);
void request_forget_answers(struct request *request);
/* Nobody waits for it any more. */
void request_close(struct request *request);

/* Each is NULL when absent. A request that has a `front` may be asked only for parameters. */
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
/* Runs `step` in a moment, for a request that waits for another node. */
void request_poll(struct request *request, request_step *step);
/* Cuts that moment short, for all of them. */
void requests_poll(struct admin *admin);

/* Zeroed storage that lasts as long as the request. `release`, or NULL, frees what it holds. */
NEVER_NULL void *request_state(struct request *request, size_t size, void (*release)(void *state));
/* libmicrohttpd leaves a suspended connection alone until it is resumed. */
void request_suspend(struct request *request);
/* Lets a suspended request go on, in a moment. */
void request_resume(struct request *request);

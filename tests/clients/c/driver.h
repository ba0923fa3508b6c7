/* Lets the scenario runner drive the C library. See clients/scenarios/README.md. */
#pragma once

#include <cjson/cJSON.h>
#include <latch.h>

enum { CALLS_MAX = 4096, NAME_SIZE = 160 };

/* A command that waits for an event. */
struct call {
    char id[NAME_SIZE];
    latch_request_id request; /* 0 for `connect`. */
    bool gives_object;        /* Otherwise it gives its use, if it has one. */
};

struct endpoint {
    struct endpoint *next;
    char name[NAME_SIZE];
    struct latch_client *client;
    bool host;
    cJSON *conditions;
    struct websocket *socket;
    struct call calls[CALLS_MAX];
    size_t calls_count;
};

/* driver.c. Both take what they are given. */
void send_line(cJSON *line);
void answer(const char *id, const char *kind, cJSON *value);
int64_t now_ms(void);

static inline const cJSON *member(const cJSON *object, const char *name) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(value) ? NULL : value;
}

static inline const char *text_in(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(member(object, name));
}

static inline double number_in(const cJSON *object, const char *name, double otherwise) {
    return member(object, name) ? member(object, name)->valuedouble : otherwise;
}

/* driver_socket.c */
void sockets_start(void);
/* Serves them for a few milliseconds. */
void sockets_serve(void);
void sockets_stop(void);
struct latch_socket socket_for(struct endpoint *endpoint);

/* driver_calls.c. `player` is NULL for a host itself. */
void call_method(struct endpoint *endpoint, struct latch_player *player, const cJSON *command);

/* driver_reports.c */
void report_event(void *user, const struct latch_event *event);
cJSON *dump(const struct endpoint *endpoint, const struct latch_player *player);

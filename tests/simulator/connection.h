/* Clients of the app, in the place of its transports. */
#pragma once

#include "app/app.h"
#include "simulator/mirror.h"
#include "unit/rules/receiver.h"

enum { CONNECTION_COUNT = 24 };

struct connection {
    struct client client;
    bool open;
    int player; /* Whose own it is, for CLIENT_PLAYER. */
    int unanswered;
    struct mirror mirror;
    struct receiver receiver;
};

/* Open or not. */
struct connection *connection_at(size_t index);
/* NULL if all are in use. */
struct connection *connection_open(enum client_kind kind, int player);
void connection_close(struct connection *connection);
void connections_close_all(void);
/* The one that is always there for an admin's requests. */
struct connection *connection_of_admin(void);

void connection_send(struct connection *connection, struct command command);
/* The same. If the answer comes at once, `inspect` gets it and this returns true. */
bool connection_ask(struct connection *connection, struct command command,
                    void (*inspect)(const struct result *result, void *context), void *context);

/* Checks every mirror, if anything has been saved or told since the last time. */
void connections_check(void);
void connections_check_answered(void);
/* The server has died. */
void connections_vanish(void);

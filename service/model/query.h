/* A question for the database alone, asked off the loop. The answer is an HTTP body. */
#pragma once

#include "base/buffer.h"
#include "model/refusal.h"

enum query_kind {
    QUERY_ROOMS,
    QUERY_PLAYERS,
    QUERY_INSTANCES,
    QUERY_HISTORY,
    QUERY_ITEM_COUNTS,
    QUERY_EVENTS,
    QUERY_AUDIT,
    QUERY_REVISIONS,
    QUERY_REVISION,
    QUERY_IMPACT,
    QUERY_ICON,
    QUERY_ADMIN_LOG,
    QUERY_BACKUP,
    QUERY_KIND_COUNT,
};

struct query {
    enum query_kind kind;
    const char *id;
    const char *item, *player, *room, *search;
    const char *after;
    int limit;
};

struct answer {
    struct refusal refusal;
    struct buffer body;
    char media_type[32]; /* "" for JSON. */
};

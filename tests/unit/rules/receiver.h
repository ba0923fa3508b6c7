/* What a client of the compact wire remembers. It adds each event's changes to that, and compares
 * the result with the whole event, as the JSON wire tells it. */
#pragma once

#include "model/event.h"
#include "json/reader.h"

/* Empty when zeroed. */
struct receiver {
    cJSON *rooms; /* By id, each with its objects by id. */
    cJSON *lists; /* The last of each, by its message's type and its player. */
};

/* False if the two differ, or the changes refer to something that it was never told. */
bool receiver_agrees(struct receiver *receiver, const struct event *event, bool for_host);
void receiver_free(struct receiver *receiver);

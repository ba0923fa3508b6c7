/* Idempotency-Key. The first success is saved in the transaction of its effect, and told again. */
#pragma once

#include "admin/http/request.h"

/* A step: answers from the request's receipt if it has one, and otherwise runs its handler. */
void idempotency_begin(struct request *request);

/* The answers to queries, as the JSON that schema/openapi.json describes. */
#pragma once

#include "model/query.h"
#include "json/writer.h"

/* `answer` has no refusal. QUERY_ICON has no JSON. */
void write_answer(struct writer *writer, const char *key, enum query_kind kind,
                  const struct answer *answer);
/* One of its rows, as an element of an array or by itself. */
void write_answer_row(struct writer *writer, enum query_kind kind, const struct answer_row *row);

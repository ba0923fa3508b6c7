/* The odds of a table, saved or still being typed. They are worked out on a worker. */
#include "content/odds.h"
#include "base/text.h"

#include "admin/routes/routes.h"
#include "import/import.h"
#include "json/schema.h"
#include "json/tree.h"

struct asking {
    struct refusal refusal;
    struct problems problems;
};

static void free_asking(void *state) {
    problems_free(&((struct asking *)state)->problems);
}

/* Sums of products leave noise in the last digits, as in 2.4000000000000004. */
static double without_noise(double number) {
    char digits[32];
    text_format(digits, sizeof digits, "%.14g", number);
    return strtod(digits, NULL);
}

static void write_odds(struct request *request, const struct catalogue *catalogue,
                       const cJSON *table) {
    struct asking *asking = request->state;
    struct writer *writer = &request->writer;
    struct odds odds;
    if (!odds_of_table(catalogue, table, &odds, &asking->problems)) return;
    write_object(writer, NULL);
    write_array(writer, "data");
    EACH(const struct item_odds, one, odds.items) {
        write_object(writer, NULL);
        write_text(writer, "item", one->item);
        write_number(writer, "chance", without_noise(one->chance));
        write_number(writer, "expected", without_noise(one->expected));
        write_object_end(writer);
    }
    write_array_end(writer);
    write_bool(writer, "exact", odds.exact);
    write_object_end(writer);
    VEC_FREE(odds.items);
}

static void work_on_saved(struct request *request, const struct catalogue *catalogue) {
    struct asking *asking = request->state;
    const struct definition *table = catalogue_find(catalogue, COLLECTION_TABLES, request->id);
    if (table)
        write_odds(request, catalogue, table->source);
    else
        content_refuse_missing(request, &asking->refusal);
}

static void work_on_draft(struct request *request, const struct catalogue *catalogue) {
    struct asking *asking = request->state;
    const struct buffer *text = &request->body;
    struct json_error error = {0};
    cJSON *draft =
        import_parse_json(text->size ? text->bytes : "", text->size, IMPORT_VALUES_MAX, &error);
    if (cJSON_IsObject(draft)) {
        tree_set(draft, "id", cJSON_CreateString(request->id));
        if (schema_check(schema_find("content.schema.json#/$defs/table"), draft, "",
                         &asking->problems))
            write_odds(request, catalogue, draft);
    } else {
        refuse(&asking->refusal, error.too_many_values ? REASON_TOO_LARGE : REASON_BAD_REQUEST,
               "%s", draft ? "The body must be a JSON object." : error.message);
    }
    cJSON_Delete(draft);
}

static void answer(struct request *request) {
    struct asking *asking = request->state;
    const struct problem *first = asking->problems.kept.at;
    body_drop(request);
    if (first)
        refuse(&asking->refusal, REASON_INVALID_CONTENT, "%s%s%s", first->path,
               *first->path ? ": " : "", first->message);
    if (asking->refusal.reason)
        reply_refusal(request, &asking->refusal, first ? &asking->problems : NULL);
    else
        reply_ok(request);
}

void handle_odds(struct request *request) {
    request->collection = COLLECTION_TABLES;
    request_state(request, sizeof(struct asking), free_asking);
    content_read(request, request_is_read(request) ? work_on_saved : work_on_draft, answer);
}

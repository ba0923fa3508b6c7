/* The service's counters, and their recent past for charts. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "json/tree.h"

/* By then every node has taken its sample of a second. */
enum { SAMPLE_SETTLES_MS = 250 };

struct counters stats_now(const struct admin *admin) {
    struct counters now = {app_stats(admin->app),
                           admin->options.gateway_stats(admin->options.context)};
    for (size_t i = 0; i < REASON_COUNT; i++) now.app.refusals[i] += now.gateway.refusals[i];
    return now;
}

static struct sample *sample_at(struct sample_log *log, uint64_t number) {
    return &log->samples[number % COUNT_OF(log->samples)];
}

/* Nodes sample on the second, so that their samples can be added up. */
int64_t stats_sample(struct admin *admin) {
    int64_t now_ms = app_now_ms(admin->app);
    int64_t at_ms = app_node(admin->app) ? (now_ms + 500) / 1000 * 1000 : now_ms;
    *sample_at(&admin->samples, admin->samples.count++) =
        (struct sample){at_ms, stats_now(admin).app};
    return at_ms + 1000 - now_ms;
}

static void write_count(struct writer *writer, const char *key, uint64_t count) {
    write_integer(writer, key, (int64_t)count);
}

/* What was counted between the two. */
static void write_activity(struct writer *writer, const struct app_stats *before,
                           const struct app_stats *after) {
    write_count(writer, "players_online", after->players_online);
    write_count(writer, "commands", after->commands - before->commands);
    write_count(writer, "uses_started", after->uses_started - before->uses_started);
    write_count(writer, "uses_completed", after->uses_completed - before->uses_completed);
    write_count(writer, "uses_cancelled", after->uses_cancelled - before->uses_cancelled);
    write_object(writer, "refusals");
    for (size_t i = REASON_NONE + 1; i < REASON_COUNT; i++) {
        uint64_t count = after->refusals[i] - before->refusals[i];
        if (count) write_count(writer, reason_names[i], count);
    }
    write_object_end(writer);
}

static void write_mean(struct writer *writer, const char *key, const struct histogram *before,
                       const struct histogram *after) {
    uint64_t count = after->count - before->count;
    if (count)
        write_rounded(writer, key, (after->sum_ms - before->sum_ms) / (double)count);
    else
        write_raw(writer, key, "null");
}

static void write_samples(struct writer *writer, struct sample_log *log, int64_t since_ms,
                          int64_t until_ms) {
    write_array(writer, "samples");
    for (uint64_t i = log->count - MIN(log->count, SAMPLES_KEPT); i < log->count; i++) {
        const struct sample *sample = sample_at(log, i);
        const struct app_stats *before = i ? &sample_at(log, i - 1)->stats : &(struct app_stats){0};
        if (sample->at_ms <= since_ms || sample->at_ms > until_ms) continue;
        write_object(writer, NULL);
        write_integer(writer, "at_ms", sample->at_ms);
        write_activity(writer, before, &sample->stats);
        write_mean(writer, "commit_ms", &before->commit_time, &sample->stats.commit_time);
        write_mean(writer, "lag_ms", &before->loop_lag, &sample->stats.loop_lag);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void write_histogram(struct writer *writer, const char *key,
                            const struct histogram *histogram) {
    write_object(writer, key);
    write_count(writer, "count", histogram->count);
    write_rounded(writer, "sum_ms", histogram->sum_ms);
    write_array(writer, "buckets");
    uint64_t so_far = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        so_far += histogram->buckets[i];
        write_object(writer, NULL);
        write_number(writer, "le_ms", histogram_bounds_ms[i]);
        write_count(writer, "count", so_far);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_object_end(writer);
}

static void write_stats(struct admin *admin, const cJSON *given, struct writer *writer) {
    struct counters now = stats_now(admin);
    write_object(writer, NULL);
    write_integer(writer, "now_ms", app_now_ms(admin->app));
    write_integer(writer, "started_ms", admin->started_ms);
    write_count(writer, "connections", now.gateway.connections);
    write_count(writer, "players_loaded", now.app.players_loaded);
    write_count(writer, "rooms_loaded", now.app.rooms_loaded);
    write_count(writer, "commands_parked", now.app.commands_parked);
    write_count(writer, "records_queued", now.app.records_queued);
    write_count(writer, "records_saved", now.app.records_saved);
    write_count(writer, "faults", now.app.faults);
    write_activity(writer, &(struct app_stats){0}, &now.app);
    write_histogram(writer, "commit_time", &now.app.commit_time);
    write_histogram(writer, "loop_lag", &now.app.loop_lag);
    write_samples(writer, &admin->samples, json_integer(given, "since_ms", 0),
                  json_integer(given, "until_ms", INT64_MAX));
    write_object_end(writer);
}

const struct peer_question question_stats = {"stats", write_stats};

static void add_up(cJSON *total, cJSON *part);

static int64_t first_ms(const cJSON *samples) {
    return json_integer(samples->child, "at_ms", INT64_MAX);
}

/* Empties two lists, which are in order of time, into a new one. */
static cJSON *merge_samples(cJSON *one, cJSON *other) {
    cJSON *merged = cJSON_CreateArray();
    while (one->child || other->child) {
        if (first_ms(one) == first_ms(other)) {
            add_up(one->child, other->child);
            cJSON_DeleteItemFromArray(other, 0);
        }
        cJSON *earlier = first_ms(one) < first_ms(other) ? one : other;
        cJSON_AddItemToArray(merged, cJSON_DetachItemFromArray(earlier, 0));
    }
    return merged;
}

static double combine(const char *name, double total, double part) {
    if (text_equal(name, "now_ms") || text_equal(name, "at_ms") || text_equal(name, "le_ms"))
        return total;
    if (text_equal(name, "started_ms")) return MIN(total, part);
    /* A mean would hide the one node that is in trouble. */
    if (text_equal(name, "commit_ms") || text_equal(name, "lag_ms")) return MAX(total, part);
    return total + part;
}

/* Adds one node's statistics to the total, and leaves `part` spoilt. */
static void add_up(cJSON *total, cJSON *part) {
    int index = 0;
    for (cJSON *member = part->child; member; member = member->next) {
        const char *name = member->string;
        cJSON *sum = name ? json_get(total, name) : cJSON_GetArrayItem(total, index++);
        if (name && (!sum || cJSON_IsNull(sum)))
            tree_set(total, name, tree_copy(member));
        else if (text_equal(name, "samples"))
            tree_set(total, name, merge_samples(sum, member));
        else if (tree_is_container(sum))
            add_up(sum, member);
        else if (cJSON_IsNumber(member) && sum)
            cJSON_SetNumberHelper(sum, combine(name, sum->valuedouble, member->valuedouble));
    }
}

static void reply_stats(struct request *request) {
    const cJSON *given = request->state;
    cJSON *total = gather_own_answer(request->admin, &question_stats, given);
    EACH(const struct peer_answer, answer, request->gather.answers)
        if (answer->json) add_up(total, answer->json);
    write_json(&request->writer, NULL, total);
    cJSON_Delete(total);
    reply_ok(request);
}

static void free_given(void *given) {
    cJSON_Delete(given);
}

void handle_get_stats(struct request *request) {
    struct app *app = request->admin->app;
    int64_t since_ms = 0;
    if (!parameter_integer(request, "since_ms", 0, INT64_MAX, &since_ms)) return;
    cJSON *given = request->state = cJSON_CreateObject();
    request->free_state = free_given;
    cJSON_AddNumberToObject(given, "since_ms", (double)MIN(since_ms, 2 * app_now_ms(app)));
    if (app_nodes(app).count > 1)
        cJSON_AddNumberToObject(given, "until_ms", (double)(app_now_ms(app) - SAMPLE_SETTLES_MS));
    char *text = json_print(given);
    gather(request, &question_stats, text, reply_stats);
    free(text);
}

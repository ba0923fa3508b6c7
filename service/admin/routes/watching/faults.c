/* The latest faults of the content, on every node. */
#include "admin/routes/routes.h"

static void write_own_faults(struct admin *admin, const cJSON *given, struct writer *writer) {
    (void)given;
    struct live_log *log = &admin->live;
    write_array(writer, NULL);
    for (uint64_t age = 1; age <= MIN(log->fault_count, LIVE_FAULTS_KEPT); age++)
        write_raw(writer, NULL,
                  buffer_text(&log->faults[(log->fault_count - age) % LIVE_FAULTS_KEPT]));
    write_array_end(writer);
}

const struct peer_question question_faults = {"faults", write_own_faults};

/* -1 if there is none. */
static int64_t newest_ms(const cJSON *faults) {
    return json_integer(json_first(faults), "at_ms", -1);
}

static void reply_faults(struct request *request) {
    cJSON *own = gather_own_answer(request->admin, &question_faults, NULL);
    reply_page_begin(request);
    for (int i = 0; i < LIVE_FAULTS_KEPT; i++) {
        cJSON *from = own;
        EACH(const struct peer_answer, answer, request->gather.answers)
            if (newest_ms(answer->json) > newest_ms(from)) from = answer->json;
        if (!json_first(from)) break;
        write_json(&request->writer, NULL, json_first(from));
        cJSON_DeleteItemFromArray(from, 0);
    }
    reply_page_end(request, NULL);
    cJSON_Delete(own);
}

void handle_list_faults(struct request *request) {
    gather(request, &question_faults, NULL, reply_faults);
}

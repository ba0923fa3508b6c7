/* Asking every other node for what it has only in memory. These answers are for people to watch, so
 * one that is late is left out, and a header says whose. */
#include "admin/http/server.h"
#include "base/text.h"

enum { GATHER_WAIT_MS = 1000 };

static void finish(struct request *request) {
    struct buffer missing = {0};
    EACH(const struct peer_answer, answer, request->gather.answers)
        if (!answer->json)
            buffer_format(&missing, "%s%lld", missing.size ? ", " : "", (long long)answer->node);
    if (missing.size && !request->reply.status)
        reply_header(request, "Latch-Nodes-Missing", buffer_text(&missing));
    buffer_free(&missing);

    request_step *then = request->gather.then;
    request->gather.then = NULL;
    then(request);
    request_forget_answers(request);
}

void gather(struct request *request, const struct peer_question *question, const char *given,
            request_step *then) {
    struct admin *admin = request->admin;
    request->gather.serial = ++admin->cluster.serial;
    request->gather.until_ms = app_now_ms(admin->app) + GATHER_WAIT_MS;
    request->gather.then = then;
    node_list nodes = app_nodes(admin->app);
    EACH(const struct node_record, node, nodes)
        if (node->id != app_node(admin->app))
            VEC_PUSH(request->gather.answers,
                     (struct peer_answer){node->id, .awaited = node_is_live_peer(admin, node)});

    struct message message;
    message_begin(&message, "question", request->gather.serial);
    write_text(&message.writer, "name", question->name);
    write_raw(&message.writer, "given", given);
    message_broadcast(admin, &message);
    gather_tick(request);
    if (request->gather.then) admin_keep_ticking(admin);
}

void gather_tick(struct request *request) {
    bool awaited = false;
    EACH(const struct peer_answer, answer, request->gather.answers) awaited |= answer->awaited;
    if (!awaited || app_now_ms(request->admin->app) >= request->gather.until_ms) finish(request);
}

/* It takes `json`, which is NULL if no answer will come. */
static void note_answer(struct request *request, int64_t node, cJSON *json) {
    EACH(struct peer_answer, answer, request->gather.answers) {
        if (answer->node != node || !answer->awaited) continue;
        *answer = (struct peer_answer){node, json};
        gather_tick(request);
        return;
    }
    cJSON_Delete(json);
}

static bool is_gathering(const struct request *request) {
    return request->connection && request->gather.then;
}

void gather_lost(struct admin *admin, int64_t node) {
    EACH(void *, it, admin->requests)
        if (is_gathering(*it)) note_answer(*it, node, NULL);
}

void gather_take_answer(struct admin *admin, const struct received *message) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (is_gathering(request) && request->gather.serial == message->serial)
            note_answer(request, message->node, json_parse(message->payload, message->size, NULL));
    }
}

void gather_take_question(struct admin *admin, const struct received *message) {
    struct buffer text = {0};
    EACH(const struct peer_question *const, question, admin->questions)
        if (text_equal((*question)->name, json_text(message->fields, "name", NULL)))
            (*question)->answer(admin, json_get(message->fields, "given"),
                                &(struct writer){.out = &text});
    struct message answer;
    message_begin(&answer, "answer", message->serial);
    message_send(admin, message->node, &answer, buffer_text(&text), text.size);
    buffer_free(&text);
}

cJSON *gather_own_answer(struct admin *admin, const struct peer_question *question,
                         const cJSON *given) {
    struct buffer text = {0};
    question->answer(admin, given, &(struct writer){.out = &text});
    cJSON *json = json_parse(text.bytes, text.size, NULL);
    buffer_free(&text);
    return json;
}

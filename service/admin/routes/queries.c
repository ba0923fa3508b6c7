/* Routes that the database answers. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/info.h"

bool query_from_request(struct request *request, enum query_kind kind) {
    int64_t limit = 0;
    if (!parameter_integer(request, "limit", 1, QUERY_LIMIT_MAX, &limit)) return false;
    request->query_task.query = (struct query){
        .kind = kind,
        .id = request->id ? request->id : parameter_text(request, "id"),
        .item = parameter_text(request, "item"),
        .player = parameter_text(request, "player"),
        .room = parameter_text(request, "room"),
        .layout = parameter_text(request, "layout"),
        .search = parameter_text(request, "search"),
        .ref = parameter_text(request, "ref"),
        .object = parameter_text(request, "object"),
        .inside = parameter_text(request, "inside"),
        .store = parameter_text(request, "store"),
        .key = parameter_text(request, "key"),
        .after = parameter_text(request, "after"),
        .limit = (int)limit,
        .now_ms = app_now_ms(request->admin->app),
    };
    return true;
}

static void on_answer(struct query_task *query_task) {
    struct request *request = CONTAINER_OF(query_task, struct request, query_task);
    if (query_task->answer.refusal.reason)
        reply_refusal(request, &query_task->answer.refusal, NULL);
    else
        request->after_query(request);
}

void query_ask(struct request *request, request_step *then) {
    answer_free(&request->query_task.answer);
    request->query_task =
        (struct query_task){.query = request->query_task.query, .done = on_answer};
    request->after_query = then;
    app_query(request->admin->app, &request->query_task);
    admin_keep_ticking(request->admin);
}

void query_reply(struct request *request) {
    struct query_task *task = &request->query_task;
    write_answer(&request->writer, NULL, task->query.kind, &task->answer);
    answer_free(&task->answer);
    if (request_is_read(request)) {
        reply_ok(request);
    } else {
        request->reply.log_detail = buffer_text(&request->reply.body);
        reply_with(request, MHD_HTTP_CREATED);
    }
}

void handle_query(struct request *request) {
    if (query_from_request(request, request->route->query)) query_ask(request, query_reply);
}

/* Of the ids given, whether each is online here. */
static void write_online(struct admin *admin, const cJSON *ids, struct writer *writer) {
    write_array(writer, NULL);
    JSON_EACH(id, ids) write_bool(writer, NULL, app_player_online(admin->app, id->valuestring));
    write_array_end(writer);
}

const struct peer_question question_online = {"online", write_online};

static void reply_players(struct request *request) {
    struct answer *players = &request->query_task.answer;
    EACH(struct answer_row, row, players->rows)
        row->online = app_player_online(request->admin->app, row->record.player.id);
    EACH(const struct peer_answer, answer, request->gather.answers) {
        size_t index = 0;
        JSON_EACH(online, answer->json)
            if (index < players->rows.count)
                players->rows.at[index++].online |= cJSON_IsTrue(online);
    }
    query_reply(request);
}

static void ask_who_is_online(struct request *request) {
    struct buffer ids = {0};
    struct writer writer = {.out = &ids};
    write_array(&writer, NULL);
    EACH(const struct answer_row, row, request->query_task.answer.rows)
        write_text(&writer, NULL, row->record.player.id);
    write_array_end(&writer);
    gather(request, &question_online, buffer_text(&ids), reply_players);
    buffer_free(&ids);
}

void handle_list_players(struct request *request) {
    if (query_from_request(request, QUERY_PLAYERS)) query_ask(request, ask_who_is_online);
}

void handle_get_player_history(struct request *request) {
    struct query *query = &request->query_task.query;
    if (query_from_request(request, QUERY_PLAYER_HISTORY) &&
        parameter_integer(request, "since_ms", 0, INT64_MAX, &query->since_ms) &&
        parameter_integer(request, "until_ms", 1, INT64_MAX, &query->until_ms))
        query_ask(request, query_reply);
}

/* It is a read, but of all that there is about somebody, so the admin's log has it. */
void handle_export_player(struct request *request) {
    if (!query_from_request(request, QUERY_PLAYER_EXPORT)) return;
    if (!request->query_task.query.after) request->reply.log_detail = "{}";
    query_ask(request, query_reply);
}

static void ask_economy(struct request *request, enum query_kind kind, enum supply_type type) {
    struct query *query = &request->query_task.query;
    int64_t count = ECONOMY_DAYS_DEFAULT, last = app_now_ms(request->admin->app) / ECONOMY_DAY_MS;
    if (!query_from_request(request, kind) || !parameter_day(request, "until", &last) ||
        !parameter_integer(request, "days", 1, ECONOMY_DAYS_MAX, &count))
        return;
    query->supply = type;
    query->days = (struct day_range){last - count + 1, last};
    query_ask(request, query_reply);
}

void handle_list_economy(struct request *request) {
    const char *name = parameter_text(request, "type");
    if (!name)
        ask_economy(request, QUERY_ECONOMY, SUPPLY_ANY);
    else if (text_equal(name, supply_type_names[SUPPLY_ITEM]))
        ask_economy(request, QUERY_ECONOMY, SUPPLY_ITEM);
    else if (text_equal(name, supply_type_names[SUPPLY_CURRENCY]))
        ask_economy(request, QUERY_ECONOMY, SUPPLY_CURRENCY);
    else
        reply_error(request, REASON_BAD_REQUEST, "type must be item or currency.");
}

void handle_get_item_economy(struct request *request) {
    ask_economy(request, QUERY_ECONOMY_DAYS, SUPPLY_ITEM);
}

void handle_get_currency_economy(struct request *request) {
    ask_economy(request, QUERY_ECONOMY_DAYS, SUPPLY_CURRENCY);
}

void query_revision_numbered(struct request *request, int64_t number, request_step *then) {
    static const struct revision_record before_any = {
        .author = "",
        .changes = "{\"entries\":[],\"added\":0,\"changed\":0,\"archived\":0}",
        .pack = "{\"format\":1}",
    };
    struct query_task *task = &request->query_task;
    task->query = (struct query){QUERY_REVISION, .revision = number};
    if (number == 0) {
        VEC_PUSH(task->answer.rows, (struct answer_row){.record.revision = before_any});
        then(request);
    } else {
        query_ask(request, then);
    }
}

void query_revision(struct request *request, request_step *then) {
    if (request->id[strspn(request->id, "0123456789")])
        reply_error(request, REASON_NOT_FOUND, "A revision is named by its number.");
    else
        query_revision_numbered(request, strtoll(request->id, NULL, 10), then);
}

void handle_get_revision(struct request *request) {
    query_revision(request, query_reply);
}

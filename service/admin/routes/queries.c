#include "admin/routes/queries.h"

#include "admin/http/server.h"
#include "admin/routes/table.h"

/* Copied, since a stream's query may outlive its connection. */
static const char *filter(struct request *request, const char *name) {
    const char *value = request_parameter(request, name);
    return value && *value ? arena_text(&request->arena, value) : NULL;
}

bool query_from_request(struct request *request, enum query_kind kind) {
    int64_t limit = 0;
    if (!request_integer(request, "limit", 1, QUERY_LIMIT_MAX, &limit)) return false;
    request->query_task.query = (struct query){
        .kind = kind,
        .id = request->id ? request->id : filter(request, "id"),
        .item = filter(request, "item"),
        .player = filter(request, "player"),
        .room = filter(request, "room"),
        .layout = filter(request, "layout"),
        .search = filter(request, "search"),
        .type = filter(request, "type"),
        .after = filter(request, "after"),
        .limit = (int)limit,
        .now_ms = app_now_ms(request->admin->app),
    };
    return true;
}

void query_take_answer(struct request *request) {
    struct answer *answer = &request->query_task.answer;
    buffer_free(&request->reply.body);
    request->reply.body = answer->body;
    answer->body = (struct buffer){0};
    if (*answer->media_type) request->reply.media_type = answer->media_type;
}

static void pass_on(struct request *request) {
    query_take_answer(request);
    if (request_is_read(request)) {
        reply_ok(request);
    } else {
        request->reply.log_detail = buffer_text(&request->reply.body);
        reply_with(request, MHD_HTTP_CREATED);
    }
}

void ask_database(struct request *request) {
    if (query_from_request(request, request->route->query)) request_query(request, pass_on);
}

static void add_presence(struct request *request) {
    const struct buffer *body = &request->query_task.answer.body;
    cJSON *page = json_parse(body->bytes, body->size, NULL), *players = json_get(page, "data"),
          *player;
    cJSON_ArrayForEach(player, players) {
        cJSON_AddBoolToObject(player, "online",
                              app_player_online(request->admin->app, json_text(player, "id", "")));
    }
    write_json(&request->writer, NULL, page);
    cJSON_Delete(page);
    reply_ok(request);
}

void list_players(struct request *request) {
    if (query_from_request(request, QUERY_PLAYERS)) request_query(request, add_presence);
}

void query_revision(struct request *request, request_step *then) {
    static const char before_any[] =
        "{\"revision\":0,\"at_ms\":0,\"author\":\"\",\"pack\":{\"format\":1},"
        "\"changes\":{\"entries\":[],\"added\":0,\"changed\":0,\"archived\":0}}";
    size_t digits = strspn(request->id, "0123456789");
    int64_t number = strtoll(request->id, NULL, 10);
    if (request->id[digits]) {
        reply_error(request, REASON_NOT_FOUND, "A revision is named by its number.");
    } else if (number == 0) {
        buffer_add_text(&request->query_task.answer.body, before_any);
        then(request);
    } else {
        request->query_task.query = (struct query){.kind = QUERY_REVISION, .revision = number};
        request_query(request, then);
    }
}

void get_revision(struct request *request) {
    query_revision(request, pass_on);
}

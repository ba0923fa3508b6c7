/* What is running, and whether it is fit to serve. */
#include "admin/routes/routes.h"

static void write_totals(struct admin *admin, const cJSON *given, struct writer *writer) {
    (void)given;
    struct counters now = stats_now(admin);
    write_object(writer, NULL);
    write_integer(writer, "connections", (int64_t)now.gateway.connections);
    write_integer(writer, "players_online", (int64_t)now.app.players_online);
    write_integer(writer, "rooms_loaded", (int64_t)now.app.rooms_loaded);
    write_object_end(writer);
}

const struct peer_question question_totals = {"totals", write_totals};

static void reply_status(struct request *request) {
    struct admin *admin = request->admin;
    const struct catalogue *catalogue = app_catalogue(admin->app);
    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_text(writer, "version", LATCH_VERSION);
    write_integer(writer, "revision", catalogue->revision);
    write_integer(writer, "started_ms", admin->started_ms);
    write_integer(writer, "now_ms", app_now_ms(admin->app));
    write_bool(writer, "guests", admin->options.guests);
    write_text(writer, "game_url", origin_game_url(request));
    write_raw(writer, "rules", catalogue->rules.json);
    cJSON *own = gather_own_answer(admin, &question_totals, NULL);
    JSON_EACH(member, own) {
        int64_t total = json_integer(own, member->string, 0);
        EACH(const struct peer_answer, answer, request->gather.answers)
            total += json_integer(answer->json, member->string, 0);
        write_integer(writer, member->string, total);
    }
    cJSON_Delete(own);
    if (app_node(admin->app)) write_integer(writer, "node", app_node(admin->app));
    write_object_end(writer);
    reply_ok(request);
}

void handle_get_status(struct request *request) {
    gather(request, &question_totals, NULL, reply_status);
}

void handle_get_health(struct request *request) {
    const struct admin_options *options = &request->admin->options;
    if (!options->gateway_stats(options->context).serving) {
        reply_error(request, REASON_OVERLOADED, "The game port takes no connections. See the log.");
        return;
    }
    write_raw(&request->writer, NULL, "{\"ok\":true}");
    reply_ok(request);
}

const char *status_why_not_ready(const struct admin *admin) {
    if (app_health(admin->app) >= NODE_LAPSED) return "This node cannot reach the database.";
    if (app_health(admin->app) == NODE_DRAINING) return "This node is draining.";
    return following_is_current(admin) ? NULL : "This node is catching up with the others.";
}

void handle_get_readiness(struct request *request) {
    const char *why_not = status_why_not_ready(request->admin);
    if (why_not)
        reply_error(request, REASON_OVERLOADED, "%s", why_not);
    else
        handle_get_health(request);
}

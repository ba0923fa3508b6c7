/* One room, live: the stream is a client of the app, and hears what a host would. */
#include "admin/routes/routes.h"
#include "protocol/encode.h"

static struct request *request_of(struct client *client) {
    return CONTAINER_OF(client, struct request, client);
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    (void)command;
    struct request *request = request_of(client);
    if (result->refusal.reason)
        reply_refusal(request, &result->refusal, NULL);
    else if (stream_allowed(request))
        stream_open(request, NULL);
}

static void on_event(struct client *client, const struct event *event, bool urgent) {
    (void)urgent;
    struct request *request = request_of(client);
    if (request->stream.ending) return;
    struct buffer lines = {0};
    encode_event(&lines, event, true, NULL);
    for (char *rest = buffer_text(&lines); *rest;) {
        const char *line = strsep(&rest, "\n");
        stream_add(request, NULL, line, strlen(line));
    }
    buffer_free(&lines);
}

/* Streams go out on a tick of their own. */
static void on_flush(struct client *client) {
    (void)client;
}

static void on_dismiss(struct client *client, enum dismissal reason) {
    if (reason == DISMISSAL_MOVED)
        stream_end(request_of(client), "shutdown",
                   "The room is moving to another node. Connect again.");
    else
        stream_end(request_of(client), dismissal_names[reason], "The room is gone.");
}

static const struct client_calls calls = {on_reply, on_event, on_flush, on_dismiss,
                                          .elsewhere = relay_elsewhere};

void handle_watch_room(struct request *request) {
    request->client = (struct client){.calls = &calls, .kind = CLIENT_ADMIN};
    app_submit(request->admin->app, &request->client,
               &(struct command){
                   .type = COMMAND_WATCH_ROOM, .room = request->id, .actor = request->caller.name});
}

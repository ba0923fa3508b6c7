/* Downloading a backup. Listing and making them are plain queries. */
#include "admin/routes/routes.h"
#include "base/text.h"

/* The name is only compared with those that the store lists, so no request can choose a path. */
static void send_if_listed(struct request *request) {
    EACH(const struct answer_row, row, request->query_task.answer.rows) {
        if (!text_equal(row->backup.name, request->id)) continue;
        /* It holds every player's data and every password's hash. */
        if (text_equal(request->method, "GET")) request->reply.log_detail = "{}";
        reply_download(request, row->backup.path, "application/vnd.sqlite3");
        return;
    }
    reply_error(request, REASON_NOT_FOUND, "There is no such backup.");
}

void handle_download_backup(struct request *request) {
    request->query_task.query = (struct query){.kind = QUERY_BACKUPS};
    query_ask(request, send_if_listed);
}

/* Players' frames wait here until the loop has read every socket that had any. Run together, they
 * find the code still in the cache, and their players can be fetched into it several at a time. */
#include "base/prefetch.h"
#include "gateway/connection.h"

void inbox_add(struct connection *connection, const char *bytes, size_t size) {
    struct inbox *inbox = &connection->gateway->inbox;
    VEC_PUSH(inbox->frames, (struct received_frame){connection, inbox->text.size, size});
    buffer_add(&inbox->text, bytes, size);
}

static void run_group(struct inbox *inbox, const struct received_frame *frames, size_t count) {
    const char *players[PREFETCH_GROUP_MAX];
    for (size_t i = 0; i < count; i++) {
        prefetch_connection(frames[i].connection);
        prefetch(players[i] = frames[i].connection->identity, 1);
    }
    app_prefetch(frames->connection->gateway->app, players, count);
    for (size_t i = 0; i < count; i++)
        input_take_frame(frames[i].connection, buffer_text(&inbox->text) + frames[i].start,
                         frames[i].size);
}

void inbox_run(struct inbox *inbox) {
    for (size_t first = 0; first < inbox->frames.count; first += PREFETCH_GROUP_MAX)
        run_group(inbox, &inbox->frames.at[first],
                  MIN(inbox->frames.count - first, PREFETCH_GROUP_MAX));
    inbox->frames.count = inbox->text.size = 0;
}

void inbox_free(struct inbox *inbox) {
    VEC_FREE(inbox->frames);
    buffer_free(&inbox->text);
}

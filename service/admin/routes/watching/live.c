/* The stream of what is happening now. A subscriber is a position in each node's log, so a slow one
 * costs nothing: it is told of a gap. An entry's id holds all the positions, so that any node can
 * go on from it. */
#include "admin/routes/routes.h"
#include "base/text.h"

#include <inttypes.h>

enum { ASK_PEERS_EVERY_MS = 200 };

struct filter {
    const char *type, *room, *player; /* Each may be NULL. */
    int64_t since_ms;                 /* Where to start in a log that has no position yet. */
};

struct position {
    int64_t log;
    uint64_t seen; /* How many of its entries lie behind. */
};

struct subscriber {
    struct filter filter;
    VEC(struct position) positions;
    bool restarted; /* Its cursor named a log that is no more. */
    int64_t asked_ms;
};

struct found_entry {
    struct position after;
    int64_t at_ms;
    const char *json;
};

/* What some logs have for a subscriber. */
struct reading {
    VEC(struct found_entry) entries;
    VEC(struct position) ends;
    bool gap;
};

/* It names the run, since the count starts again with the server. */
static int64_t own_log(const struct admin *admin) {
    return app_node(admin->app) ? app_node(admin->app) : admin->started_ms;
}

/* `from` may be NULL. Every node notes a new revision, so `for_peer` leaves those out. */
static void read_own_log(struct admin *admin, const struct filter *filter,
                         const struct position *from, bool for_peer, struct reading *reading) {
    struct live_log *log = &admin->live;
    uint64_t oldest =
        MAX(log->forgotten, log->entry_count - MIN(log->entry_count, LIVE_ENTRIES_KEPT));
    uint64_t room = live_hash(filter->room), player = live_hash(filter->player);
    struct position at = {own_log(admin),
                          from ? MIN(MAX(from->seen, oldest), log->entry_count) : oldest};
    reading->gap |= from && from->seen < oldest;
    while (at.seen < log->entry_count) {
        struct live_entry *entry = &log->entries[at.seen % LIVE_ENTRIES_KEPT];
        if (for_peer && entry->round > app_saved_round(admin->app)) break;
        at.seen++;
        bool wanted = text_equal(entry->type, LIVE_SAVE_TYPE)
                          ? !for_peer
                          : (!room || room == entry->room) && (!player || player == entry->player);
        if (wanted && (!filter->type || text_equal(filter->type, entry->type)) &&
            (from || entry->at_ms >= filter->since_ms))
            VEC_PUSH(reading->entries,
                     (struct found_entry){at, entry->at_ms, buffer_text(&entry->json)});
    }
    VEC_PUSH(reading->ends, at);
}

static void free_reading(struct reading *reading) {
    VEC_FREE(reading->entries);
    VEC_FREE(reading->ends);
}

static struct position *position_in(const struct subscriber *subscriber, int64_t log) {
    EACH(struct position, position, subscriber->positions)
        if (position->log == log) return position;
    return NULL;
}

static void move_to(struct subscriber *subscriber, struct position to) {
    struct position *position = position_in(subscriber, to.log);
    if (position)
        *position = to;
    else
        VEC_PUSH(subscriber->positions, to);
}

/* Like `3-120.4-77`. */
static const char *write_cursor(struct buffer *text, const struct subscriber *subscriber) {
    EACH(const struct position, position, subscriber->positions)
        buffer_format(text, "%s%" PRId64 "-%" PRIu64, text->size ? "." : "", position->log,
                      position->seen);
    return text->size ? buffer_text(text) : NULL;
}

static bool read_cursor(struct subscriber *subscriber, const char *text) {
    for (char *end;; text = end + 1) {
        struct position position = {strtoll(text, &end, 10)};
        if (*end != '-') return false;
        position.seen = strtoull(end + 1, &end, 10);
        move_to(subscriber, position);
        if (*end != '.') return !*end;
    }
}

static void answer_peer(struct admin *admin, const cJSON *given, struct writer *writer) {
    struct subscriber asker = {
        .filter = {json_text(given, "type", NULL), json_text(given, "room", NULL),
                   json_text(given, "player", NULL), json_integer(given, "since_ms", 0)}};
    read_cursor(&asker, json_text(given, "after", ""));
    struct reading reading = {0};
    read_own_log(admin, &asker.filter, position_in(&asker, own_log(admin)), true, &reading);
    write_object(writer, NULL);
    write_integer(writer, "seen", (int64_t)reading.ends.at->seen);
    write_bool(writer, "gap", reading.gap);
    write_array(writer, "entries");
    EACH(const struct found_entry, entry, reading.entries) {
        write_object(writer, NULL);
        write_integer(writer, "seen", (int64_t)entry->after.seen);
        write_integer(writer, "at_ms", entry->at_ms);
        write_text(writer, "json", entry->json);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_object_end(writer);
    free_reading(&reading);
    VEC_FREE(asker.positions);
}

const struct peer_question question_live = {"live", answer_peer};

static struct position position_of(const cJSON *json, int64_t log) {
    return (struct position){log, (uint64_t)json_integer(json, "seen", 0)};
}

static void read_answer(const struct peer_answer *answer, struct reading *reading) {
    reading->gap |= json_bool(answer->json, "gap", false);
    JSON_EACH(entry, json_get(answer->json, "entries"))
        VEC_PUSH(reading->entries, (struct found_entry){position_of(entry, answer->node),
                                                        json_integer(entry, "at_ms", 0),
                                                        json_text(entry, "json", "{}")});
    VEC_PUSH(reading->ends, position_of(answer->json, answer->node));
}

static int compare_entries(const void *one, const void *other) {
    const struct found_entry *a = one, *b = other;
    if (a->at_ms != b->at_ms) return a->at_ms < b->at_ms ? -1 : 1;
    if (a->after.log != b->after.log) return a->after.log < b->after.log ? -1 : 1;
    return a->after.seen < b->after.seen ? -1 : 1;
}

static void add_entry(struct request *request, const char *json) {
    struct buffer id = {0};
    stream_add(request, write_cursor(&id, request->state), json, json ? strlen(json) : 0);
    buffer_free(&id);
}

static void add_gap(struct request *request, bool restarted) {
    const struct admin *admin = request->admin;
    char gap[96];
    text_format(gap, sizeof gap, "{\"type\":\"gap\",\"at_ms\":%" PRId64 "%s}",
                restarted && !app_node(admin->app) ? admin->started_ms : app_now_ms(admin->app),
                restarted ? ",\"restarted\":true" : "");
    add_entry(request, gap);
}

/* Returns whether there were any. */
static bool forget_ended_logs(const struct admin *admin, struct subscriber *subscriber) {
    size_t count = subscriber->positions.count;
    for (size_t i = count; i-- > 0;) {
        int64_t log = subscriber->positions.at[i].log;
        if (log != own_log(admin) && !app_find_node(admin->app, log))
            VEC_SWAP_REMOVE(subscriber->positions, i);
    }
    return subscriber->positions.count < count;
}

static void add_what_is_new(struct request *request) {
    struct admin *admin = request->admin;
    struct subscriber *subscriber = request->state;
    struct reading reading = {0};
    forget_ended_logs(admin, subscriber);
    read_own_log(admin, &subscriber->filter, position_in(subscriber, own_log(admin)), false,
                 &reading);
    EACH(const struct peer_answer, answer, request->gather.answers)
        if (answer->json) read_answer(answer, &reading);
    LIST_SORT(reading.entries, compare_entries);

    /* Past any gap, to just before the first entry that each log has for it. */
    EACH(const struct position, end, reading.ends) move_to(subscriber, *end);
    for (size_t i = reading.entries.count; i-- > 0;) {
        struct position after = reading.entries.at[i].after;
        move_to(subscriber, (struct position){after.log, after.seen - 1});
    }
    if (reading.gap || subscriber->restarted) add_gap(request, subscriber->restarted);
    subscriber->restarted = false;
    if (!request->stream.open) add_entry(request, NULL);
    EACH(const struct found_entry, entry, reading.entries) {
        move_to(subscriber, entry->after);
        add_entry(request, entry->json);
    }
    EACH(const struct position, end, reading.ends) move_to(subscriber, *end);
    free_reading(&reading);
}

static void ask_peers(struct request *request, request_step *then) {
    struct subscriber *subscriber = request->state;
    struct buffer given = {0}, cursor = {0};
    struct writer writer = {.out = &given};
    write_object(&writer, NULL);
    write_optional_text(&writer, "type", subscriber->filter.type);
    write_optional_text(&writer, "room", subscriber->filter.room);
    write_optional_text(&writer, "player", subscriber->filter.player);
    write_integer(&writer, "since_ms", subscriber->filter.since_ms);
    write_optional_text(&writer, "after", write_cursor(&cursor, subscriber));
    write_object_end(&writer);
    subscriber->asked_ms = app_now_ms(request->admin->app);
    gather(request, &question_live, buffer_text(&given), then);
    buffer_free(&given);
    buffer_free(&cursor);
}

static void refill(struct request *request) {
    struct app *app = request->admin->app;
    const struct subscriber *subscriber = request->state;
    if (request->gather.then) return;
    if (app_nodes(app).count <= 1)
        add_what_is_new(request);
    else if (app_now_ms(app) - subscriber->asked_ms >= ASK_PEERS_EVERY_MS)
        ask_peers(request, add_what_is_new);
}

static void open_stream(struct request *request) {
    if (!stream_allowed(request)) return;
    add_what_is_new(request);
    stream_open(request, refill);
}

static void free_subscriber(void *subscriber) {
    VEC_FREE(((struct subscriber *)subscriber)->positions);
}

void handle_watch_live(struct request *request) {
    struct admin *admin = request->admin;
    const char *cursor = stream_cursor(request);
    struct subscriber *subscriber = request_state(request, sizeof *subscriber, free_subscriber);
    subscriber->filter =
        (struct filter){parameter_text(request, "type"), parameter_text(request, "room"),
                        parameter_text(request, "player")};
    if (text_equal(cursor, "now")) {
        subscriber->filter.since_ms = app_now_ms(admin->app);
        move_to(subscriber, (struct position){own_log(admin), admin->live.entry_count});
    } else if (cursor && *cursor) {
        bool well_formed = read_cursor(subscriber, cursor);
        const struct position *own = position_in(subscriber, own_log(admin));
        if (!well_formed || (own && own->seen > admin->live.entry_count)) {
            subscriber->positions.count = 0;
            subscriber->restarted = true;
        }
        subscriber->restarted |= forget_ended_logs(admin, subscriber);
    }
    ask_peers(request, open_stream);
}

/* What is happening now, for people to watch. It is kept in memory only, and only the latest. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/encode.h"

#include <inttypes.h>

static const char save_type[] = "content";

static struct live_entry *begin_entry(struct admin *admin, const char *type,
                                      struct writer *writer) {
    struct live_entry *entry = &admin->live.entries[admin->live.entry_count++ % LIVE_ENTRIES_KEPT];
    entry->type = type;
    entry->json.size = 0;
    *writer = (struct writer){.out = &entry->json};
    write_object(writer, NULL);
    write_integer(writer, "at_ms", app_now_ms(admin->app));
    return entry;
}

/* 0 for no id. */
static uint64_t hash_of(const char *id) {
    return id && *id ? map_hash(id) : 0;
}

void live_note_event(struct observer *observer, const struct event *event) {
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    struct writer writer;
    struct live_entry *entry = begin_entry(admin, event_name(event->type), &writer);
    write_event_fields(&writer, event);
    if (event->type == EVENT_USE && event->use.object_name)
        write_text(&writer, "object_name", event->use.object_name);
    write_object_end(&writer);
    entry->room = hash_of(event->room);
    entry->player = hash_of(event->type == EVENT_USE ? event->use.player : event->player);

    if (event->type != EVENT_FAULT) return;
    struct buffer *fault = &admin->live.faults[admin->live.fault_count++ % LIVE_FAULTS_KEPT];
    fault->size = 0;
    buffer_add(fault, entry->json.bytes, entry->json.size);
}

void live_note_save(struct observer *observer, const struct catalogue *previous) {
    (void)previous;
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    struct writer writer;
    begin_entry(admin, save_type, &writer);
    write_text(&writer, "type", save_type);
    write_integer(&writer, "revision", app_catalogue(admin->app)->revision);
    write_object_end(&writer);
}

static void erase_in(struct buffer *json, const struct erasure *erasure) {
    struct arena arena = {0};
    const char *was = buffer_text(json), *text = erasure_apply(erasure, FORM_JSON, was, &arena);
    if (text != was) {
        json->size = 0;
        buffer_add_text(json, text);
    }
    arena_free(&arena);
}

/* An erased player gets their alias here too. */
void live_note_record(struct observer *observer, const struct record *record) {
    if (record->kind != RECORD_ERASURE) return;
    struct live_log *log = &CONTAINER_OF(observer, struct admin, observer)->live;
    const struct erasure *erasure = &record->erasure;
    uint64_t player = hash_of(erasure->terms[TERM_ID].text);
    for (size_t i = 0; i < MIN(log->entry_count, LIVE_ENTRIES_KEPT); i++) {
        erase_in(&log->entries[i].json, erasure);
        if (log->entries[i].player == player) log->entries[i].player = hash_of(erasure->alias);
    }
    for (size_t i = 0; i < MIN(log->fault_count, LIVE_FAULTS_KEPT); i++)
        erase_in(&log->faults[i], erasure);
}

void live_log_free(struct live_log *log) {
    for (size_t i = 0; i < LIVE_ENTRIES_KEPT; i++) buffer_free(&log->entries[i].json);
    for (size_t i = 0; i < LIVE_FAULTS_KEPT; i++) buffer_free(&log->faults[i]);
}

void handle_list_faults(struct request *request) {
    struct live_log *log = &request->admin->live;
    reply_page_begin(request);
    for (uint64_t age = 1; age <= MIN(log->fault_count, LIVE_FAULTS_KEPT); age++)
        write_raw(&request->writer, NULL,
                  buffer_text(&log->faults[(log->fault_count - age) % LIVE_FAULTS_KEPT]));
    reply_page_end(request, NULL);
}

/* A subscriber is a position in the ring, so a slow one costs nothing: it is told of a gap. */
struct subscriber {
    uint64_t seen; /* How many entries lie behind it. */
    const char *type;
    uint64_t room, player; /* Hashes, or 0 for any. */
};

static bool wants(const struct subscriber *subscriber, const struct live_entry *entry) {
    if (subscriber->type && !text_equal(subscriber->type, entry->type)) return false;
    return entry->type == save_type ||
           ((!subscriber->room || subscriber->room == entry->room) &&
            (!subscriber->player || subscriber->player == entry->player));
}

static uint64_t oldest_kept(const struct live_log *log) {
    return log->entry_count - MIN(log->entry_count, LIVE_ENTRIES_KEPT);
}

/* An id names the run that gave it, since the count starts again with the server. */
static void add_entry(struct request *request, const char *json, size_t size) {
    const struct subscriber *subscriber = request->state;
    char id[48];
    text_format(id, sizeof id, "%" PRId64 "-%" PRIu64, request->admin->started_ms,
                subscriber->seen);
    stream_add(request, id, json, size);
}

static void skip_to_oldest(struct request *request, bool restarted) {
    const struct admin *admin = request->admin;
    struct subscriber *subscriber = request->state;
    char gap[96];
    text_format(gap, sizeof gap, "{\"type\":\"gap\",\"at_ms\":%" PRId64 "%s}",
                restarted ? admin->started_ms : app_now_ms(admin->app),
                restarted ? ",\"restarted\":true" : "");
    subscriber->seen = oldest_kept(&request->admin->live);
    add_entry(request, gap, strlen(gap));
}

static void catch_up(struct request *request) {
    const struct live_log *log = &request->admin->live;
    struct subscriber *subscriber = request->state;
    if (subscriber->seen < oldest_kept(log)) skip_to_oldest(request, false);
    while (subscriber->seen < log->entry_count) {
        const struct live_entry *entry = &log->entries[subscriber->seen++ % LIVE_ENTRIES_KEPT];
        if (wants(subscriber, entry)) add_entry(request, entry->json.bytes, entry->json.size);
    }
}

/* False if the id is not one of this run's. */
static bool resume_at(struct subscriber *subscriber, const struct admin *admin, const char *id) {
    char *end;
    if (strtoll(id, &end, 10) != admin->started_ms || *end != '-') return false;
    subscriber->seen = strtoull(end + 1, &end, 10);
    return !*end && subscriber->seen <= admin->live.entry_count;
}

void handle_watch_live(struct request *request) {
    if (!stream_allowed(request)) return;
    const struct live_log *log = &request->admin->live;
    const char *cursor = stream_cursor(request), *type = request_parameter(request, "type");
    struct subscriber *subscriber = request_state(request, sizeof *subscriber, NULL);
    *subscriber = (struct subscriber){.seen = oldest_kept(log),
                                      .type = type && *type ? type : NULL,
                                      .room = hash_of(request_parameter(request, "room")),
                                      .player = hash_of(request_parameter(request, "player"))};
    if (text_equal(cursor, "now"))
        subscriber->seen = log->entry_count;
    else if (cursor && *cursor && !resume_at(subscriber, request->admin, cursor))
        skip_to_oldest(request, true);
    add_entry(request, NULL, 0);
    catch_up(request);
    stream_open(request, catch_up);
}

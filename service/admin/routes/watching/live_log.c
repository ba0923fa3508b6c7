/* What is happening now, for people to watch. It is kept in memory only, and only the latest. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/encode.h"

static struct live_entry *begin_entry(struct admin *admin, const char *type,
                                      struct writer *writer) {
    struct live_entry *entry = &admin->live.entries[admin->live.entry_count++ % LIVE_ENTRIES_KEPT];
    entry->type = type;
    entry->at_ms = app_now_ms(admin->app);
    entry->round = app_pending_round(admin->app);
    entry->json.size = 0;
    *writer = (struct writer){.out = &entry->json};
    write_object(writer, NULL);
    write_integer(writer, "at_ms", entry->at_ms);
    return entry;
}

uint64_t live_hash(const char *id) {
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
    entry->room = live_hash(event->room);
    entry->player = live_hash(event->type == EVENT_USE ? event->use.player : event->player);

    if (event->type != EVENT_FAULT) return;
    struct buffer *fault = &admin->live.faults[admin->live.fault_count++ % LIVE_FAULTS_KEPT];
    fault->size = 0;
    buffer_add(fault, entry->json.bytes, entry->json.size);
}

void live_note_save(struct observer *observer, const struct catalogue *previous) {
    (void)previous;
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    struct writer writer;
    begin_entry(admin, LIVE_SAVE_TYPE, &writer);
    write_text(&writer, "type", LIVE_SAVE_TYPE);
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
static void apply_erasure(struct live_log *log, const struct erasure *erasure) {
    log->erasures_applied++;
    uint64_t player = live_hash(erasure->terms[TERM_ID].text);
    for (size_t i = 0; i < MIN(log->entry_count, LIVE_ENTRIES_KEPT); i++) {
        erase_in(&log->entries[i].json, erasure);
        if (log->entries[i].player == player) log->entries[i].player = live_hash(erasure->alias);
    }
    for (size_t i = 0; i < MIN(log->fault_count, LIVE_FAULTS_KEPT); i++)
        erase_in(&log->faults[i], erasure);
}

void live_note_record(struct observer *observer, const struct record *record) {
    if (record->kind != RECORD_ERASURE) return;
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    apply_erasure(&admin->live, &record->erasure);

    struct message message;
    message_begin(&message, "erasure", 0);
    write_text(&message.writer, "alias", record->erasure.alias);
    write_array(&message.writer, "terms");
    for (size_t i = 0; i < TERM_COUNT; i++) {
        write_object(&message.writer, NULL);
        write_text(&message.writer, "text", record->erasure.terms[i].text);
        write_integer(&message.writer, "match", record->erasure.terms[i].match);
        write_object_end(&message.writer);
    }
    write_array_end(&message.writer);
    message_broadcast(admin, &message);
}

void live_take_erasure(struct admin *admin, const struct received *message) {
    struct erasure erasure = {json_text(message->fields, "alias", ALIAS_PREFIX)};
    for (int i = 0; i < TERM_COUNT; i++) {
        const cJSON *term = cJSON_GetArrayItem(json_get(message->fields, "terms"), i);
        erasure.terms[i] = (struct erased_term){json_text(term, "text", NULL),
                                                (enum term_match)json_integer(term, "match", 0)};
    }
    apply_erasure(&admin->live, &erasure);
}

/* Word of an erasure may be lost. Then nothing says whom the log must not name, so it all goes. */
void live_check_history(struct admin *admin) {
    struct live_log *log = &admin->live;
    int64_t version = app_news(admin->app).history_version;
    log->erasures_applied -= version - log->history_version;
    log->history_version = version;
    if (log->erasures_applied >= 0) return;
    live_log_free(log);
    log->forgotten = log->entry_count;
    log->fault_count = 0;
    log->erasures_applied = 0;
}

void live_log_free(struct live_log *log) {
    for (size_t i = 0; i < LIVE_ENTRIES_KEPT; i++) buffer_free(&log->entries[i].json);
    for (size_t i = 0; i < LIVE_FAULTS_KEPT; i++) buffer_free(&log->faults[i]);
}

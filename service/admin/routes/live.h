/* What is happening now, for people to watch. It is kept in memory only, and only the latest. */
#pragma once

#include "app/app.h"
#include "base/buffer.h"

enum { LIVE_ENTRIES_KEPT = 1000, LIVE_FAULTS_KEPT = 100 };

/* Two rings, empty when zeroed. Entry n is at n % its ring's length. */
struct live_log {
    struct live_entry {
        struct buffer json;
        const char *type;
        uint64_t room, player; /* Hashes of their ids. */
    } entries[LIVE_ENTRIES_KEPT];
    struct buffer faults[LIVE_FAULTS_KEPT]; /* Apart, so that a busy game does not flush them. */
    uint64_t entry_count, fault_count;
};

/* These two are callbacks of the admin's observer. */
void live_note_event(struct observer *observer, const struct event *event);
void live_note_save(struct observer *observer, const struct catalogue *previous);
void live_log_free(struct live_log *log);

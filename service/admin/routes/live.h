/* What is happening now, for people to watch. It is kept in memory only, and only the latest. */
#pragma once

#include "base/buffer.h"
#include "model/event.h"

struct admin;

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

void live_note_event(struct admin *admin, const struct event *event);
void live_note_save(struct admin *admin);
void live_log_free(struct live_log *log);

/* Ends a message with its lists, and splits it into pages where they would outgrow a frame. */
#pragma once

#include "json/writer.h"

enum { PAGED_LISTS_MAX = 2 };

struct paged_list {
    const char *key; /* NULL for a list that is not there. */
    const void *elements;
    size_t count, element_size;
    void (*write)(struct writer *writer, const void *element);
    bool keyed; /* It is an object, and `write` adds a member. */
};

struct paged_lists {
    struct paged_list at[PAGED_LISTS_MAX];
};

#define PAGED(key, list, write)                                                                    \
    { key, (list).at, (list).count, sizeof *(list).at, write }
#define PAGED_MAP(key, list, write)                                                                \
    { key, (list).at, (list).count, sizeof *(list).at, write, true }

/* Adds the lists to an open object, however long they are. */
void write_lists(struct writer *writer, struct paged_lists lists);

/* The open message began at byte `start` of the buffer. Each page repeats what it holds so far. */
void write_pages(struct writer *writer, size_t start, struct paged_lists lists);

/* Opens a message, and returns where it starts. */
size_t write_message(struct writer *writer, const char *type);
void write_message_end(struct writer *writer);

/* A circular list whose links lie inside its elements, so that joining one cannot fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* As an element's link, it is in no list when zeroed. As a list, it needs list_init(). */
struct link {
    struct link *previous, *next;
};

#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The body may take its link out of the list, but no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): `link_` is a name that it declares.
#define EACH(link_, list)                                                                          \
    for (struct link *link_ = (list)->next, *after_##link_ = link_->next; link_ != (list);         \
         link_ = after_##link_, after_##link_ = link_->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void list_init(struct link *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

static inline bool is_linked(const struct link *link) {
    return link->next != NULL;
}

/* Does nothing to a link that is in no list. */
static inline void list_remove(struct link *link) {
    if (!is_linked(link)) return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->previous = link->next = NULL;
}

/* Takes the link out of any list that it was in. */
static inline void list_append(struct link *list, struct link *link) {
    list_remove(link);
    link->previous = list->previous;
    link->next = list;
    list->previous->next = link;
    list->previous = link;
}

/* An id that is kept by value, since what an event or a mirror lends is soon gone. */
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "model/id.h"

struct name {
    char text[GENERATED_ID_SIZE];
};

static inline struct name name_of(const char *text) {
    struct name name;
    text_copy(name.text, sizeof name.text, text);
    return name;
}

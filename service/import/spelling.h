/* Names as people write them: MaxStackSize, max_stack_size and "Max stack size" are one name. */
#pragma once

#include "base/arena.h"

/* Without case, spaces or punctuation. */
char *spelling_fold(struct arena *arena, const char *name);
bool spelling_same(const char *a, const char *b);
/* The position of `name` in `choices`, which has a space between each, or -1. */
int spelling_rank(const char *name, const char *choices);

static inline bool spelling_among(const char *name, const char *choices) {
    return spelling_rank(name, choices) >= 0;
}

/* Whether any word of `name` is among `choices`. Words end at punctuation, digits and capitals. */
bool spelling_has_word(const char *name, const char *choices);

bool spelling_is_id(const char *text);
/* `text` if it is an id. Otherwise accents go and other characters become `_`; may be empty. */
char *spelling_id(struct arena *arena, const char *text);
/* The same in snake_case: SecretWall gives secret_wall. */
char *spelling_snake_id(struct arena *arena, const char *text);

/* A copy of `size` bytes without the spaces, no-break ones included, at either end. */
char *spelling_trim(struct arena *arena, const char *text, size_t size);
/* Whether spelling_trim() would change it. */
bool spelling_padded(const char *text);

/* "maps/cellar.tmj" gives "cellar". */
char *spelling_file_stem(struct arena *arena, const char *path);

/* Putting an alias in place of a player's id, login and name, in whatever text holds them.
 *
 * Where a field is known to hold a player's id, that is exact. But content copies ids and names
 * into variables, keys and rooms' ids, and there only the text itself can tell. So each of the
 * three is matched no more freely than is safe for other people's text.
 *
 * The same text always gives the same result, so a variable that named a store still names it, and
 * the ledger still agrees with what exists. A result is never changed again. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define ALIAS_PREFIX "erased"

/* How a term is found in text that may be anything. Each finds all that those before it do. */
enum term_match { MATCH_NEVER, MATCH_WHOLE, MATCH_WORD, MATCH_COUNT };

enum term { TERM_ID, TERM_LOGIN, TERM_NAME, TERM_COUNT };

struct erasure {
    const char *alias;
    struct erased_term {
        const char *text; /* Or NULL. */
        enum term_match match;
    } terms[TERM_COUNT];
};

/* What a piece of text is known to be. */
enum text_form {
    FORM_PLAYER,   /* A player's id. */
    FORM_TEXT,     /* Anything. */
    FORM_LABEL,    /* A room's id or an idempotency key: only a distinctive id or login counts. */
    FORM_GROUP,    /* A label, and perhaps a '/' and a player's id. */
    FORM_ADDRESS,  /* Of a store. */
    FORM_VARS,     /* A JSON object whose values are FORM_TEXT. */
    FORM_JSON,     /* JSON whose keys are Latch's own. */
    FORM_DATA,     /* JSON whose keys may be anything too. */
    FORM_LOCATION, /* As an opening balance has it. */
    FORM_REQUEST,  /* Like "POST /players/ada/kick". */
};

/* `login` and `name` may be NULL. It borrows them all. A short term is matched only whole. */
struct erasure erasure_begin(const char *alias, const char *id, const char *login,
                             const char *name);
/* These hold a term back from text that is not the player's: another's id or name, or a pack. */
void erasure_spare(struct erased_term *term, const char *text);
void erasure_spare_content(struct erasure *erasure, const char *pack_json);

/* `text` itself if it does not name the player, as NULL does not. Else a copy in `arena`. */
const char *erasure_apply(const struct erasure *erasure, enum text_form form, const char *text,
                          struct arena *arena);

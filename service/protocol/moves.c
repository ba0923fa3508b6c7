#include "protocol/moves.h"

enum {
    EXACT_DIGITS_MAX = 15, /* So many fit a double, and one division then rounds as strtod does. */
    NUMBER_BYTES_MAX = 40,
};

struct cursor {
    const char *at, *end;
};

static void skip_space(struct cursor *cursor) {
    while (cursor->at < cursor->end && *cursor->at == ' ') cursor->at++;
}

static inline bool take_here(struct cursor *cursor, const char *text) {
    size_t size = strlen(text);
    if ((size_t)(cursor->end - cursor->at) < size || memcmp(cursor->at, text, size) != 0)
        return false;
    cursor->at += size;
    return true;
}

static inline bool take(struct cursor *cursor, const char *text) {
    skip_space(cursor);
    return take_here(cursor, text);
}

/* Appends them to *value, and returns how many there were. */
static int take_digits(struct cursor *cursor, uint64_t *value) {
    const char *start = cursor->at;
    for (; cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9'; cursor->at++)
        *value = *value * 10 + (uint64_t)(*cursor->at - '0');
    return (int)(cursor->at - start);
}

static bool take_number(struct cursor *cursor, double *number) {
    static const double tens[EXACT_DIGITS_MAX] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    skip_space(cursor);
    const char *start = cursor->at;
    bool negative = take_here(cursor, "-");
    uint64_t digits = 0, exponent = 0;
    int whole = take_here(cursor, "0") ? 1 : take_digits(cursor, &digits), decimals = 0;
    if (!whole) return false;
    if (take_here(cursor, ".") && !(decimals = take_digits(cursor, &digits))) return false;

    if (take_here(cursor, "e") || take_here(cursor, "E")) {
        if (!take_here(cursor, "-")) take_here(cursor, "+");
        if (!take_digits(cursor, &exponent)) return false;
    } else if (whole + decimals <= EXACT_DIGITS_MAX) {
        *number = (negative ? -(double)digits : (double)digits) / tens[decimals];
        return true;
    }
    char terminated[NUMBER_BYTES_MAX + 1] = {0};
    if (cursor->at - start > NUMBER_BYTES_MAX) return false;
    *number = strtod(memcpy(terminated, start, (size_t)(cursor->at - start)), NULL);
    return true;
}

static bool take_coordinate(struct cursor *cursor, const char *before, double *coordinate) {
    return take(cursor, before) && take_number(cursor, coordinate) &&
           fabs(*coordinate) <= COORDINATE_MAX;
}

static bool take_vector(struct cursor *cursor, struct vec3 *vector) {
    return take_coordinate(cursor, "[", &vector->x) && take_coordinate(cursor, ",", &vector->y) &&
           take_coordinate(cursor, ",", &vector->z) && take(cursor, "]");
}

static bool take_epoch(struct cursor *cursor, int64_t *epoch) {
    double number;
    if (!take_number(cursor, &number) || number < 0 || number >= 0x1p53) return false;
    *epoch = (int64_t)number;
    return (double)*epoch == number;
}

static bool take_player(struct cursor *cursor, struct arena *names, const char **player) {
    if (!take(cursor, "\"")) return false;
    const char *start = cursor->at;
    for (; cursor->at < cursor->end && *cursor->at != '"'; cursor->at++)
        if (*cursor->at < ' ' || *cursor->at > '~' || *cursor->at == '\\') return false;
    size_t size = (size_t)(cursor->at - start);
    *player = memcpy(arena_alloc(names, size + 1), start, size);
    return player_id_valid(*player) && take_here(cursor, "\"");
}

/* Takes a key that has not been seen yet, and its colon. */
static inline bool take_key(struct cursor *cursor, const char *quoted, bool *seen) {
    struct cursor ahead = *cursor;
    if (*seen || !take(&ahead, quoted) || !take(&ahead, ":")) return false;
    *cursor = ahead;
    return *seen = true;
}

static bool take_move(struct cursor *cursor, struct plain_moves *moves, bool host) {
    struct plain_move move = {0};
    bool has_type = false, has_pos = false, has_player = false, good;
    if (!take(cursor, "{")) return false;
    do {
        if (take_key(cursor, "\"type\"", &has_type))
            good = take(cursor, "\"move\"");
        else if (take_key(cursor, "\"pos\"", &has_pos))
            good = take_vector(cursor, &move.pos);
        else if (take_key(cursor, "\"look\"", &move.has_look))
            good = take_vector(cursor, &move.look);
        else if (take_key(cursor, "\"epoch\"", &move.has_epoch))
            good = take_epoch(cursor, &move.epoch);
        else if (take_key(cursor, "\"player\"", &has_player))
            good = take_player(cursor, &moves->names, &move.player);
        else
            good = take_key(cursor, "\"camera\"", &move.has_camera) &&
                   take_vector(cursor, &move.camera);
    } while (good && take(cursor, ","));
    if (!good || !has_type || !has_pos || has_player != host || !take(cursor, "}")) return false;
    VEC_PUSH(moves->list, move);
    return true;
}

bool plain_moves_scan(struct plain_moves *moves, const char *text, size_t size,
                      enum sender sender) {
    if (sender == SENDER_ANONYMOUS || !size) return false;
    moves->list.count = 0;
    arena_reset(&moves->names);

    struct cursor cursor = {text, text + size};
    bool batch = take(&cursor, "{") && take(&cursor, "\"messages\"") && take(&cursor, ":") &&
                 take(&cursor, "[");
    if (!batch) cursor.at = text;
    do {
        if (!take_move(&cursor, moves, sender == SENDER_HOST)) return false;
    } while (batch && take(&cursor, ","));
    if (batch && !(take(&cursor, "]") && take(&cursor, "}"))) return false;
    take(&cursor, "\n");
    return cursor.at == cursor.end;
}

struct command plain_move_command(const struct plain_move *move) {
    return (struct command){
        .type = COMMAND_MOVE,
        .player = move->player,
        .has_pos = true,
        .has_look = move->has_look,
        .has_camera = move->has_camera,
        .has_epoch = move->has_epoch,
        .pos = move->pos,
        .look = move->look,
        .camera = move->camera,
        .epoch = move->epoch,
    };
}

void plain_moves_free(struct plain_moves *moves) {
    VEC_FREE(moves->list);
    arena_free(&moves->names);
}

/* Ids are strings everywhere. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    ID_BYTES_MAX = 64,
    ID_SIZE = ID_BYTES_MAX + 1,
    PLAYER_ID_BYTES_MAX = 128,
    IDEMPOTENCY_KEY_BYTES_MAX = 64,
    MINTED_ID_SIZE = 32,
};

/* For content and rooms: letters, digits, '_', '-' and '.', and not starting with a '.'. */
bool id_valid(const char *id);
/* A studio's login names its players, so any printable text will do but for '/'. */
bool player_id_valid(const char *id);

/* Makes ids that no other run or server makes, and that sort in the order made. */
struct mint {
    char prefix[16];
    uint64_t count;
};

struct mint mint_start(int64_t now_ms, uint64_t random);
void mint_id(struct mint *mint, char id[MINTED_ID_SIZE]);
/* Whether it may yet make this id, which nobody else must then choose. */
bool mint_reserves(const struct mint *mint, const char *id);

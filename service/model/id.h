/* Ids are strings everywhere. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    ID_BYTES_MAX = 64,
    ID_SIZE = ID_BYTES_MAX + 1,
    PLAYER_ID_BYTES_MAX = 128,
    IDEMPOTENCY_KEY_BYTES_MAX = 64,
    GENERATED_ID_SIZE = 32,
};

/* For content and rooms: letters, digits, '_', '-' and '.', and not starting with a '.'. */
bool id_valid(const char *id);
/* A studio's login names its players, so any printable text will do but for '/'. */
bool player_id_valid(const char *id);

/* A shared store is known by its address: its kind, a '/' and its key, which is any text that a
 * player's id could be. A mailbox is the store of the kind MAIL_KIND whose key is its player's id.
 */
#define MAIL_KIND "mail"
enum { STORE_ADDRESS_SIZE = ID_SIZE + PLAYER_ID_BYTES_MAX + 1 };

struct store_name {
    char kind[ID_SIZE];
    const char *key; /* It points into the address. */
};
struct store_name store_name_of(const char *address);

/* Makes ids that no other run or server makes, and that sort in the order made. */
struct id_generator {
    char prefix[16];
    uint64_t count;
    /* Borrowed, or NULL. With it each id has an ending that cannot be foreseen, so that nobody can
     * give one to a room or a store on another node before it is generated. */
    const char *key;
};

struct id_generator id_generator_start(int64_t now_ms, uint64_t random);
void id_generate(struct id_generator *ids, char id[GENERATED_ID_SIZE]);
/* Whether it may yet make this id or, with a key, could be taken to have made it and has not.
 * Nobody else must then choose it. */
bool id_reserved(const struct id_generator *ids, const char *id);

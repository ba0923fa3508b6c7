/* What should exist, reckoned from replies alone, and what the feed says has happened. */
#pragma once

#include "store/store.h"

enum { PLAYER_COUNT = 9, HALL_COUNT = 4 };
/* The stranger is erased now and then, and signs in again. They get mail, and give nothing away. */
enum { STRANGER = PLAYER_COUNT };
extern const char *const player_ids[PLAYER_COUNT + 1];
/* The first HALL_COUNT are made at the start. The rest come and go. */
extern const char *const room_ids[HALL_COUNT + 2];

/* The options of the desk in content.json. Each adds one to its room's `presses`. */
enum deed {
    DEED_MAKE,
    DEED_DEPOSIT,
    DEED_WITHDRAW,
    DEED_PAY_BLUE,
    DEED_PAY_RED,
    DEED_POST,
    DEED_COLLECT,
    DEED_ORDER,
    DEED_VISIT,
    DEED_DESCEND,
    DEED_COUNT
};
extern const char *const deed_names[DEED_COUNT];

struct request {
    int key; /* From 1. */
    enum deed deed;
    size_t player;
    size_t to; /* Of a post, a player; of a visit, a room. */
};

void tally_open(const char *url);
int tally_new_key(void);
/* Its last answer: the id of the use that committed, or NULL. */
void tally_settle(const struct request *request, const char *use);
/* Reads the feed to its end. */
void tally_follow_feed(void);
void tally_audit(void);
/* Whether every room is empty, and nodes hold nothing but jobs. If not, it names something. */
bool tally_all_is_released(const char **held);
/* Once every request is settled. Returns a hash of the feed, which a seed always repeats. */
uint64_t tally_close(void);

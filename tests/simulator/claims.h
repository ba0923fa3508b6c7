/* Who is using what, going by the `use` events, and who ought to have let go by now. */
#pragma once

#include "model/id.h"
#include "model/info.h"

struct connection;

struct claim {
    char use[GENERATED_ID_SIZE], room[ID_SIZE], object[ID_SIZE];
    enum phase phase;
    bool has_spot;
    struct vec3 spot, spot_look;
    const struct connection *holder; /* NULL until the press is answered. */
    int64_t active_ms;
};

/* NULL if the player has no use. */
const struct claim *claim_of(int player);

void claims_follow(const char *room, const struct use_info *use);
/* A request for the player was answered. `use` is the one that it started, or "". */
void claims_note_reply(int player, const struct connection *connection, const char *use);
/* A bit for each player who is using the object. */
uint64_t claims_on(const char *room, const char *object);
void claims_check(void);
void claims_clear(void);

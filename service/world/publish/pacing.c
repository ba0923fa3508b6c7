/* A store, a trade and a menu may be sent whole, and other players can change them. So that none of
 * them can flood a player, each stack or row that is sent adds to that player's debt, and while
 * that is large the next is held back. It then goes at a later tick, as it is by then. What answers
 * a player's own request is never held back. */
#include "world/publish/publish.h"

enum { ELEMENT_COST_MS = 1, BURST_MS = 3000 };

bool pacing_holds_back(struct world *world, struct player *player) {
    if (player == world->requester || debt_allows(world, player->news_paid_ms, 0, BURST_MS))
        return false;
    invalidate_room_tick(world, player->now.room);
    return true;
}

/* The debt has a cap, so that a player's own busy spell does not blind them for long. */
void pacing_count(struct world *world, struct player *player, size_t elements) {
    int64_t cost_ms = (int64_t)elements * ELEMENT_COST_MS;
    debt_add(world, &player->news_paid_ms, cost_ms);
    player->news_paid_ms = MIN(player->news_paid_ms, world->now_ms + BURST_MS + cost_ms);
}

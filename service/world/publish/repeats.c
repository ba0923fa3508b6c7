/* Finding which elements of a list a player already has, so that the compact wire can send only the
 * others. All who hear the player's lists have heard the same: whoever gains a connection empties
 * what was sent, so that the next list comes whole. */
#include "world/publish/publish.h"

const struct repeat *repeats_find(struct world *world, sent_list *sent, const struct sent *hashes,
                                  size_t count) {
    size_t mask = 7;
    while (mask < 2 * sent->count) mask = 2 * mask + 1;
    uint32_t *places = SCRATCH(world, uint32_t, mask + 1);
    for (uint32_t place = 1; place <= sent->count; place++) {
        size_t slot = sent->at[place - 1].shown & mask;
        while (places[slot]) slot = (slot + 1) & mask;
        places[slot] = place;
    }

    struct repeat *repeats = SCRATCH(world, struct repeat, count);
    for (size_t i = 0; i < count; i++) {
        size_t slot = hashes[i].shown & mask;
        while (places[slot] && sent->at[places[slot] - 1].shown != hashes[i].shown)
            slot = (slot + 1) & mask;
        uint32_t place = places[slot];
        if (place)
            repeats[i] = (struct repeat){place, sent->at[place - 1].secret != hashes[i].secret};
    }

    sent->count = 0;
    for (size_t i = 0; i < count; i++) VEC_PUSH(*sent, hashes[i]);
    return repeats;
}

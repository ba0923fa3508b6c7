/* A guest who signs in. Nothing of theirs moves, and they keep their id: content may have copied it
 * into variables and stores' keys, where nothing could find it again.
 *
 * Two players are never merged. Only the game could say what becomes of their two starting kits, or
 * of a reward that each may claim once. */
#include "world/world.h"

#include "world/commit.h"
#include "world/state/state.h"

#include <assert.h>

void world_forward_mail(struct shared_store *mailbox, const char *player) {
    assert(!mailbox->forwarded_to);
    mailbox->forwarded_to = mem_text(player);
}

const char *world_mail_forwarded_to(const struct shared_store *store) {
    return store->forwarded_to;
}

static bool refuse_in_use(struct refusal *refusal, const struct player *login, const char *what) {
    refuse(refusal, REASON_LOGIN_IN_USE,
           "This login already has %s, so the guest was not linked to it. Send either token alone.",
           what);
    refusal_add_text(refusal, "player", login->id);
    return false;
}

bool world_login_is_free(const struct player *login, struct refusal *refusal) {
    return !login->now.exists || refuse_in_use(refusal, login, "a player");
}

bool world_link_guest(struct world *world, struct player *guest, const struct player *login,
                      struct refusal *refusal) {
    if (!guest->now.exists || (guest == login && guest->login)) return false;
    if (!guest->now.guest) {
        refuse(refusal, REASON_UNAUTHORIZED, "In guest_token: The guest has another login.");
        refusal_add_text(refusal, "field", "guest_token");
        return false;
    }
    if (!world_login_is_free(login, refusal)) return false;

    commit_begin(world);
    const char *address = arena_format(&world->scratch, MAIL_KIND "/%s", login->id);
    struct shared_store *mailbox = waiting_require_store(world, address);
    if (!mailbox) {
        commit_abandon(world);
        return refuse(refusal, REASON_LOADING, "The login's mailbox is being loaded.");
    }
    if (mailbox->mail || mailbox->unloadable) return refuse_in_use(refusal, login, "mail");

    assert(!guest->login);
    guest->login = mem_text(login->id);
    EDIT(world, guest, next) next->guest = false;
    world_forward_mail(mailbox, guest->id);
    commit_without_events(world);
    return true;
}

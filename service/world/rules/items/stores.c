/* Finding the store that content names, and who may fill a mailbox. */
#include "world/rules/items/items.h"

/* Of a mailbox's slots: so no one player keeps others' mail out, nor all of them a purchase. */
enum { ONE_SENDER_PCT = 25, ALL_SENDERS_PCT = 75 };

static const char *find_key(const struct context *context, const struct store_ref *ref) {
    const char *key = context->player ? context->player->id : "";
    if (ref->key && !value_key(context, ref->key, &key)) return NULL;
    /* A browser takes these two for steps in a path, so no admin could open such a store. */
    bool dots = text_equal(key, ".") || text_equal(key, "..");
    if (player_id_valid(key) && !dots && !id_reserved(context->world->ids, key)) return key;
    context_refuse(context, REASON_NO_STORE,
                   *key ? "That cannot be a key of '%s'. One is at most 128 bytes of printable "
                          "text, without a '/'."
                        : "The key of '%s' is empty.",
                   ref->kind->id);
    refusal_add_text(context->refusal, "store", ref->kind->id);
    return NULL;
}

/* A prompt or a recheck only looks, so a copy of a store that another node holds will do for it. */
static struct shared_store *find_at(const struct context *context, const char *address) {
    bool only_looks = context->for_row || (context->budget && context->budget->for_prompts);
    struct shared_store *store =
        (only_looks ? waiting_look_at_store : waiting_require_store)(context->world, address);
    if (!store) context_refuse(context, REASON_LOADING, "A store that this needs is not loaded.");
    return store;
}

static struct shared_store *find_named(const struct context *context, const struct store_ref *ref) {
    const char *key = find_key(context, ref);
    if (!key) return NULL;
    char address[STORE_ADDRESS_SIZE];
    text_format(address, sizeof address, "%s/%s", ref->kind->id, key);
    struct shared_store *store = find_at(context, address);
    if (store && store->forwarded_to) {
        text_format(address, sizeof address, MAIL_KIND "/%s", store->forwarded_to);
        store = find_at(context, address);
    }
    if (store && store->unloadable)
        context_refuse(context, REASON_INTERNAL,
                       "What is saved does not fit the content. The log says why.");
    return store && !store->unloadable ? store : NULL;
}

struct shared_store *store_resolve(const struct context *context, const struct store_ref *ref) {
    if (!ref->kind && !context->store && context->opened && context->opened->kind) {
        /* Whomever an action is about, it is the store of the player who pressed. */
        struct context presser = context_about(context, context->initiator);
        presser.target = context->object ? context->object->bearer : NULL;
        return store_resolve(&presser, context->opened);
    }
    if (!ref->kind && !context->store) {
        context_refuse_or_fault(context, REASON_NO_STORE,
                                "No store is at hand, so give \"store\" and \"key\".");
        return NULL;
    }
    struct shared_store *store =
        ref->kind ? find_named(context, ref) : find_at(context, context->store->address);
    if (store) read_store(context, store);
    return store;
}

const char *mail_sender(const struct context *context, const struct holder *mailbox) {
    const char *owner = store_name_of(holder_store(mailbox)->address).key;
    /* Else a killer could fill their share first, and have what the victim's death mails home. */
    bool own_death = apply_mode_specs[context->mode].survives_full_room && context->player &&
                     text_equal(context->player->id, owner);
    return own_death || text_equal(context->quota_player, owner) ? NULL : context->quota_player;
}

bool mail_has_share(const struct context *context, const struct holder *mailbox, int slots) {
    const char *sender = mail_sender(context, mailbox);
    int own = 0, all = 0;
    for (const struct fact *fact = holder_store(mailbox)->facts; fact; fact = fact->next) {
        all += fact->kind == FACT_SENDER;
        own += fact->kind == FACT_SENDER && text_equal(fact->now.text, sender);
    }
    return !sender || (own * 100 < slots * ONE_SENDER_PCT && all * 100 < slots * ALL_SENDERS_PCT);
}

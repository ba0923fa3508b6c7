/* Finding the store that content names, and who may fill a mailbox. */
#include "world/rules/items/items.h"

/* Of a mailbox's slots: so no one player keeps others' mail out, nor all of them a purchase. */
enum { ONE_SENDER_PCT = 25, ALL_SENDERS_PCT = 75 };

static const char *find_key(const struct context *context, const struct store_ref *ref) {
    const char *key = context->player ? context->player->id : "";
    if (ref->key && !value_key(context, ref->key, &key)) return NULL;
    /* A browser takes these two for steps in a path, so no admin could open such a store. */
    if (player_id_valid(key) && !text_equal(key, ".") && !text_equal(key, "..")) return key;
    context_refuse(context, REASON_NO_STORE,
                   *key ? "A key of '%s' is at most 128 bytes of printable text, without a '/', "
                          "and is not . or .."
                        : "The key of '%s' is empty.",
                   ref->kind->id);
    refusal_add_text(context->refusal, "store", ref->kind->id);
    return NULL;
}

static struct shared_store *find_named(const struct context *context, const struct store_ref *ref) {
    const char *key = find_key(context, ref);
    if (!key) return NULL;
    char address[STORE_ADDRESS_SIZE];
    text_format(address, sizeof address, "%s/%s", ref->kind->id, key);
    struct shared_store *store = waiting_require_store(context->world, address);
    if (!store)
        context_refuse(context, REASON_LOADING, "The store is being loaded.");
    else if (store->unloadable)
        context_refuse(context, REASON_INTERNAL,
                       "What is saved does not fit the content. The log says why.");
    return store && !store->unloadable ? store : NULL;
}

struct shared_store *store_resolve(const struct context *context, const struct store_ref *ref) {
    if (!ref->kind && !context->store && context->opened) ref = context->opened;
    struct shared_store *store = ref->kind ? find_named(context, ref) : context->store;
    if (store)
        read_store(context, store);
    else if (!ref->kind)
        context_refuse_or_fault(context, REASON_NO_STORE,
                                "No store is at hand, so give \"store\" and \"key\".");
    return store;
}

const char *mail_sender(const struct context *context, const struct holder *mailbox) {
    const char *sender = context->quota_player;
    return text_equal(sender, store_name_of(holder_store(mailbox)->address).key) ? NULL : sender;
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

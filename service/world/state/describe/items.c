/* Instances and variables as clients, admins and scripts are shown them, and which of them players
 * may see. The lists are in the scratch arena. */
#include "world/state/state.h"

/* `set` are those that have been given a value, and the rest still have the one in `starts`. A
 * shown one that is in neither is 0. */
static struct vars_info shown_first(struct world *world, var_list set, var_list starts,
                                    text_list show) {
    size_t count = 0, most = show.count + set.count + starts.count;
    if (!most) return (struct vars_info){0};
    struct var *vars = SCRATCH(world, struct var, most);
    EACH(const char *const, name, show) {
        const struct var *var = vars_find(set, *name);
        if (!var) var = vars_find(starts, *name);
        vars[count++] = var ? *var : (struct var){*name};
    }
    EACH(const struct var, var, starts)
        if (!text_listed(show, var->name) && !vars_find(set, var->name)) vars[count++] = *var;
    EACH(const struct var, var, set)
        if (!text_listed(show, var->name)) vars[count++] = *var;
    return (struct vars_info){{vars, count}, show.count};
}

struct vars_info describe_vars(struct world *world, const struct fact *facts, var_list starts,
                               text_list show) {
    size_t count = 0;
    for (const struct fact *fact = facts; fact; fact = fact->next) count += fact->kind == FACT_VAR;
    struct var *set = count ? SCRATCH(world, struct var, count) : NULL;
    count = 0;
    for (const struct fact *fact = facts; set && fact; fact = fact->next)
        if (fact->kind == FACT_VAR)
            set[count++] = (struct var){fact->name, {fact->now.value, fact->now.text}};
    return shown_first(world, (var_list){set, count}, starts, show);
}

struct instance_info describe_instance(struct world *world, const struct instance *instance) {
    const struct item *item = instance->now.item;
    struct instance_info info = {export_instance(instance)};
    if (!item->vars.count) return info;
    struct vars_info vars = shown_first(world, instance->now.traits.vars, item->vars, item->show);
    info.record.traits.vars = vars.all;
    info.shown_count = vars.shown_count;
    return info;
}

/* Counts them, and with `to` also describes them there. */
static size_t list_instances(struct world *world, const struct holder *holder, bool shown_only,
                             struct instance_info *to) {
    size_t count = 0;
    section_list sections = holder_sections(world, holder);
    for (const struct instance *instance = *holder_list(holder); instance;
         instance = instance->next) {
        size_t rank = (size_t)instance->section_rank;
        if (shown_only && !(rank < sections.count && sections.at[rank].show) &&
            !instance_is_held(world, instance))
            continue;
        if (to) to[count] = describe_instance(world, instance);
        count++;
        if (!instance->contents) continue;
        struct holder inside = holder_inside(instance);
        count += list_instances(world, &inside, shown_only, to ? to + count : NULL);
    }
    return count;
}

void describe_add_instances(struct world *world, instance_list *list, const struct holder *holder,
                            bool shown_only) {
    size_t more = *holder_list(holder) ? list_instances(world, holder, shown_only, NULL) : 0;
    if (!more) return;
    struct instance_info *all = SCRATCH(world, struct instance_info, list->count + more);
    if (list->count) memcpy(all, list->at, list->count * sizeof *all);
    list->count += list_instances(world, holder, shown_only, all + list->count);
    list->at = all;
}

instance_list describe_instances(struct world *world, const struct holder *holder) {
    instance_list list = {0};
    describe_add_instances(world, &list, holder, false);
    return list;
}

static var_list describe_senders(struct world *world, const struct shared_store *mailbox) {
    size_t count = 0;
    for (const struct instance *mail = mailbox->mail; mail; mail = mail->next) count++;
    struct var *senders = SCRATCH(world, struct var, count);
    count = 0;
    for (const struct instance *mail = mailbox->mail; mail; mail = mail->next) {
        const char *sender = fact_sender(&mail->now.slot);
        if (sender) senders[count++] = (struct var){mail->id, {.text = sender}};
    }
    return (var_list){senders, count};
}

struct container_info describe_container(struct world *world, const struct holder *holder) {
    section_list sections = holder_sections(world, holder);
    bool carried = holder->type == PLACE_CARRIED;
    struct container_info info = {carried ? PLACE_CONTAINER : holder->type,
                                  carried ? holder_player(holder)->id : NULL, sections.at,
                                  sections.count, describe_instances(world, holder)};
    const struct shared_store *store = holder_store(holder);
    if (!store) return info;
    struct store_kind kind = store->kind ? *store->kind : (struct store_kind){0};
    info.address = store->address;
    info.vars = describe_vars(world, store->facts, kind.vars, kind.show);
    info.senders = describe_senders(world, store);
    return info;
}

/* Where a player keeps a stack is not the other's business. */
static struct trade_side_info describe_offer(struct world *world, const struct offer *offer,
                                             struct player *player) {
    struct trade_side_info info = {.accepted = offer->accepted};
    info.amounts = (number_list){arena_copy(&world->scratch, offer->amounts.at,
                                            offer->amounts.count * sizeof *offer->amounts.at),
                                 offer->amounts.count};
    struct holder carried = {&player->entity, PLACE_CARRIED};
    struct instance **stacks = SCRATCH(world, struct instance *, offer->items.count);
    size_t most = 0;
    for (size_t i = 0; i < offer->items.count; i++) {
        stacks[i] = instance_find(&carried, offer->items.at[i].instance);
        most += 1 + (size_t)instance_load(world, stacks[i]).stacks;
    }
    info.items.at = SCRATCH(world, struct instance_info, most);
    for (size_t i = 0; i < offer->items.count; i++) {
        if (!stacks[i]) continue;
        struct instance_info *told = &info.items.at[info.items.count++];
        *told = describe_instance(world, stacks[i]);
        told->record.count = offer->items.at[i].count;
        told->record.location = (struct location){PLACE_CARRIED, NO_SLOT};
        struct holder inside = holder_inside(stacks[i]);
        info.items.count += list_instances(world, &inside, false, told + 1);
    }
    return info;
}

struct trade_info describe_trade(struct world *world, const struct use *use, int side) {
    const struct offer *offers = use->trade->offers;
    return (struct trade_info){trade_player(use, !side)->id, use->trade->version,
                               describe_offer(world, &offers[side], trade_player(use, side)),
                               describe_offer(world, &offers[!side], trade_player(use, !side))};
}

#include "simulator/dealing/seen.h"

#include "simulator/cast.h"
#include "simulator/model/ledger.h"
#include "simulator/model/sights.h"
#include "simulator/run.h"

static uint64_t portions_digest(uint64_t hash, portion_list portions) {
    EACH(const struct portion, it, portions)
        hash = hash_number(hash_text(hash_text(hash, it->kind), it->name), it->count);
    return hash_integer(hash, portions.count);
}

static uint64_t row_digest(const struct menu_row *it) {
    const struct prompt_row *row = &it->row;
    uint64_t hash = hash_text(hash_text(hash_text(row->reason, row->verb), row->name), row->ask);
    hash = hash_integer(hash_text(hash, row->reason_tag), (uint64_t)row->duration_ms);
    /* How long a cooldown has left is true only when it is sent. */
    if (it->refusal && row->reason != REASON_COOLDOWN) hash = hash_text(hash, it->refusal->message);
    return portions_digest(portions_digest(hash, it->takes), it->gives);
}

void seen_menu_hear(struct seen_menu *menu, const struct event *event) {
    menu->open = event->type == EVENT_MENU;
    menu->object = name_of(event->menu.object);
    menu->count = 0;
    EACH(const struct menu_row, it, event->menu.rows) {
        REQUIRE(menu->count < SEEN_ROWS_MAX, TRUE_MENU, "A menu has more rows than its content.");
        menu->rows[menu->count++] =
            (struct seen_row){name_of(it->row.option), it->row.reason, row_digest(it)};
    }
}

static uint64_t state_of(const struct instance_record *instance) {
    uint64_t sum = hash_text((uint64_t)instance->traits.charges, instance->item);
    sum += instance->traits.activated;
    EACH(const struct var, var, instance->traits.vars) sum += var_digest(var->name, var->value);
    EACH(const struct instance_record *const, it, *holdings_inside(instance))
        sum += hash_integer(units_digest((*it)->id, (*it)->count), state_of(*it));
    return sum;
}

static const struct instance_record *offered_stack(int player, const char *id, int count) {
    const struct instance_record *saved = holdings_find(id), *outer = saved;
    while (outer && outer->location.type == PLACE_ITEM) outer = holdings_bag_of(outer);
    REQUIRE(outer && outer->location.type == PLACE_CARRIED && saved->count >= count &&
                text_equal(outer->location.player, player_name(player)),
            FAIR_TRADE, "%s is shown to offer %d of %s, and does not carry that.",
            player_name(player), count, id);
    return saved;
}

/* `told` is a stack and what is inside it. Its own count and place are those of the offer. */
static void see_goods(struct seen_side *side, instance_list told, bool secrets) {
    struct instance_info stack = told.at[0];
    const struct instance_record *saved =
        offered_stack(side->player, stack.record.id, stack.record.count);
    REQUIRE(side->count < SEEN_GOODS_MAX, FAIR_TRADE, "More is shown than was offered.");
    side->goods[side->count++] =
        (struct seen_goods){name_of(saved->id), stack.record.count, state_of(saved)};
    stack.record.count = saved->count;
    stack.record.location = saved->location;
    uint64_t digest = told_instances((instance_list){&stack, 1}, secrets) +
                      told_instances((instance_list){told.at + 1, told.count - 1}, secrets);
    REQUIRE(digest == due_instances(&(stack_list){&saved, 1}, secrets), FAIR_TRADE,
            "%s, or what is inside it, is not as a trade shows it.", saved->id);
}

static struct seen_side see_side(const char *player, const struct trade_side_info *info,
                                 bool secrets) {
    struct seen_side side = {player_index(player), .accepted = info->accepted};
    instance_list items = info->items;
    for (size_t first = 0, end = 1; first < items.count; first = end++) {
        while (end < items.count && items.at[end].record.location.type == PLACE_ITEM) end++;
        see_goods(&side, (instance_list){items.at + first, end - first}, secrets);
    }
    EACH(const struct instance_info, it, items)
        side.units += units_digest(it->record.id, it->record.count);
    EACH(const struct named_number, amount, info->amounts) {
        int currency = text_index(currencies, CURRENCY_COUNT, amount->name);
        REQUIRE(currency >= 0 && !text_equal(amount->name, "favour"), FAIR_TRADE,
                "%s offers %s, which may not be traded.", player, amount->name);
        side.amounts[currency] = (int64_t)amount->value;
    }
    return side;
}

bool seen_sides_equal(const struct seen_side *a, const struct seen_side *b) {
    bool equal = a->player == b->player && a->units == b->units && a->count == b->count &&
                 !memcmp(a->amounts, b->amounts, sizeof a->amounts);
    for (size_t i = 0; equal && i < a->count; i++) equal = a->goods[i].state == b->goods[i].state;
    return equal;
}

void seen_trade_hear(struct seen_trade *trade, const struct event *event, bool secrets) {
    const struct trade_info *info = event->trade;
    if (info->finished) {
        trade->open = false;
        return;
    }
    struct seen_trade next = {true, info->version, see_side(event->player, &info->mine, secrets),
                              see_side(info->with, &info->theirs, secrets)};
    if (trade->open && next.version == trade->version)
        REQUIRE(seen_sides_equal(&next.mine, &trade->mine) &&
                    seen_sides_equal(&next.theirs, &trade->theirs),
                FAIR_TRADE, "%s was shown two trades under one version.", event->player);
    else if (trade->open)
        REQUIRE(next.version > trade->version && !next.mine.accepted && !next.theirs.accepted,
                FAIR_TRADE, "A new version for %s is no higher, or is accepted already.",
                event->player);
    *trade = next;
}

static void check_side(const struct seen_side *side) {
    const char *player = player_name(side->player);
    for (const struct seen_goods *it = side->goods; it < side->goods + side->count; it++)
        REQUIRE(state_of(offered_stack(side->player, it->id.text, it->count)) == it->state,
                FAIR_TRADE, "%s, which %s offers, has changed with no new version.", it->id.text,
                player);
    for (size_t i = 0; i < CURRENCY_COUNT; i++)
        REQUIRE(side->amounts[i] <= money_balance(player, currencies[i]), FAIR_TRADE,
                "%s is shown to offer more %s than they have.", player, currencies[i]);
}

void seen_trade_check(const struct seen_trade *trade) {
    if (!trade->open) return;
    check_side(&trade->mine);
    check_side(&trade->theirs);
}

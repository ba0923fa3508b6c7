#include "simulator/coverage.h"

#include "base/text.h"
#include "simulator/run.h"

#include <stdio.h>

static const struct {
    const char *property, *what;
} cases[CASE_COUNT] = {
    [CASE_SEAM_WALKED] = {UNBROKEN_WALL, "moves along a seam stopped"},
    [CASE_SEAM_LOOKED_THROUGH] = {UNBROKEN_WALL, "presses along a seam refused"},
    [CASE_FARE_DELIVERED] = {PAID_IS_DELIVERED, "fares paid and travelled"},
    [CASE_FARE_REFUSED] = {PAID_IS_DELIVERED, "fares to a full room refused"},
    [CASE_DART_HIT] = {PAID_IS_DELIVERED, "darts spent on a target"},
    [CASE_DART_REFUSED] = {PAID_IS_DELIVERED, "darts without a target refused"},
    [CASE_SPLINT_SPENT] = {PAID_IS_DELIVERED, "splints spent at the end of a hold"},
    [CASE_SPLINT_KEPT] = {PAID_IS_DELIVERED, "holds of a splint cut short"},
    [CASE_SALE] = {PAID_IS_DELIVERED, "sales of wire at its worth"},
    [CASE_RAFFLE] = {PAID_IS_DELIVERED, "raffles paid and drawn"},
    [CASE_SCRIPT_BESIDE_HOG] = {OWN_SPENDING, "scripts run while the hog was paused"},
    [CASE_HOG_RECONNECTED] = {OWN_SPENDING, "new connections that left the hog in debt"},
    [CASE_TIMER_BESIDE_HOG] = {OWN_SPENDING, "timers set after the hog was refused one"},
    [CASE_OBJECT_BESIDE_HOG] = {OWN_SPENDING, "drops and deaths in a room that the hog had filled"},
    [CASE_HOG_EVICTED] = {OWN_SPENDING, "evictions that took only the hog's objects"},
    [CASE_ADJUSTED_PAST_LIMIT] = {NO_TRACE, "adjustments while an effect passed a limit"},
    [CASE_EFFECT_GONE] = {NO_TRACE, "values read after such an effect had gone"},
    [CASE_ROW_FOR_PRESS] = {PROMPT_EXISTS, "rows found for a press that worked"},
    [CASE_ROW_BY_CONTENT] = {PROMPT_EXISTS, "rows found that the content always offers"},
    [CASE_CROWDED_VIEW] = {PROMPT_EXISTS, "objects found in a view full of litter"},
    [CASE_TAG_LOST] = {STILL_ENTITLED, "holds ended by a lost tag"},
    [CASE_COOLDOWN_BEGUN] = {STILL_ENTITLED, "holds ended by another's cooldown"},
    [CASE_CONTAINER_DISABLED] = {STILL_ENTITLED, "open containers closed by being disabled"},
    [CASE_STUNNED_REQUEST] = {STILL_ENTITLED, "items and choices refused while stunned"},
    [CASE_IDLE_DESPITE_REFUSALS] = {LIVE_HOLDER,
                                    "containers closed on those who sent only refused requests"},
    [CASE_SECRET_KEPT] = {KEPT_SECRET, "refusals by the keypad"},
    [CASE_SECRET_VARS_KEPT] = {KEPT_SECRET,
                               "events that told a host of secret variables, and not a player"},
    [CASE_ROLL_REPEATED] = {FAIR_CHANCE, "lost rolls tried again with a full bag"},
    [CASE_DRAW_REPEATED] = {FAIR_CHANCE, "draws taken back by a power cut, and made again"},
    [CASE_USE_WIRING] = {WIRED_ONCE, "wired uses ended"},
    [CASE_USE_WIRING_AFTER_CRASH] = {WIRED_ONCE, "wired uses ended by a crash"},
    [CASE_ROOM_CREATED] = {WIRED_ONCE, "readings of a room that `create` had fired in"},
    [CASE_ITEM_ENTERED] = {WIRED_ONCE, "items lost to `item_enter`"},
    [CASE_USES_ENDED] = {WIRED_ONCE, "uses ended by `end_uses`"},
    [CASE_PLACE_AFTER_DOWNTIME] = {PLACE_KEPT, "places kept over downtime beyond rejoin_ms"},
    [CASE_PLACE_AFTER_JUMP] = {PLACE_KEPT, "places kept over a jump of the clock"},
    [CASE_GUEST_AFTER_JUMP] = {PLACE_KEPT, "guests kept over a jump of 40 days"},
    [CASE_GUEST_ERASED] = {PLACE_KEPT, "guests erased, and none early"},
    [CASE_EFFECT_AFTER_JUMP] = {NOT_STRETCHED, "effects ended on time with the clock set back"},
    [CASE_NESTED_FULLY] = {NESTED_SOUNDLY, "bags found nested as deep as they may be"},
    [CASE_TOO_DEEP] = {NESTED_SOUNDLY, "transfers one deeper refused"},
    [CASE_INTO_ITSELF] = {NESTED_SOUNDLY, "transfers of a bag into itself refused"},
    [CASE_INTO_CHILD] = {NESTED_SOUNDLY, "transfers of a bag into its contents refused"},
    [CASE_SWAPPED_INTO_ITSELF] = {NESTED_SOUNDLY, "swaps of a bag with its contents refused"},
    [CASE_BAG_CHANGED_HANDS] = {ONE_PLACE,
                                "instances that went with their bag to another player or room"},
    [CASE_BAG_DESTROYED] = {ONE_PLACE, "instances destroyed with their bag"},
    [CASE_PUT_REFUSED] = {SECTIONS_RULE, "refusals by `can_put`"},
    [CASE_TAKE_REFUSED] = {SECTIONS_RULE, "refusals by `can_take`"},
    [CASE_BOUND_STRIPPED] = {SECTIONS_RULE, "bound helmets taken by an action"},
    [CASE_HELMET_WORN] = {SECTIONS_RULE, "readings of a player with a helmet on"},
    [CASE_WEIGHT_REACHED] = {SECTIONS_RULE, "sections found at their limit of weight"},
    [CASE_UNIT_CHANGED] = {UNITS_KEEP_STATE, "variables changed on a unit that was split off"},
    [CASE_STACK_CHANGED] = {UNITS_KEEP_STATE, "variables changed on a whole stack"},
    [CASE_TEXT_SET] = {UNITS_KEEP_STATE, "texts set on an instance"},
    [CASE_REMOVED_VAR_KEPT] = {UNITS_KEEP_STATE, "variables kept after an edit had removed them"},
    [CASE_REF_KEPT] = {MONEY_ADDS_UP, "lines with their request's ref"},
    [CASE_LEDGER_OPENED] = {MONEY_ADDS_UP, "balances opened by an edit"},
    [CASE_LEDGER_CLOSED] = {MONEY_ADDS_UP, "balances closed by an edit"},
    [CASE_CURRENCY_REMOVED] = {MONEY_ADDS_UP,
                               "readings of a player whose currency an edit had removed"},
    [CASE_SPOILT] = {SPOILS_ON_TIME, "stacks spoilt"},
    [CASE_SPOILT_IN_BAG] = {SPOILS_ON_TIME, "stacks spoilt in a bag"},
    [CASE_DEADLINES_MERGED] = {SPOILS_ON_TIME, "merges that brought a deadline forward"},
    [CASE_PLAYER_TIMER_FIRED] = {TIMER_OWNED, "players' timers fired"},
    [CASE_PLAYER_TIMER_REPEATED] = {TIMER_OWNED, "players' timers repeated"},
    [CASE_OBJECT_TIMER_REPEATED] = {TIMER_OWNED, "objects' timers repeated"},
    [CASE_TIMER_CAUGHT_UP] = {TIMER_OWNED, "missed turns made up for"},
    [CASE_TIMER_OWNER_REMOVED] = {TIMER_OWNED, "objects removed with a timer running"},
    [CASE_APPEARANCE_SEEN] = {TRUE_MIRROR,
                              "appearances with something inside what is worn or held"},
    [CASE_CONTENTS_SEEN] = {TRUE_MIRROR, "objects with shown contents"},
    [CASE_MERGED_ROW] = {TRUE_MIRROR, "rows of an attached part"},
    [CASE_TRADE_COMPLETED] = {FAIR_TRADE, "trades completed"},
    [CASE_TRADE_SWAPPED] = {FAIR_TRADE, "trades with items on both sides"},
    [CASE_TRADE_DROPPED] = {FAIR_TRADE, "acceptances refused after an offered item was dropped"},
    [CASE_TRADE_USED] = {FAIR_TRADE, "acceptances refused after one was used"},
    [CASE_TRADE_SPOILT] = {FAIR_TRADE, "acceptances refused after one spoilt"},
    [CASE_TRADE_CHANGED] = {FAIR_TRADE, "acceptances refused after one was changed"},
    [CASE_TRADE_EMPTIED] = {FAIR_TRADE, "acceptances refused after one was emptied"},
    [CASE_TRADE_DISCONNECTED] = {FAIR_TRADE, "acceptances refused after a side disconnected"},
    [CASE_TRADE_DIED] = {FAIR_TRADE, "acceptances refused after a side died"},
    [CASE_TRADE_TRAVELLED] = {FAIR_TRADE, "acceptances refused after a side travelled"},
    [CASE_TRADE_TWO_PARTNERS] = {FAIR_TRADE, "stacks offered to two partners"},
    [CASE_TRADE_NO_ROOM] = {FAIR_TRADE, "trades left open for want of room"},
    [CASE_CUT_AFTER_OPENING] = {FAIR_TRADE, "power cuts after an invitation"},
    [CASE_CUT_AFTER_OFFER] = {FAIR_TRADE, "power cuts after an offer"},
    [CASE_CUT_AFTER_ACCEPTANCE] = {FAIR_TRADE, "power cuts after the first acceptance"},
    [CASE_CUT_UNDID_TRADE] = {FAIR_TRADE, "power cuts that undid a whole trade"},
    [CASE_CUT_KEPT_TRADE] = {FAIR_TRADE, "power cuts that left a whole trade"},
    [CASE_MENU_FRESH] = {TRUE_MENU, "menus held against one worked out afresh"},
    [CASE_MENU_CHANGED] = {TRUE_MENU, "rows that followed a change"},
    [CASE_MENU_ROW_USABLE] = {TRUE_MENU, "usable rows pressed"},
    [CASE_MENU_ROW_GREYED] = {TRUE_MENU, "greyed rows pressed"},
    [CASE_BAD_PARAM] = {ONLY_DATA, "bad params refused"},
    [CASE_TEXT_KEPT] = {ONLY_DATA, "texts kept as they were sent"},
    [CASE_BODY_CHANGED] = {ONE_BODY, "readings of a player whom an effect made another object"},
    [CASE_REVIVED] = {ONE_BODY, "players revived"},
    [CASE_FRISKED] = {ONE_BODY, "items taken from another player"},
    [CASE_LAST_ITEM_BY_HAND] = {SHARED_ONCE, "last items of an open store, taken from two rooms"},
    [CASE_LAST_ITEM_UNLOADED] = {SHARED_ONCE,
                                 "last items of an unloaded store, taken from two rooms"},
    [CASE_LAST_UNIT] = {SHARED_ONCE, "last units in stock with eight buyers"},
    [CASE_STORE_SHARED] = {SHARED_ONCE, "changes to a store seen from another room"},
    [CASE_MAIL_TO_ABSENT] = {SHARED_ONCE, "mail to a player who was away"},
    [CASE_MAIL_TO_STRANGER] = {SHARED_ONCE, "mail to somebody who had never played"},
    [CASE_MAIL_COLLECTED] = {SHARED_ONCE, "mail collected"},
    [CASE_HOLD_WAITED] = {WAITS_FOR_STORE, "holds"},
    [CASE_TIMER_WAITED] = {WAITS_FOR_STORE, "timers"},
    [CASE_ZONE_WAITED] = {WAITS_FOR_STORE, "zones"},
    [CASE_JOIN_PUT_OFF] = {WAITS_FOR_STORE, "`join` wiring"},
    [CASE_CANCEL_PUT_OFF] = {WAITS_FOR_STORE, "`cancel:` wiring after a lost connection"},
    [CASE_LEAVE_WAITED] = {WAITS_FOR_STORE, "`leave` wiring"},
    [CASE_INVITATIONS_LIMITED] = {NO_FLOOD, "invitations refused"},
    [CASE_MAIL_LIMITED] = {NO_FLOOD, "mail refused"},
    [CASE_BUILDS_LIMITED] = {NO_FLOOD, "builds refused"},
    [CASE_BUILD_BLOCKED] = {BUILT_SOUNDLY, "builds on a taken spot refused"},
    [CASE_RAID_TOGETHER] = {RIGHT_ROOM, "players sent to a fresh room with another"},
    [CASE_RAID_RETURNED] = {RIGHT_ROOM, "returns to the room that a raid left"},
    [CASE_NAMED_ROOM] = {RIGHT_ROOM, "arrivals in a named room"},
};

static long long counts[CASE_COUNT];

void coverage_count(enum test_case test_case) {
    counts[test_case]++;
}

bool coverage_report(bool demand_all) {
    bool complete = true;
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (!i || !text_equal(cases[i].property, cases[i - 1].property))
            printf("%s:\n", cases[i].property);
        printf("%10lld %s\n", counts[i], cases[i].what);
        complete &= counts[i] > 0;
    }
    if (complete || !demand_all) return true;
    fflush(stdout);
    fputs("NOT TESTED: a case above has a count of 0.\n", stderr);
    return false;
}

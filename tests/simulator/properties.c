#include "simulator/properties.h"

static const struct property *const properties[] = {
    &walls_property,    &payments_property,   &spending_property,   &modifiers_property,
    &rights_property,   &secrets_property,    &use_wiring_property, &clocks_property,
    &sections_property, &unit_state_property, &wallets_property,    &spoilage_property,
    &timers_property,   &wiring_property,     &trades_property,     &stores_property,
    &mail_property,     &builds_property,     &travels_property,    &asking_property,
};

#define TELL_ALL(call, ...)                                                                        \
    for (size_t i = 0; i < COUNT_OF(properties); i++)                                              \
        if (properties[i]->call) properties[i]->call(__VA_ARGS__)

void properties_hear_record(const struct record *record) {
    TELL_ALL(record, record);
}

void properties_hear_settled(const struct record *record) {
    TELL_ALL(settled, record);
}

void properties_hear_restarted(const struct record *record) {
    TELL_ALL(restarted, record);
}

void properties_hear_event(const struct event *event) {
    TELL_ALL(event, event);
}

void properties_hear_told(enum client_kind hearer, const struct event *event) {
    TELL_ALL(told, hearer, event);
}

void properties_hear_reply(enum client_kind hearer, const struct command *command,
                           const struct result *result) {
    TELL_ALL(reply, hearer, command, result);
    if (command->type != COMMAND_READ_PLAYER || result->refusal.reason) return;
    TELL_ALL(player_read, result->player);
}

void properties_check(void) {
    TELL_ALL(check, );
}

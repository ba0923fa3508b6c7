/* The properties in properties/, a file each. They hear what the app does, judge it by content.json
 * and the model, and fail through broken(). What must survive a crash they keep in the books. */
#pragma once

#include "app/app.h"

/* Any may be NULL. */
struct property {
    /* Before the model takes it in, so the model still has the value before. */
    void (*record)(const struct record *record);
    /* Each record again, once the model has taken in its whole change, and perhaps later ones. */
    void (*settled)(const struct record *record);
    /* A record that has a deadline, as it is after a start, which may have brought that forward. */
    void (*restarted)(const struct record *record);
    /* A use, a refusal or a fault. */
    void (*event)(const struct event *event);
    /* An event, as it is sent to one client. */
    void (*told)(enum client_kind hearer, const struct event *event);
    void (*reply)(enum client_kind hearer, const struct command *command,
                  const struct result *result);
    /* An admin's reading, which waited for all of the player's earlier commands. */
    void (*player_read)(const struct player_info *player);
    /* After each step. */
    void (*check)(void);
};

extern const struct property walls_property, payments_property, spending_property,
    modifiers_property, rights_property, secrets_property, use_wiring_property, clocks_property,
    sections_property, unit_state_property, wallets_property, spoilage_property, timers_property,
    wiring_property, trades_property, stores_property, mail_property, builds_property,
    travels_property, asking_property;

void properties_hear_record(const struct record *record);
void properties_hear_settled(const struct record *record);
void properties_hear_restarted(const struct record *record);
void properties_hear_event(const struct event *event);
void properties_hear_told(enum client_kind hearer, const struct event *event);
void properties_hear_reply(enum client_kind hearer, const struct command *command,
                           const struct result *result);
void properties_check(void);

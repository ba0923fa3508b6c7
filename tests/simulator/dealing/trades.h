/* What players do in a trade. properties/trades.c judges it. */
#pragma once

#include "simulator/actor.h"

/* Offers, accepts or backs out, if the player is in a trade. */
void trades_haggle(const struct actor *actor);
/* Two trade, and something comes between the first acceptance and the second. */
void probe_trade(const struct actor *actor);
/* One player invites another again and again, and is never answered. */
void probe_pestering(const struct actor *actor);

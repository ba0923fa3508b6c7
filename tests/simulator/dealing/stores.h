/* What is done with stores and mail. properties/stores.c and properties/mail.c judge it too. */
#pragma once

#include "simulator/actor.h"

/* An admin reads or acts on a store. */
void stores_administer(void);
/* Two players in two rooms go for the one relic of a store. */
void probe_last_item(const struct actor *actor);
/* All eight go for the one rope in stock. */
void probe_last_unit(const struct actor *actor);
/* A hold, a timer or a zone meets a store that has never been in memory. */
void probe_cold_store(const struct actor *actor);
/* More is posted to one player than a sender may, and they then collect it. */
void probe_mail(const struct actor *actor);

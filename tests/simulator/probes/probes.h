/* Players who go looking for an edge, which ordinary play would seldom meet. */
#pragma once

void probes_try_one(void);
/* Likewise, of those in dealing/. */
void probes_try_a_deal(void);
/* The same, once enough players have been brought together. Chance alone seldom does that. */
void probes_stage_a_deal(void);

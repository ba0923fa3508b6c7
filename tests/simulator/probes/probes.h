/* Players who go looking for an edge, which ordinary play would seldom meet. */
#pragma once

void probes_try_one(void);

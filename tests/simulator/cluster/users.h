/* Players, a host with three more, a stranger and an admin. They do what a front and a client
 * library do between them: follow `elsewhere`, connect again when a node goes, and retry with the
 * same key. */
#pragma once

#include <stdbool.h>

/* With `playing` false, they begin nothing new. The admin first makes the halls. */
void users_tick(bool playing);
/* Whether every request has had its last answer, and the stranger has been erased since. */
bool users_are_done(void);
void users_disconnect(void);
void users_close(void);

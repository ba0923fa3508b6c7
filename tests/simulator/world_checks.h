/* The world's own invariants, and the export of its rooms. */
#pragma once

/* Calls world_check(). Now and then it also exports each room, and loads it into a second world. */
void world_checks_run(void);

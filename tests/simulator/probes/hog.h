/* One player uses up what a room or the server shares, and reconnects in the hope of more. Then
 * another needs a little of it, and properties/spending.c fails if they are refused. */
#pragma once

void hog_spend_scripts(void);
void hog_set_timers(void);
/* With thousands of objects, which is slow. It sends everybody else away. */
void hog_fill_a_room(void);

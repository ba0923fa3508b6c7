/* Maps for tests, imported into the station's content. */
#pragma once

#include "unit/import/importing.h"

/* cmocka fixtures: the state is the station's pack. */
int load_station(void **state);
int free_station(void **state);
#define STATION_TEST(name) cmocka_unit_test_setup_teardown(name, load_station, free_station)

/* Draws the layout's solids as seen from above, +Z up, a metre a character from the origin, and
 * compares them with `picture`: rows of `#` and `.`, each ended by `/`. No tile may be in two. */
void assert_walls(const cJSON *layout, const char *picture);

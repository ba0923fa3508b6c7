#include "model/economy.h"

const char *const supply_type_names[] = {NULL, "item", "currency"};

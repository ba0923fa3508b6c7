#include "model/cluster.h"

const char *const lease_kind_names[] = {"group", "room", "player", "store", "key", "job"};

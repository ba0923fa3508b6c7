#include "model/access.h"

const char *const role_names[] = {"viewer", "designer", "admin"};

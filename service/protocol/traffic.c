#include "protocol/traffic.h"

const char *const closing_names[] = {"replaced",   "kicked",        "shutdown",
                                     "too_slow",   "too_large",     "rate_limited",
                                     "overloaded", "hello_timeout", "silent"};

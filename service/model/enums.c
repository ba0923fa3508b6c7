#include "model/enums.h"

const char *const input_names[] = {"interact", "secondary", "tertiary", "quaternary", "menu"};
const char *const validation_names[] = {"full", "no_geometry", "off"};
const char *const detection_names[] = {"nearest", "focused", "aim", "overlap"};
const char *const tracking_names[] = {"continuous", "on_demand"};
const char *const interrupt_names[] = {"move", "damage", "release", "ability"};
const char *const phase_names[] = {"started",   "moving", "arrived", "acting",
                                   "committed", "open",   "finished"};
const char *const leave_cause_names[] = {"leave", "travel",  "timeout",
                                         "admin", "deleted", "replaced"};
const char *const place_type_names[] = {"void",   "carried", "stash", "container",
                                        "ground", "item",    "store", "mail"};

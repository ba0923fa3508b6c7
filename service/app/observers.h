/* Calls to the transports that follow the whole service. See `struct observer` in app.h. */
#pragma once

#include "app/state.h"

/* Has them submit the commands that they have read and held back. */
void observers_collect_commands(struct app *app);
void observers_emit(struct app *app, const struct event *event);

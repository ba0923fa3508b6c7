/* When each command runs. app_submit(), in app.h, is the way in. */
#pragma once

#include "app/state.h"

/* Tries every stalled queue again. */
void scheduler_resume(struct app *app);

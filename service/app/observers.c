/* Calls to the transports that follow the whole service. See `struct observer` in app.h. */
#include "app/internal.h"

void app_observe(struct app *app, struct observer *observer) {
    VEC_PUSH(app->observers, observer);
}

void app_unobserve(struct app *app, struct observer *observer) {
    VEC_DISCARD(app->observers, observer);
}

void observers_submit_waiting(struct app *app) {
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->submit_waiting) (*observer)->submit_waiting(*observer);
}

void observers_emit(struct app *app, const struct event *event) {
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->event) (*observer)->event(*observer, event);
}

void observers_cluster_changed(struct app *app) {
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->cluster_changed) (*observer)->cluster_changed(*observer);
}

void observers_history_rewritten(struct app *app) {
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->history_rewritten) (*observer)->history_rewritten(*observer);
}

/* Reading what a player was asked for. play/asking.c has checked it, and it is only ever data.
 *
 * A row is worked out before there are any params. Its counts are then at their least, and the rest
 * are null. Whatever reads one of those marks the journal `unanswered`, and its verdict is left to
 * the press: so a row neither is greyed for want of a code, nor tells whether the code is empty. */
#include "world/rules/rules.h"

static bool refuse_unanswered(const struct context *context) {
    context->world->journal.unanswered = true;
    return context_refuse(context, REASON_BAD_REQUEST, "That depends on what the player sends.");
}

static bool refuse_unasked(const struct context *context, const char *name, const char *what) {
    return context_refuse(context, REASON_BAD_VALUE, "The player was not asked for %s called '%s'.",
                          what, name);
}

bool param_read(const struct context *context, const char *name, struct scalar *result) {
    const cJSON *param = json_get(context->params, name);
    if (cJSON_IsNull(param)) return refuse_unanswered(context);
    if (!cJSON_IsNumber(param) && !cJSON_IsString(param))
        return refuse_unasked(context, name, "a number or a text");
    *result = scalar_from_json(param);
    return true;
}

bool param_as_pos(const cJSON *param, struct vec3 *pos, double *yaw_deg) {
    if (!cJSON_IsObject(param)) return json_as_vec3(param, pos);
    *yaw_deg = json_number(param, "yaw_deg", *yaw_deg);
    return json_vec3(param, "pos", pos);
}

/* Where does not decide what a row says, so for one the frame stays as it is. */
bool param_read_frame(const struct context *context, const char *name, struct frame *frame) {
    const cJSON *param = json_get(context->params, name);
    if (cJSON_IsNull(param)) return true;
    struct vec3 pos;
    double yaw_deg = frame->yaw_deg;
    if (!param_as_pos(param, &pos, &yaw_deg)) return refuse_unasked(context, name, "a position");
    *frame = frame_at(pos, yaw_deg);
    return true;
}

bool params_all_known(const struct context *context) {
    JSON_EACH(param, context->params)
        if (cJSON_IsNull(param)) return refuse_unanswered(context);
    return true;
}
